#pragma once

#include "models/fabric/network.h"
#include "models/fast/planes/links.h"
#include "sw/base/fetch_early.h"

namespace flitcube::sliced {

// Where one block's things are, for work on its single nodes.
struct BlockView {
  NodeBits at(NodeId node, unsigned word) const { return {words + word, node}; }

  Word* words = nullptr;
  BitSet ways;
  NodeId first_node = 0;
};

// The front of one node's lane, with what has been looked up for it. A loop that looks up many, and
// changes nothing, lets their misses in the cache overlap.
struct Front {
  ParcelQueue* queue = nullptr;
  // The queue that it will join, once its output lane is known.
  ParcelQueue* far = nullptr;
  LaneWord place;
  NodeId node = 0;
  std::uint32_t output_lane = 0;
};

// All that the routers, links and interfaces of a fabric hold.
struct FabricState {
  explicit FabricState(const NetworkContext& lent)
      : context(lent),
        shape(lent.config, lent.topology),
        parcels(shape, planes, Links::extra_queues(lent)),
        links(lent, shape, parcels, clock) {}
  FabricState(const FabricState&) = delete;

  BlockView view_of(unsigned block) {
    return {planes.block(block), planes.ways(block), block * kBlockNodes};
  }

  ParcelQueue& far_queue(NodeId node, unsigned output_lane) const {
    const LaneFacts& facts = shape.facts[output_lane];
    return parcels.queue(links.far_queue(node, facts.channel, facts.vc));
  }
  bool is_hop(NodeId node, unsigned channel) const {
    return links.flits.bundles.is_hop(node, channel);
  }
  bool leads_anywhere(NodeId node, unsigned channel) const {
    return links.flits.bundles.is_wired(node, channel);
  }

  Front front_at(NodeId node, LaneWord place) {
    ParcelQueue& queue = parcels.queue(node, place.lane);
    fetch_early(&parcels[queue.front]);
    return {.queue = &queue, .place = place, .node = node};
  }
  void aim(Front& front, unsigned channel, unsigned any_vc) const {
    front.output_lane = channel * shape.all_vcs + any_vc;
    front.far = &parcels.queue(links.far_queue(front.node, channel, any_vc));
    fetch_early(front.far);
  }

  // A parcel has come to the front of a lane, and may take the virtual channels of a class.
  void load(const BlockView& block, const Front& front, std::uint32_t flits, unsigned vc_class) {
    const NodeBits input = block.at(front.node, front.place.input_word);
    parcels.load(*front.queue, input, flits);
    const unsigned barred = shape.facts[front.place.lane].barred[vc_class];
    if (barred == 0) return;
    input.set_bits(shape.layout.barred, barred);
    bars_vcs = true;
  }

  // A parcel takes the output lane that its front is aimed at, and all its flits will follow.
  void pass_on(ParcelId id, const Front& front) {
    parcels.push(*front.far, id);
    front.far->written += parcels[id].flits;
    front.far->feeder = front.place.lane;
  }

  const NetworkContext context;
  const PlaneShape shape;
  const WayTable way_table{shape};
  StepClock clock;
  Planes planes{shape, way_table};
  Parcels parcels;
  Links links;
  // Whether any head so far may have been kept from a virtual channel.
  bool bars_vcs = shape.router.adapts();
};

}  // namespace flitcube::sliced
