#include "app/networks/file_graph.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/terminal/program_context.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/link_table.h"
#include "sw/topology/parallel_links.h"

namespace flitcube {

std::unique_ptr<Topology> make_file_graph(std::string name, FileGraph graph) {
  std::map<NodeId, std::size_t> degree_of_switch;
  NodeId endpoints = 0;
  for (const Edge& link : graph.links) {
    for (const NodeId node : {link.first, link.second}) {
      if (node >= FileGraph::kSwitch) {
        ++degree_of_switch[node];
      } else {
        endpoints = std::max(endpoints, node + 1);
      }
    }
  }
  if (endpoints == 0 && !graph.links.empty()) throw InputError("there are switches, but no nodes");

  std::map<NodeId, NodeId> numbers;
  NodeRoles roles{endpoints, std::move(graph.plugged)};
  for (const auto& [node, degree] : degree_of_switch) {
    if (degree > kMaxPorts) {
      throw InputError(fmt::format("{}{} has {} links, its nodes included, past the limit of {}",
                                   graph.switch_prefix, node - FileGraph::kSwitch, degree,
                                   kMaxPorts));
    }
    numbers.emplace(node, endpoints + numbers.size());
    roles.switch_labels.push_back(node - FileGraph::kSwitch);
  }
  const auto number = [&](NodeId node) { return node < endpoints ? node : numbers.at(node); };
  for (Edge& link : graph.links) link = {number(link.first), number(link.second)};

  auto topology = make_switched_graph(std::move(name), graph.links, roles, program_context());
  LinkTable table(*topology);
  for (const auto& [way, traits] : graph.traits) {
    const NodeId from = number(way.from);
    table[{from, ports_between(*topology, from, number(way.to)).at(way.nth)}] = traits;
  }
  return with_link_traits(std::move(topology), std::move(table));
}

NodeId parse_graph_node(std::string_view text) {
  return parse_integer(text, "a node", 0, kMaxGraphNodes - 1);
}

NodeId parse_graph_switch(std::string_view text, std::string_view what) {
  return parse_integer(text, what, 0, FileGraph::kSwitch - 1);
}

}  // namespace flitcube
