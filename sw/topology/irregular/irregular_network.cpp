#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "sw/base/input_error.h"
#include "sw/base/invariant.h"
#include "sw/base/text.h"
#include "sw/topology/irregular/detours.h"
#include "sw/topology/irregular/route_table.h"
#include "sw/topology/link_table.h"
#include "sw/topology/make_topology.h"
#include "sw/topology/port_between.h"
#include "sw/topology/switched_graph.h"

namespace flitcube {
namespace {

struct Description {
  std::string name;
  ChannelTable wiring;
  std::optional<Geometry> geometry;
  bool has_failed_links = false;
  std::vector<unsigned> sides;
  // For each endpoint.
  std::vector<bool> has_router;
  std::vector<NodeId> switch_labels;
};

class IrregularNetwork : public Topology {
 public:
  explicit IrregularNetwork(Description description) : description_(std::move(description)) {}

  std::string name() const final { return description_.name; }
  NodeId node_count() const final { return wiring().node_count(); }
  unsigned port_count() const final { return wiring().port_count(); }
  std::optional<Geometry> geometry() const final { return description_.geometry; }
  bool has_failed_links() const final { return description_.has_failed_links; }
  std::vector<unsigned> sides() const final { return description_.sides; }
  NodeId endpoint_count() const final { return description_.has_router.size(); }
  bool has_router(NodeId node) const final {
    return node >= endpoint_count() || description_.has_router[node];
  }
  NodeId switch_label(NodeId node) const final {
    const NodeId index = node - endpoint_count();
    return description_.switch_labels.empty() ? index : description_.switch_labels[index];
  }

  std::optional<Channel> reverse(Channel channel) const final { return wiring().reverse(channel); }

 protected:
  const ChannelTable& wiring() const { return description_.wiring; }

 private:
  Description description_;
};

class TableRoutedNetwork final : public IrregularNetwork {
 public:
  explicit TableRoutedNetwork(Description description)
      : IrregularNetwork(std::move(description)), table_(build_route_table(*this)) {}

  void append_route(NodeId source, NodeId target, Route& route) const override {
    table_.append_route(wiring(), source, target, route);
  }

 private:
  RouteTable table_;
};

class DetouredNetwork final : public IrregularNetwork {
 public:
  DetouredNetwork(Description description, std::unique_ptr<Topology> healthy, Detours detours)
      : IrregularNetwork(std::move(description)),
        healthy_(std::move(healthy)),
        detours_(std::move(detours)) {}

  void append_route(NodeId source, NodeId target, Route& route) const override {
    if (!detours_.append_route(source, target, route))
      healthy_->append_route(source, target, route);
  }

 private:
  std::unique_ptr<Topology> healthy_;
  Detours detours_;
};

// Names the smaller side of a split.
void require_connected(const ChannelTable& wiring, std::string_view cause) {
  NodeId anchor = 0;
  while (anchor + 1 < wiring.node_count() && wiring.degree(anchor) == 0) ++anchor;
  const std::vector<unsigned> distances = wiring.distances_from(anchor);
  std::vector<NodeId> near;
  std::vector<NodeId> far;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    (distances[node] == ChannelTable::kUnreachable ? far : near).push_back(node);
  }
  if (far.empty()) return;
  const std::vector<NodeId>& lost = near.size() < far.size() ? near : far;
  constexpr std::size_t kMostNamed = 8;
  std::string names = fmt::format("node {}", lost[0]);
  for (std::size_t index = 1; index < std::min(lost.size(), kMostNamed); ++index) {
    names += fmt::format(", node {}", lost[index]);
  }
  if (lost.size() > kMostNamed) names += fmt::format(" and {} more", lost.size() - kMostNamed);
  throw InputError(fmt::format("{} {} cut off {}", names, lost.size() == 1 ? "is" : "are", cause));
}

// In order, and from the lower node. A pair has as many links as its commoner direction is listed.
std::vector<Edge> each_link_once(const std::vector<Edge>& listed) {
  std::vector<Edge> rising;
  std::vector<Edge> falling;
  for (const auto& [one, other] : listed) {
    (one < other ? rising : falling).emplace_back(std::minmax(one, other));
  }
  std::ranges::sort(rising);
  std::ranges::sort(falling);
  std::vector<Edge> links;
  std::ranges::set_union(rising, falling, std::back_inserter(links));
  return links;
}

ChannelTable wiring_of(const std::vector<Edge>& links) {
  std::vector<unsigned> degrees;
  for (const auto& [low, high] : links) {
    if (low == high) throw InputError(fmt::format("node {} is linked to itself", low));
    if (high >= kMaxGraphNodes) {
      throw InputError(fmt::format("node {} is past the limit of {} nodes", high, kMaxGraphNodes));
    }
    degrees.resize(std::max<std::size_t>(degrees.size(), high + 1));
    ++degrees[low];
    ++degrees[high];
  }
  const auto most = std::max_element(degrees.begin(), degrees.end());
  if (*most > kMaxPorts) {
    throw InputError(fmt::format("node {} has {} links, past the limit of {}",
                                 most - degrees.begin(), *most, kMaxPorts));
  }
  ChannelTable wiring(degrees.size(), *most);
  std::vector<Port> used(degrees.size());
  for (const auto& [low, high] : links) wiring.connect({low, used[low]++}, {high, used[high]++});
  return wiring;
}

// For a network that is too large for a route table.
InputError too_much_damage(const Topology& healthy, std::uint64_t crossings) {
  if (!healthy.geometry()) {
    return InputError(
        fmt::format("with failed links {} needs a route table, which is for up to {} nodes",
                    healthy.name(), with_commas(kMaxGraphNodes)));
  }
  if (crossings <= kMaxCrossings) {
    return InputError(fmt::format(
        "the failed links of {} are too close together for detours, and only a network of up to {} "
        "nodes can be routed anew; fail fewer links near one node",
        healthy.name(), with_commas(kMaxGraphNodes)));
  }
  const NodeId nodes = healthy.node_count();
  if (healthy.geometry().value().is_hypercube()) {
    // Each link of a hypercube carries as many routes as there are nodes.
    return InputError(fmt::format("{} failed links are past the limit of {} on {}",
                                  with_commas(crossings / nodes), kMaxCrossings / nodes,
                                  healthy.name()));
  }
  return InputError(
      fmt::format("the failed links of {} lie on {} routes, past the limit of {}; fail fewer links",
                  healthy.name(), with_commas(crossings), with_commas(kMaxCrossings)));
}

}  // namespace

std::unique_ptr<Topology> make_graph(std::string name, const std::vector<Edge>& links) {
  return make_switched_graph(std::move(name), links, {});
}

std::unique_ptr<Topology> make_switched_graph(std::string name, const std::vector<Edge>& links,
                                              const NodeRoles& roles) {
  if (links.empty()) throw InputError("there are no links");
  ChannelTable wiring = wiring_of(each_link_once(links));
  require_connected(wiring, "from the rest: nodes are numbered from 0, and all must be connected");
  std::vector<bool> has_router(std::min(roles.endpoints, wiring.node_count()), true);
  for (const NodeId node : roles.plugged) {
    invariant(wiring.degree(node) == 1 && wiring.far_node(wiring.id(node, 0)) >= roles.endpoints,
              "an endpoint is plugged into one switch");
    has_router[node] = false;
  }
  return std::make_unique<TableRoutedNetwork>(Description{.name = std::move(name),
                                                          .wiring = std::move(wiring),
                                                          .has_router = std::move(has_router),
                                                          .switch_labels = roles.switch_labels});
}

std::unique_ptr<Topology> without_links(std::unique_ptr<Topology> topology,
                                        const std::vector<Edge>& failed) {
  if (failed.empty()) return topology;
  LinkTable links(*topology);
  Description damaged{topology->name(), ChannelTable(*topology), topology->geometry(), true,
                      topology->sides()};
  for (NodeId node = 0; node < topology->endpoint_count(); ++node) {
    damaged.has_router.push_back(topology->has_router(node));
  }
  for (NodeId node = topology->endpoint_count(); node < topology->node_count(); ++node) {
    damaged.switch_labels.push_back(topology->switch_label(node));
  }
  for (const auto& [one, other] : failed) {
    // Refuses a node or a link that is not there.
    topology->route_through({one, other});
    if (const auto port = port_between(damaged.wiring, one, other)) {
      damaged.wiring.disconnect({one, *port});
    }
  }
  require_connected(damaged.wiring, "by the failed links");
  const bool may_detour = damaged.geometry && !topology->has_failed_links();
  const std::uint64_t crossings =
      may_detour ? crossings_of_failed_links(*topology, damaged.wiring) : 0;
  if (may_detour && crossings <= kMaxCrossings) {
    if (auto detours = find_detours(*topology, damaged.wiring)) {
      return with_link_traits(std::make_unique<DetouredNetwork>(
                                  std::move(damaged), std::move(topology), std::move(*detours)),
                              std::move(links));
    }
  }
  if (topology->node_count() > kMaxGraphNodes) throw too_much_damage(*topology, crossings);
  return with_link_traits(std::make_unique<TableRoutedNetwork>(std::move(damaged)),
                          std::move(links));
}

}  // namespace flitcube
