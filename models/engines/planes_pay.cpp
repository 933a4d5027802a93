#include "models/engines/planes_pay.h"

#include <algorithm>

#include "sw/topology/channel_table.h"

namespace flitcube {
namespace {

// From one endpoint, which in a mesh lies neither in the middle nor at a corner.
double routers_passed(const Topology& topology) {
  const NodeId endpoints = topology.endpoint_count();
  const std::vector<unsigned> distances = ChannelTable(topology).distances_from(endpoints * 3 / 10);
  double sum = 0;
  for (NodeId node = 0; node < endpoints; ++node) {
    if (distances[node] < topology.node_count()) sum += distances[node];
  }
  return sum / endpoints + (topology.has_router(0) ? 1 : -1);
}

}  // namespace

// Both sides of the comparison count visits of the lanes to a flit, in one cycle. The factors are
// fitted to the times of both parts, on networks, routers and loads drawn at random.
bool planes_pay(const Topology& topology, const RouterConfig& router, ExpectedWork work,
                const sliced::Slicing& slicing) {
  if (work.flits == 0) return false;
  constexpr double kFlitsAHeadIsWorth = 2.7;
  // With one virtual channel the lanes book a packet's flits ahead, for little more than its head.
  const bool books_ahead = router.vcs == 1 && router.vc_allocator == VcAllocator::kCombined;
  const double flits = work.flits * (books_ahead ? 0.25 : 1);
  const double saved = (flits + kFlitsAHeadIsWorth * work.packets) * routers_passed(topology);

  const unsigned links = topology.port_count();
  const unsigned groups =
      divide_rounding_up(links + router.local_channels(links), sliced::kGroupChannels);
  const bool is_common = std::ranges::count(slicing.common_vcs, router.vcs) != 0;
  const bool has_switches = topology.endpoint_count() < topology.node_count();
  const bool outgrows_cache = topology.node_count() > 4096;
  const double flits_a_block = (31 + 8.5 * router.vcs) * (1 + groups) / 2 * (is_common ? 1 : 1.45) *
                               (has_switches ? 1.35 : 1) * (outgrows_cache ? 1.6 : 1) *
                               slicing.cost;
  return saved > flits_a_block * divide_rounding_up(topology.node_count(), sliced::kBlockNodes);
}

}  // namespace flitcube
