#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/config/config.h"
#include "models/router/wires.h"
#include "sw/topology/topology.h"

// Numbers the planes. sliced_network.h explains them, and their terms.
namespace flitcube::sliced {

using Word = std::uint64_t;

inline constexpr unsigned kBlockNodes = 64;
inline constexpr unsigned kGroupChannels = 8;

struct alignas(64) PlaneWords : std::array<Word, kGroupChannels> {};

// Of each row of inputs. Those of variable size follow.
enum InputPlane : unsigned {
  // Not yet in the count of flits.
  kArrived,
  kPopped,
  kHasFlit,
  // The head of the packet at the front has been read, and so the planes below are its own.
  kKnown,
  // The packet has a virtual channel of its output.
  kConnected,
  // The front flit is not the tail, and more are behind it than their counter holds.
  kBehind,
  kLaps,
  // The head is not sent on.
  kSpent,
  // Each flit needs work of its own.
  kWatched,
  // Of this cycle: flits that have their channel, heads that may ask for one, and their fate.
  kBody,
  kRipe,
  kStarved,
  // A head has a virtual channel to ask for.
  kHasOption,
  // For the crossbar. Those that lose are taken out.
  kPleads,
  kGranted,
  // By a sink.
  kTaken,
  kLost,
  kReserving,
  kUrgent,
  kAdaptive,
  kNoEscape,
  kAwaitsAck,
  // As in Copier and RouteStage.
  kCopies,
  kHolding,
  kCopied,
  kSent,
  kDrops,
  kForCopy,
  kAside,
  kAsidePleads,
  kAsideStarved,
  kCopyGranted,
  kFixedInputPlanes,
};

// Of each row of outputs. Its count of credits follows.
enum OutputPlane : unsigned {
  // Not yet in that count.
  kRefunded,
  kCharged,
  kHasCredit,
  kDrained,
  kHeld,
  kReserved,
  kCredits,
};

// Where the planes of variable size start in a row. Most routers fit the least sizes, and so have
// one of a few layouts.
struct RowLayout {
  friend constexpr bool operator==(const RowLayout&, const RowLayout&) = default;

  unsigned vcs = 0;
  unsigned count_room = 6;
  unsigned stand_room = 4;
  unsigned wait_bits = 0;
  unsigned adaptive_links = 0;
  unsigned rest_bits = 6;

  // Each has a plane for each virtual channel: the one taken, those barred, and those reserved,
  // asked for or passed.
  unsigned vc = kFixedInputPlanes;
  unsigned barred = vc + vcs;
  unsigned marks = barred + vcs;
  // Flits in the buffer, cycles stood, and cycles blocked.
  unsigned count = marks + vcs;
  unsigned stood = count + count_room;
  unsigned waited = stood + stand_room;
  // The links on which an adaptive head has hops left, and the one that it wants now.
  unsigned open_links = waited + wait_bits;
  unsigned way = open_links + adaptive_links;
  // Flits behind the front. They come last, since they alone differ between periods.
  unsigned rest = way + adaptive_links;
  // Odd, so that the rows spread over a cache.
  unsigned input_planes = (rest + rest_bits) | 1;
  unsigned output_planes = (kCredits + count_room) | 1;
};

// What is the same of a lane at every node.
struct LaneFacts {
  // Where the first of its planes lie among the words of a block.
  std::uint32_t input_word = 0;
  std::uint32_t output_word = 0;
  // Its bit among the awake inputs, or sources, of a block.
  std::uint16_t wakes = 0;
  std::uint16_t channel = 0;
  // Among all of its channel, and the first of its virtual network.
  std::uint16_t vc = 0;
  std::uint16_t first_vc = 0;
  // By class: the channels of its virtual network that a head may not take.
  std::array<std::uint16_t, 4> barred{};
};

// A node's channels are its router's, then its interface's, and last the loop. Each has an input
// and an output lane for every virtual channel. The interface's inputs are sinks. Its queues are
// sources, and count as further input lanes, one for each virtual network. The lanes of one group
// and one virtual channel are a row, and share their planes.
struct PlaneShape {
  PlaneShape(const Config& config, const Topology& topology);

  unsigned loop() const { return channels - 1; }
  unsigned row_of(unsigned group, unsigned any_vc) const { return group * all_vcs + any_vc; }
  // Among the rows of sources.
  unsigned source_of(unsigned group, unsigned vnet) const {
    return (group - first_sink_group) * router.vnets + vnet;
  }

  RouterConfig router;
  NodeId nodes;
  unsigned blocks;
  unsigned links;
  unsigned router_channels;
  unsigned channels;
  unsigned all_vcs;

  unsigned first_sink;
  unsigned first_source;
  unsigned lanes;
  std::vector<LaneFacts> facts;

  // One group may have channels of both the router and the interface.
  unsigned router_groups;
  unsigned first_sink_group;
  unsigned groups;
  unsigned first_source_row;
  unsigned rows;

  unsigned count_bits;
  unsigned stand_cycles;
  // What tells that a head may leave by an output.
  OutputPlane room_plane;
  RowLayout layout;

  // Where the other parts start in a block, which opens with its inputs.
  unsigned outputs = rows * layout.input_planes;
  unsigned crossbar = outputs + first_source_row * layout.output_planes;

 private:
  LaneFacts describe(unsigned lane) const;
};

}  // namespace flitcube::sliced
