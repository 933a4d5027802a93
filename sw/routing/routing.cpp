#include "sw/routing/routing.h"

#include <fmt/format.h>

#include <array>

#include "sw/base/input_error.h"
#include "sw/base/named.h"
#include "sw/routing/listed.h"

namespace flitcube {

#define FLITCUBE_ROUTING(name, make, ...) std::unique_ptr<Routing> make(const RoutingContext&);
#include "sw/routing/policies.inc"
#undef FLITCUBE_ROUTING

std::span<const RoutingPolicy> routing_policies() {
  static constexpr std::array kPolicies{
#define FLITCUBE_ROUTING(...) RoutingPolicy{__VA_ARGS__},
#include "sw/routing/policies.inc"
#undef FLITCUBE_ROUTING
  };
  return kPolicies;
}

const RoutingPolicy& routing_policy(std::string_view name) {
  static constexpr RoutingPolicy kListed{kListedRouting, make_listed, false, ""};
  return name == kListedRouting ? kListed : row_named(routing_policies(), name, "the routing");
}

void require_two_classes(const RoutingContext& context, std::string_view policy) {
  if (context.vcs > 1) return;
  throw InputError(
      fmt::format("{} routing needs two classes of virtual channel on {}, or it can deadlock: set "
                  "router.vcs to 2 or more",
                  policy, context.topology.name()));
}

void append_leg(const Topology& topology, NodeId from, NodeId to, std::optional<VcClass> vc_class,
                Route& route) {
  const std::size_t first = route.size();
  const Topology* const classless = vc_class ? topology.in_one_class() : nullptr;
  (classless != nullptr ? *classless : topology).append_route(from, to, route);
  if (!vc_class) return;
  for (std::size_t hop = first; hop < route.size(); ++hop) route[hop].vc_class = *vc_class;
}

}  // namespace flitcube
