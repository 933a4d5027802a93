#include "sw/topology/kinds/switch_network.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <numeric>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/switched_graph.h"

namespace flitcube {
namespace {

// Between nodes, in order.
std::vector<Edge> all_links(const SwitchPlan& plan) {
  const NodeId endpoints = plan.homes.size();
  std::vector<Edge> links;
  links.reserve(endpoints + plan.links.size());
  for (NodeId node = 0; node < endpoints; ++node) {
    links.emplace_back(node, endpoints + plan.homes[node]);
  }
  for (const auto& [low, high] : plan.links) links.emplace_back(endpoints + low, endpoints + high);
  std::ranges::sort(links);
  links.erase(std::unique(links.begin(), links.end()), links.end());
  return links;
}

std::unique_ptr<Topology> as_graph(const std::string& name, const SwitchPlan& plan) {
  const std::vector<Edge> links = all_links(plan);
  if (std::ranges::max(links, {}, &Edge::second).second >= kMaxGraphNodes) {
    throw InputError(fmt::format(
        "in one class of virtual channel {} needs a route table, which is for up to {} nodes", name,
        with_commas(kMaxGraphNodes)));
  }
  NodeRoles roles{static_cast<NodeId>(plan.homes.size()), plan.homes};
  std::iota(roles.plugged.begin(), roles.plugged.end(), 0);
  return make_switched_graph(name, links, roles);
}

class SwitchNetwork final : public Topology {
 public:
  SwitchNetwork(std::string name, SwitchPlan plan)
      : name_(std::move(name)), plan_(std::move(plan)), links_(table_of(all_links(plan_))) {}

  std::string name() const override { return name_; }
  NodeId node_count() const override { return links_.node_count(); }
  unsigned port_count() const override { return links_.port_count(); }
  NodeId endpoint_count() const override { return plan_.homes.size(); }
  bool has_router(NodeId node) const override { return node >= endpoint_count(); }
  std::optional<Channel> reverse(Channel channel) const override { return links_.reverse(channel); }
  bool routes_take_classes() const override { return plan_.takes_classes; }
  bool has_minimal_rule() const override { return true; }
  const Topology* in_one_class() const override { return plan_.takes_classes ? &graph() : nullptr; }

  void append_route(NodeId source, NodeId target, Route& route) const override {
    if (source == target) return;
    if (has_router(target)) return graph().append_route(source, target, route);
    SwitchWalk walk(links_, endpoint_count(), source, route);
    plan_.rule(walk, target);
    walk.leave(target);
  }

 private:
  // Its table takes long to make, and few runs need it.
  const Topology& graph() const {
    std::call_once(has_graph_, [this] { graph_ = as_graph(name_, plan_); });
    return *graph_;
  }

  std::string name_;
  SwitchPlan plan_;
  ChannelTable links_;
  mutable std::once_flag has_graph_;
  mutable std::unique_ptr<Topology> graph_;
};

}  // namespace

SwitchWalk::SwitchWalk(const ChannelTable& links, NodeId endpoints, NodeId source, Route& route)
    : links_(links), endpoints_(endpoints), node_(source), route_(route) {
  if (source < endpoints) go(switch_of(source));
}

void SwitchWalk::go(NodeId next, VcClass vc_class) {
  const NodeId far = endpoints_ + next;
  // Ports are in the order of their neighbours, and those without one come last.
  unsigned port = 0;
  for (unsigned step = std::bit_floor(links_.port_count()); step > 0; step /= 2) {
    const unsigned later = port + step;
    if (later < links_.port_count() && links_.far_node(links_.id(node_, later)) <= far)
      port = later;
  }
  route_.push_back({static_cast<Port>(port), vc_class});
  node_ = far;
}

void SwitchWalk::leave(NodeId target, VcClass vc_class) {
  route_.push_back({links_.far_port(links_.id(target, 0)), vc_class});
}

std::uint64_t bounded_power(unsigned base, unsigned exponent) {
  std::uint64_t power = 1;
  for (; exponent > 0 && power <= kMaxNodes; --exponent) power *= base;
  return std::min<std::uint64_t>(power, kMaxNodes + 1);
}

void require_within_limits(std::string_view name, std::uint64_t nodes, std::uint64_t ports) {
  if (ports > kMaxPorts) {
    throw InputError(fmt::format("the switches of {} need {} ports, past the limit of {}", name,
                                 with_commas(ports), kMaxPorts));
  }
  if (nodes > kMaxNodes) {
    throw InputError(fmt::format("{} is past the limit of {} nodes, switches included", name,
                                 with_commas(kMaxNodes)));
  }
}

std::vector<NodeId> consecutive_homes(NodeId switches, unsigned each) {
  std::vector<NodeId> homes;
  for (NodeId home = 0; home < switches; ++home) homes.insert(homes.end(), each, home);
  return homes;
}

std::unique_ptr<Topology> make_switch_network(std::string name, SwitchPlan plan, unsigned vcs) {
  if (plan.takes_classes && vcs < 2) return as_graph(name, plan);
  return std::make_unique<SwitchNetwork>(std::move(name), std::move(plan));
}

}  // namespace flitcube
