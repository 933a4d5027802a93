#include "app/networks/link_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/networks/node_names.h"

namespace flitcube {

void LinkRows::add(Edge row, const TraitCells& cells, std::uint64_t line) {
  if (row.first == row.second) {
    throw InputError(fmt::format("{} {} is linked to itself",
                                 row.first >= FileGraph::kSwitch ? "switch" : "node",
                                 row.first % FileGraph::kSwitch));
  }
  const Edge pair = std::minmax(row.first, row.second);
  std::vector<Link>& links = links_[pair];
  const Link* differing = nullptr;
  for (Link& link : links) {
    if (link.has_both_ends || link.from == row.first) continue;
    link.has_both_ends = link.cells == cells;
    if (link.has_both_ends) return;
    differing = &link;
  }
  if (differing != nullptr) {
    throw InputError(fmt::format(
        "this link has other values {}; a row holds for both directions, "
        "and a parallel link names its nodes in the same order",
        differing->line == 0 ? "the other way" : fmt::format("on line {}", differing->line)));
  }
  if (links.size() == kMaxPorts) {
    throw InputError(fmt::format("these two nodes have more than {} links", kMaxPorts));
  }
  links.push_back({row.first, cells, line});
}

FileGraph LinkRows::graph() const {
  FileGraph graph;
  for (const auto& [pair, links] : links_) {
    for (std::size_t nth = 0; nth < links.size(); ++nth) {
      graph.links.push_back(pair);
      if (links[nth].cells == TraitCells{}) continue;
      links[nth].cells.apply_to(graph.traits[{pair.first, pair.second, nth}]);
      links[nth].cells.apply_to(graph.traits[{pair.second, pair.first, nth}]);
    }
  }
  // A node whose only link goes to a switch needs no router of its own.
  std::map<NodeId, unsigned> degrees;
  for (const auto& [low, high] : graph.links) {
    ++degrees[low];
    ++degrees[high];
  }
  for (const auto& [low, high] : graph.links) {
    const bool is_plug = low < FileGraph::kSwitch && high >= FileGraph::kSwitch;
    if (is_plug && degrees[low] == 1) graph.plugged.push_back(low);
  }
  return graph;
}

NodeId parse_link_end(std::string_view cell) {
  if (names_switch(cell))
    return FileGraph::kSwitch + parse_graph_switch(cell.substr(1), "a switch");
  try {
    return parse_graph_node(cell);
  } catch (const InputError& cause) {
    throw InputError(cause.what() + std::string("; a switch is written s0, s1 and so on"));
  }
}

}  // namespace flitcube
