#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "tb/measure/fabric_channels.h"
#include "tb/measure/flows.h"

namespace flitcube {

// What one channel was asked for and what it did, each figure for one cycle.
struct ChannelState {
  ChannelKind kind = ChannelKind::kLink;
  NodeId from = 0;
  NodeId to = 0;
  Port port = 0;
  Capacity capacity;
  // Flits of the packets that were made, if their routes cross it, and flits that it carried.
  double offered = 0;
  double use = 0;
  // Buffers that waited for it: behind another packet, and for a credit.
  double blocked = 0;
  double starved = 0;
  // Buffers at its far end that waited for something further on.
  double held_up = 0;
  // In all the time.
  std::uint64_t packets = 0;
  // Whether those came from more than one source.
  bool is_shared = false;
  // Its place among FabricChannels.
  std::size_t index = 0;

  double load() const { return offered / capacity.flits; }
  double fill() const { return use / capacity.flits; }
};

enum class Cause : std::uint8_t {
  // The roots carry all that they can, and are offered more.
  kFullChannels,
  // None is full. Packets block each other, and the roots are loaded well above the rest.
  kContention,
  // None is full. Packets block each other everywhere, so there is no root.
  kBlocking,
  // None is full, and packets hardly meet. The roots are the injection channels that fall behind.
  kOverhead,
};

struct Congestion {
  Cause cause = Cause::kBlocking;
  // The most loaded first.
  std::vector<ChannelState> roots;
  // Offered as much as the first root, for their capacity, so they would limit the network next. Of
  // two such channels in a row, one throttles the other, and only one is full.
  std::vector<ChannelState> as_loaded;
  // Links that only stand idle because the buffers at their far ends are held up; the worst first.
  std::vector<ChannelState> backed_up;
  ChannelState fullest;
  // Channels that are surely offered more than they can carry.
  std::size_t overloaded = 0;
};

// A source and a target.
using FlowEnds = std::pair<NodeId, NodeId>;

// The flows that cross the roots, in order.
struct Crossings {
  std::vector<std::vector<FlowEnds>> by_root;
  std::vector<FlowEnds> any_root;
  // Of all packets.
  double share = 0;
  // Only some packets were followed, so there may be more flows.
  bool is_sample = false;
};

// A flow, or without a target all the flows of a source.
struct Customer {
  NodeId source = 0;
  std::optional<NodeId> target;
  double hops = 0;
  // Flits a cycle.
  double offered = 0;
  double accepted = 0;

  double served() const { return accepted / offered; }
};

// Why a network is saturated.
struct Diagnosis {
  // The Load::rate at which it was made.
  double rate = 0;
  Congestion congestion;
  Crossings crossings;
  // The worst served first: flows if each has enough packets to judge by, or else sources.
  std::vector<Customer> customers;
  // The flits of the packets that take each number of hops; empty where there are too few.
  std::vector<Throughput> by_hops;
};

}  // namespace flitcube
