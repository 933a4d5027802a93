#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/routing/routing.h"
#include "sw/topology/kinds/grid.h"

namespace flitcube {
namespace {

// The most hops that a shortest route takes by one port. Throws InputError unless those hops can be
// taken in any order, and the order of the ports cannot deadlock.
unsigned longest_run(const Topology& topology) {
  const auto geometry = topology.geometry();
  const std::vector<unsigned> sides = topology.sides();
  bool is_safe = geometry ? geometry->is_hypercube() : !sides.empty();
  for (unsigned dimension = 0; dimension < sides.size(); ++dimension) {
    is_safe = is_safe && !has_rings(topology, dimension);
  }
  if (!is_safe || topology.has_failed_links()) {
    throw InputError(fmt::format(
        "the routing adaptive is safe only on a cube or a mesh with all its links, so not on {}{}; "
        "take spray or ugal",
        topology.name(), is_safe ? " with failed links" : ""));
  }
  return geometry ? 1 : std::ranges::max(sides) - 1;
}

// Routers choose the order of the hops, but an all-port source has a queue for each first hop.
class Adaptive final : public Routing {
 public:
  explicit Adaptive(RoutingContext context) : context_(std::move(context)) {}

  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override {
    const auto first = static_cast<std::ptrdiff_t>(route.size());
    append_leg(context_.topology, source, target, VcClass::kAdaptive, route);
    // One draw, so that the later packets do not depend on the queues.
    const std::uint64_t draw = random.next();
    auto best = route.end();
    std::pair<std::uint64_t, std::uint64_t> least;
    for (auto hop = route.begin() + first; hop != route.end(); ++hop) {
      if (best != route.end() && hop->port == (hop - 1)->port) continue;
      const std::pair cost(context_.send_queue({source, hop->port}).waiting_flits,
                           scramble(draw + hop->port));
      if (best != route.end() && least < cost) continue;
      least = cost;
      best = hop;
    }
    if (best != route.end()) std::rotate(route.begin() + first, best, best + 1);
  }

 private:
  RoutingContext context_;
};

}  // namespace

std::unique_ptr<Routing> make_adaptive(const RoutingContext& context) {
  const unsigned run = longest_run(context.topology);
  if (context.vcs < 2) {
    throw InputError("the routing adaptive needs an escape channel: set router.vcs to 2 or more");
  }
  if (context.vc_class) {
    throw InputError(
        "the routing adaptive needs all the virtual channels of its virtual network; give it one "
        "of its own, with router.vnets and vnet");
  }
  if (!context.adaptive_hops) {
    throw InputError(
        "the routing adaptive has no fixed routes: it is for traffic, send and export, on routers "
        "with "
        "router.adaptive=true");
  }
  if (run > *context.adaptive_hops) {
    throw InputError(fmt::format(
        "an adaptive header is one flit, with room for {} hops by each port, and {} needs {}{}",
        *context.adaptive_hops, context.topology.name(), run,
        run > 255 ? "" : "; it takes up to 8 of router.flit_bytes"));
  }
  return std::make_unique<Adaptive>(context);
}

}  // namespace flitcube
