#include "app/networks/graph_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/io/bare_rows.h"
#include "app/io/csv.h"
#include "app/networks/anynet.h"
#include "app/networks/links_file.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxGraphFileBytes = 64 << 20;

bool names_switch(std::string_view cell) {
  return cell.size() > 1 && (cell[0] == 's' || cell[0] == 'S') && starts_as_number(cell.substr(1));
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

Edge parse_graph_link(std::string_view one, std::string_view other) {
  const Edge link{parse_link_end(one), parse_link_end(other)};
  if (link.first != link.second) return link;
  throw InputError(fmt::format("{} {} is linked to itself", names_switch(one) ? "switch" : "node",
                               link.first % FileGraph::kSwitch));
}

// A node whose only link goes to a switch needs no router of its own.
FileGraph with_plugged_nodes(FileGraph graph) {
  std::map<NodeId, NodeId> first_neighbour;
  std::set<NodeId> with_router;
  for (const Edge& link : graph.links) {
    for (const auto& [node, other] : {link, Edge(link.second, link.first)}) {
      const bool is_only = first_neighbour.emplace(node, other).first->second == other;
      if (!is_only || other < FileGraph::kSwitch) with_router.insert(node);
    }
  }
  for (const auto& [node, neighbour] : first_neighbour) {
    if (node < FileGraph::kSwitch && !with_router.contains(node)) graph.plugged.push_back(node);
  }
  return graph;
}

bool is_edge_table_header(std::string_view line) {
  bool has_a = false;
  bool has_b = false;
  for (const std::string_view cell : split(line, ",;\t|\"#")) {
    has_a |= cell == "a" || cell == "A";
    has_b |= cell == "b" || cell == "B";
  }
  return has_a && has_b;
}

FileGraph read_edge_table(LineReader lines) {
  CsvReader table(std::move(lines), with_trait_columns({{"a"}, {"b"}}));
  FileGraph graph;
  std::map<Edge, std::pair<TraitCells, std::uint64_t>> first_rows;
  while (table.next()) {
    const Edge link =
        table.lines().at_line([&] { return parse_graph_link(table.cell(0), table.cell(1)); });
    const TraitCells cells = read_trait_cells(table, 2);
    const auto& [first, line] =
        first_rows.try_emplace(std::minmax(link.first, link.second), cells, table.lines().line())
            .first->second;
    if (first != cells) {
      throw table.lines().error(fmt::format(
          "this link has other values on line {}; a row holds for both directions", line));
    }
    graph.links.push_back(link);
    if (cells == TraitCells{}) continue;
    cells.apply_to(graph.traits[link]);
    cells.apply_to(graph.traits[{link.second, link.first}]);
  }
  return graph;
}

FileGraph read_edge_list(LineReader lines) {
  FileGraph graph;
  while (const auto line = lines.next()) {
    std::vector<std::string_view> cells = bare_cells(*line);
    // NetworkX writes a link's attributes after it, even if there are none.
    if (!cells.empty() && cells.back() == "{}") cells.pop_back();
    if (cells.empty()) continue;
    const bool joins_switches = cells.size() == 2 && std::ranges::all_of(cells, names_switch);
    if (graph.links.empty() && !joins_switches && is_title(cells)) continue;
    if (cells.size() != 2) {
      throw lines.error(fmt::format(
          "a link is the numbers of two nodes and nothing else, not {}; values need a header, such "
          "as `a,b,cycles`",
          excerpt(trimmed(*line))));
    }
    graph.links.push_back(lines.at_line([&] { return parse_graph_link(cells[0], cells[1]); }));
  }
  if (graph.links.empty()) {
    throw InputError(lines.name() +
                     ":1: no line holds a link, which is the numbers of two nodes, such as `0 1`");
  }
  return graph;
}

}  // namespace

// The text is kept, since a pipe cannot be read twice.
FileGraph read_graph(LineReader lines) {
  std::string text;
  bool is_anynet = false;
  bool has_header = false;
  while (const auto line = lines.next()) {
    if (text.size() > kMaxGraphFileBytes) {
      throw lines.error(
          fmt::format("the file is past the limit of {} MiB", kMaxGraphFileBytes >> 20));
    }
    is_anynet = is_anynet || is_anynet_line(*line);
    has_header = has_header || is_edge_table_header(*line);
    text.append(*line).push_back('\n');
  }
  LineReader again = LineReader::from_text(lines.name(), std::move(text));
  if (is_anynet) return read_anynet(std::move(again));
  return with_plugged_nodes(has_header ? read_edge_table(std::move(again))
                                       : read_edge_list(std::move(again)));
}

}  // namespace flitcube
