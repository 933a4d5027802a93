#include "sw/routing/two_legs.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"
#include "sw/topology/channel_dependencies.h"

namespace flitcube {
namespace {

// Larger networks are taken at their word, since the check follows every route.
constexpr NodeId kMostCheckedEndpoints = 256;

// No route leads from the upper class to the lower, so a cycle would lie within one of them.
bool own_routes_need_classes(const Topology& topology) {
  if (topology.routes_take_classes()) return topology.in_one_class() == nullptr;
  if (topology.endpoint_count() > kMostCheckedEndpoints) return false;
  ChannelDependencies one_class(topology);
  one_class.add_all_routes(topology);
  return one_class.cycle().has_value();
}

}  // namespace

void require_two_legs(const RoutingContext& context, std::string_view policy) {
  require_two_classes(context, policy);
  if (own_routes_need_classes(context.topology)) {
    throw InputError(fmt::format(
        "{} routing could deadlock on {}: its two legs would need four classes of virtual "
        "channel there, and there are only two; use dor, minimal or spray",
        policy, context.topology.name()));
  }
}

void append_two_legs(const Topology& topology, NodeId source, NodeId target, Random& random,
                     Route& route) {
  const auto via = static_cast<NodeId>(random.below(topology.endpoint_count()));
  const std::size_t start = route.size();
  append_leg(topology, source, via, VcClass::kLower, route);
  const std::size_t turn = route.size();
  append_leg(topology, via, target, VcClass::kUpper, route);
  if (topology.endpoint_count() == topology.node_count()) return;

  const std::vector<NodeId> nodes =
      topology.nodes_on(source, Route(route.begin() + start, route.end()));
  const std::size_t middle = turn - start;
  std::size_t spur = 0;
  while (spur < middle && turn + spur < route.size() &&
         nodes[middle - spur - 1] == nodes[middle + spur + 1]) {
    ++spur;
  }
  route.erase(route.begin() + turn - spur, route.begin() + turn + spur);
}

}  // namespace flitcube
