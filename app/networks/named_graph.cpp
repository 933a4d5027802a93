#include "app/networks/named_graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>

#include "sw/base/text.h"
#include "sw/topology/make_topology.h"

namespace flitcube {
namespace {

std::optional<NodeId> number_in(std::string_view text) {
  NodeId number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool is_whole = error == std::errc() && end == text.end() && number < FileGraph::kSwitch;
  return is_whole ? std::optional(number) : std::nullopt;
}

std::optional<NodeId> switch_number_in(std::string_view name) {
  return name.starts_with('s') || name.starts_with('S') ? number_in(name.substr(1)) : std::nullopt;
}

// By the numbers that they have if all differ, and otherwise by their order.
std::vector<NodeId> labels_of(const std::vector<std::optional<NodeId>>& own) {
  const std::set<std::optional<NodeId>> distinct(own.begin(), own.end());
  const bool keeps = distinct.size() == own.size() && !distinct.contains(std::nullopt);
  std::vector<NodeId> labels;
  labels.reserve(own.size());
  for (const std::optional<NodeId> number : own)
    labels.push_back(keeps ? number.value() : labels.size());
  return labels;
}

std::vector<NodeId> numbers_of(const std::vector<NamedGraph::Node>& nodes) {
  const auto is_marked = [](const NamedGraph::Node& node) {
    return node.is_switch || switch_number_in(node.name);
  };
  // A network of nothing but switches would have no use.
  const bool has_endpoints = !std::ranges::all_of(nodes, is_marked);
  const auto is_switch = [&](const NamedGraph::Node& node) {
    return has_endpoints && is_marked(node);
  };
  std::vector<std::optional<NodeId>> of_endpoints;
  std::vector<std::optional<NodeId>> of_switches;
  for (const NamedGraph::Node& node : nodes) {
    const std::optional<NodeId> number = switch_number_in(node.name);
    (is_switch(node) ? of_switches : of_endpoints)
        .push_back(number ? number : number_in(node.name));
  }
  const std::vector<NodeId> endpoints = labels_of(of_endpoints);
  const std::vector<NodeId> switches = labels_of(of_switches);
  std::vector<NodeId> rising = endpoints;
  std::ranges::sort(rising);
  std::vector<NodeId> numbers;
  numbers.reserve(nodes.size());
  auto next_endpoint = endpoints.begin();
  auto next_switch = switches.begin();
  for (const NamedGraph::Node& node : nodes) {
    numbers.push_back(is_switch(node)
                          ? FileGraph::kSwitch + *next_switch++
                          : std::ranges::lower_bound(rising, *next_endpoint++) - rising.begin());
  }
  return numbers;
}

}  // namespace

FileGraph NamedGraph::numbered(const std::string& file) const {
  if (nodes.size() > kMaxGraphNodes) {
    throw InputError(fmt::format("{}: the limit is {} nodes", file, with_commas(kMaxGraphNodes)));
  }
  const std::vector<NodeId> numbers = numbers_of(nodes);
  std::vector<bool> is_linked(nodes.size());
  LinkRows rows;
  for (const Link& link : links) {
    const Edge ends{numbers[link.from], numbers[link.to]};
    is_linked[link.from] = is_linked[link.to] = true;
    try {
      rows.add(link.is_directed ? ends : Edge(std::minmax(ends.first, ends.second)), link.cells,
               link.line);
    } catch (const InputError& cause) {
      throw InputError(fmt::format(
          "{}{}: between {} and {}: {}", file, link.line == 0 ? "" : fmt::format(":{}", link.line),
          excerpt(nodes[link.from].name), excerpt(nodes[link.to].name), cause.what()));
    }
  }
  if (rows.empty()) throw InputError(file + ": the graph has no link");
  const auto alone = std::find(is_linked.begin(), is_linked.end(), false);
  if (alone == is_linked.end()) return rows.graph();
  throw InputError(fmt::format("{}: the node {} has no link", file,
                               excerpt(nodes[alone - is_linked.begin()].name)));
}

}  // namespace flitcube
