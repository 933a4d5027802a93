#include "sw/topology/place.h"

#include <fmt/format.h>

#include <numeric>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/numbers.h"

namespace flitcube {
namespace {

void require_distinct_endpoints(const Topology& topology, const std::vector<NodeId>& nodes) {
  if (nodes.empty()) throw InputError("a place needs at least one node");
  std::vector<bool> is_listed(topology.endpoint_count());
  for (const NodeId node : nodes) {
    require_endpoint(topology, node);
    if (is_listed[node]) throw InputError(fmt::format("node {} is listed twice", node));
    is_listed[node] = true;
  }
}

std::vector<NodeId> read_node_list(const Topology& topology, std::string_view list) {
  std::vector<NodeId> nodes;
  for (const std::string_view item : split(list, ",")) {
    const std::vector<unsigned> ends = numbers_in(item, '-');
    if (ends.empty() || ends.size() > 2) {
      throw InputError(excerpt(item) + " is neither a node, such as 12, nor a range, such as 0-7");
    }
    for (const NodeId end : ends) require_endpoint(topology, end);
    nodes.push_back(ends.front());
    while (nodes.back() != ends.back()) {
      nodes.push_back(nodes.back() < ends.back() ? nodes.back() + 1 : nodes.back() - 1);
    }
    // Some node is there twice by now, and a long list of wide ranges would take all memory.
    if (nodes.size() > topology.endpoint_count()) break;
  }
  require_distinct_endpoints(topology, nodes);
  return nodes;
}

}  // namespace

Place parse_place(const Topology& topology, std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string kind = lower_case(trimmed(text.substr(0, colon)));
  const std::optional<Geometry> geometry = topology.geometry();
  if (geometry && !kind.starts_with('n')) {
    return place_of(*geometry, parse_partition(*geometry, text));
  }
  try {
    if (kind != "nodes" || colon == std::string_view::npos) {
      throw InputError((geometry ? "" : topology.name() + " has no subcubes; ") +
                       "write a list of nodes, such as nodes:0-7,12");
    }
    return {read_node_list(topology, text.substr(colon + 1))};
  } catch (const InputError& rule) {
    throw InputError(fmt::format("{} is not a valid place: {}", excerpt(text), rule.what()));
  }
}

std::string to_string(const Topology& topology, const Place& place) {
  if (place.partition) return to_string(topology.geometry().value(), *place.partition);
  const std::vector<NodeId>& nodes = place.nodes;
  std::vector<std::string> items;
  for (std::size_t first = 0, last = 0; first < nodes.size(); first = ++last) {
    while (last + 1 < nodes.size() && nodes[last + 1] == nodes[last] + 1) ++last;
    const bool rises = last != first;
    while (!rises && last + 1 < nodes.size() && nodes[last + 1] + 1 == nodes[last]) ++last;
    items.push_back(last == first ? std::to_string(nodes[first])
                                  : fmt::format("{}-{}", nodes[first], nodes[last]));
  }
  return "nodes:" + joined(items, ",");
}

Place place_of(const Geometry& geometry, const Partition& partition) {
  return {nodes_of(geometry, partition), partition};
}

Place whole_network(const Topology& topology) {
  Place place{std::vector<NodeId>(topology.endpoint_count())};
  std::iota(place.nodes.begin(), place.nodes.end(), 0);
  return place;
}

std::vector<NodeId> targets_of(const Topology& topology, const Place& from, const Place& to) {
  if (from.partition && to.partition) {
    return targets_of(topology.geometry().value(), *from.partition, *to.partition);
  }
  for (const Place* place : {&from, &to}) require_distinct_endpoints(topology, place->nodes);
  if (from.nodes.size() != to.nodes.size()) {
    throw InputError(fmt::format(
        "{:.80} and {:.80} differ in size, {} and {}: a job keeps its number of nodes",
        to_string(topology, from), to_string(topology, to), from.nodes.size(), to.nodes.size()));
  }
  return to.nodes;
}

}  // namespace flitcube
