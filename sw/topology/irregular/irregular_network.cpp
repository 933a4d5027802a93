#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "sw/base/input_error.h"
#include "sw/base/invariant.h"
#include "sw/base/text.h"
#include "sw/topology/failed_links.h"
#include "sw/topology/irregular/detours.h"
#include "sw/topology/irregular/route_table.h"
#include "sw/topology/link_table.h"
#include "sw/topology/make_topology.h"
#include "sw/topology/port_between.h"
#include "sw/topology/switched_graph.h"
#include "sw/topology/wrapped_network.h"

namespace flitcube {
namespace {

class Graph final : public Topology {
 public:
  Graph(std::string name, ChannelTable links, std::vector<bool> has_router,
        std::vector<NodeId> switch_labels, const Context& context)
      : name_(std::move(name)),
        links_(std::move(links)),
        has_router_(std::move(has_router)),
        switch_labels_(std::move(switch_labels)),
        routes_(*this, context) {}

  std::string name() const override { return name_; }
  NodeId node_count() const override { return links_.node_count(); }
  unsigned port_count() const override { return links_.port_count(); }
  NodeId endpoint_count() const override { return has_router_.size(); }
  bool has_router(NodeId node) const override {
    return node >= endpoint_count() || has_router_[node];
  }
  NodeId switch_label(NodeId node) const override {
    const NodeId index = node - endpoint_count();
    return switch_labels_.empty() ? index : switch_labels_[index];
  }
  std::optional<Channel> reverse(Channel channel) const override { return links_.reverse(channel); }
  bool has_route_table() const override { return true; }
  void append_route(NodeId source, NodeId target, Route& route) const override {
    routes_.get().append_route(links_, source, target, route);
  }

 private:
  std::string name_;
  ChannelTable links_;
  // For each endpoint.
  std::vector<bool> has_router_;
  std::vector<NodeId> switch_labels_;
  LazyRouteTable routes_;
};

// Keeps the healthy routes if it has detours for the broken ones, and is otherwise routed anew.
// Only a hypercube or BH gets detours, and only if its failures are few and far enough apart.
class DamagedNetwork final : public WrappedNetwork {
 public:
  DamagedNetwork(std::unique_ptr<Topology> healthy, ChannelTable links,
                 std::optional<Detours> detours, const Context& context)
      : WrappedNetwork(std::move(healthy)),
        links_(std::move(links)),
        detours_(std::move(detours)),
        routes_(*this, context) {}

  bool has_failed_links() const override { return true; }
  bool routes_take_classes() const override { return false; }
  const Topology* in_one_class() const override { return nullptr; }
  bool has_minimal_rule() const override { return false; }
  bool has_route_table() const override { return !detours_; }
  bool has_unequal_links() const override { return has_unequal_links_; }
  std::optional<Channel> reverse(Channel channel) const override { return links_.reverse(channel); }
  void append_route(NodeId source, NodeId target, Route& route) const override {
    if (!detours_) return routes_.get().append_route(links_, source, target, route);
    if (!detours_->append_route(source, target, route)) inner().append_route(source, target, route);
  }

 private:
  ChannelTable links_;
  std::optional<Detours> detours_;
  LazyRouteTable routes_;
  bool has_unequal_links_ = any_link_is_unequal(*this);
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

void require_graph(const std::vector<Edge>& links) {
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

// For a caller whose context may not last.
std::unique_ptr<Topology> with_routes_built(std::unique_ptr<Topology> topology) {
  topology->route(0, 0);
  return topology;
}

}  // namespace

std::unique_ptr<Topology> make_graph(std::string name, const std::vector<Edge>& links,
                                     const Context& context) {
  return with_routes_built(make_switched_graph(std::move(name), links, {}, context));
}

std::unique_ptr<Topology> make_switched_graph(std::string name, const std::vector<Edge>& links,
                                              const NodeRoles& roles, const Context& context) {
  if (links.empty()) throw InputError("there are no links");
  const std::vector<Edge> each_once = each_link_once(links);
  require_graph(each_once);
  ChannelTable wiring = table_of(each_once);
  require_connected(wiring, "from the rest: nodes are numbered from 0, and all must be connected");
  std::vector<bool> has_router(std::min(roles.endpoints, wiring.node_count()), true);
  for (const NodeId node : roles.plugged) {
    invariant(wiring.degree(node) == 1 && wiring.far_node(wiring.id(node, 0)) >= roles.endpoints,
              "an endpoint is plugged into one switch");
    has_router[node] = false;
  }
  return std::make_unique<Graph>(std::move(name), std::move(wiring), std::move(has_router),
                                 roles.switch_labels, context);
}

std::unique_ptr<Topology> without_links(std::unique_ptr<Topology> topology,
                                        const std::vector<Edge>& failed, const Context& context) {
  return with_routes_built(with_failed_links(std::move(topology), failed, context));
}

std::unique_ptr<Topology> with_failed_links(std::unique_ptr<Topology> topology,
                                            const std::vector<Edge>& failed,
                                            const Context& context) {
  if (failed.empty()) return topology;
  ChannelTable links(*topology);
  for (const auto& [one, other] : failed) {
    // Refuses a node or a link that is not there.
    topology->route_through({one, other});
    if (const auto port = port_between(links, one, other)) links.disconnect({one, *port});
  }
  require_connected(links, "by the failed links");
  const bool may_detour = topology->geometry() && !topology->has_failed_links();
  const std::uint64_t crossings = may_detour ? crossings_of_failed_links(*topology, links) : 0;
  std::optional<Detours> detours;
  if (may_detour && crossings <= kMaxCrossings) detours = find_detours(*topology, links, context);
  if (!detours && topology->node_count() > kMaxGraphNodes) {
    throw too_much_damage(*topology, crossings);
  }
  return std::make_unique<DamagedNetwork>(std::move(topology), std::move(links), std::move(detours),
                                          context);
}

}  // namespace flitcube
