#include "app/networks/file_graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/link_table.h"

namespace flitcube {

std::unique_ptr<Topology> make_file_graph(std::string name, FileGraph graph) {
  std::map<NodeId, std::set<NodeId>> neighbours_of_switch;
  NodeId endpoints = 0;
  for (const Edge& link : graph.links) {
    for (const auto& [node, other] : {link, Edge(link.second, link.first)}) {
      if (node >= FileGraph::kSwitch) {
        neighbours_of_switch[node].insert(other);
      } else {
        endpoints = std::max(endpoints, node + 1);
      }
    }
  }
  if (endpoints == 0 && !graph.links.empty()) throw InputError("there are switches, but no nodes");

  std::map<NodeId, NodeId> numbers;
  for (const auto& [node, neighbours] : neighbours_of_switch) {
    if (neighbours.size() > kMaxPorts) {
      throw InputError(fmt::format("{}{} has {} links, its nodes included, past the limit of {}",
                                   graph.switch_prefix, node - FileGraph::kSwitch,
                                   neighbours.size(), kMaxPorts));
    }
    numbers.emplace(node, endpoints + numbers.size());
  }
  const auto number = [&](NodeId node) { return node < endpoints ? node : numbers.at(node); };
  for (Edge& link : graph.links) link = {number(link.first), number(link.second)};

  auto topology = make_switched_graph(std::move(name), std::move(graph.links),
                                      {endpoints, std::move(graph.plugged)});
  LinkTable table(*topology);
  for (const auto& [link, traits] : graph.traits) {
    const NodeId from = number(link.first);
    table[{from, topology->route_through({from, number(link.second)})[0].port}] = traits;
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
