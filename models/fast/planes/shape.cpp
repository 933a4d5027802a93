#include "models/fast/planes/shape.h"

#include <algorithm>
#include <bit>

#include "models/config/timing.h"
#include "models/router/vc_picker.h"

namespace flitcube::sliced {
namespace {

RowLayout layout_of(const PlaneShape& shape) {
  constexpr RowLayout kLeast;
  const RouterConfig& router = shape.router;
  return {router.vcs,
          std::max(kLeast.count_room, shape.count_bits),
          std::max(kLeast.stand_room, shape.stand_cycles),
          router.ranks_vnets() ? static_cast<unsigned>(std::bit_width(router.starvation_limit)) : 0,
          router.adapts() ? shape.links : 0,
          std::max(kLeast.rest_bits, router.buffers_whole_packets() ? shape.count_bits : 0)};
}

}  // namespace

PlaneShape::PlaneShape(const Config& config, const Topology& topology)
    : router(config.router),
      nodes(topology.node_count()),
      blocks(divide_rounding_up(nodes, kBlockNodes)),
      links(topology.port_count()),
      router_channels(links + router.local_channels(links)),
      channels(2 * router_channels - links + 1),
      all_vcs(router.all_vcs()),
      first_sink(router_channels * all_vcs),
      first_source(channels * all_vcs),
      lanes(first_source + (channels - router_channels) * router.vnets),
      router_groups(divide_rounding_up(router_channels, kGroupChannels)),
      first_sink_group(router_channels / kGroupChannels),
      groups(divide_rounding_up(channels, kGroupChannels)),
      first_source_row(groups * all_vcs),
      rows(first_source_row + (groups - first_sink_group) * router.vnets),
      count_bits(std::bit_width(router.buffer_flits)),
      stand_cycles(head_wait(router) - (router.vc_allocator == VcAllocator::kSeparate ? 1 : 0)),
      room_plane(router.vc_release == VcRelease::kCredit ? kDrained
                 : router.buffers_whole_packets()        ? kCredits
                                                         : kHasCredit),
      layout(layout_of(*this)) {
  for (unsigned lane = 0; lane < lanes; ++lane) facts.push_back(describe(lane));
}

LaneFacts PlaneShape::describe(unsigned lane) const {
  LaneFacts of;
  const bool is_source = lane >= first_source;
  of.channel = is_source ? router_channels + (lane - first_source) / router.vnets : lane / all_vcs;
  of.vc = is_source ? (lane - first_source) % router.vnets * router.vcs : lane % all_vcs;
  of.first_vc = of.vc / router.vcs * router.vcs;

  const unsigned group = of.channel / kGroupChannels;
  of.wakes = is_source ? source_of(group, of.vc / router.vcs) : group;
  const unsigned row = is_source ? first_source_row + of.wakes : row_of(group, of.vc);
  const auto word = [&](unsigned plane) {
    return plane * kGroupChannels + of.channel % kGroupChannels;
  };
  of.input_word = word(row * layout.input_planes);
  of.output_word = word(outputs + row_of(group, of.vc) * layout.output_planes);

  for (unsigned each = 0; each < of.barred.size(); ++each) {
    const auto vc_class = static_cast<VcClass>(each);
    const unsigned allowed = is_source ? vcs_of_class(vc_class, router.vcs)
                                       : allowed_vcs(router, vc_class, of.vc) >> of.first_vc;
    of.barred[each] = vcs_of_class(VcClass::kAny, router.vcs) & ~allowed;
  }
  return of;
}

}  // namespace flitcube::sliced
