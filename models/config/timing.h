#pragma once

#include <algorithm>
#include <cstdint>

#include <span>
#include "models/config/config.h"
#include "models/config/link_timing.h"
#include "sw/firmware/packet_format.h"

// The timing contract of docs/reference/timing.md. Planners and tests use it; reported cycles never
// do.
namespace flitcube {

// Whether a packet to its own source passes through the router. An all-port router has no such way.
inline bool loops_through_router(const Config& config) {
  return config.node.loopback == Loopback::kRouter && config.router.ports == Ports::kOne;
}

// Cycles for which each head stands at the front of a buffer.
inline Cycle head_wait(const RouterConfig& router) {
  return std::max(router.head_cycles, router.vc_allocator == VcAllocator::kSeparate ? 1U : 0U);
}

// Cycles from spending a credit to having it again, on each kind of channel.
struct CreditLoops {
  Cycle link = 0;
  Cycle injection = 0;
  Cycle ejection = 0;
  // Of a packet to its own source.
  Cycle loop = 0;
};
CreditLoops credit_loops(const Config& config);

// Of a link with a timing of its own.
Cycle credit_loop(const Config& config, const LinkTiming& link);
// The flits a cycle that one virtual channel of it can carry.
double lane_rate(const Config& config, const LinkTiming& link);

// Where a function has two forms, `hops` stands for that many links as the settings make them.
using RouteLinks = std::span<const LinkTiming>;

// The longest loop on a route.
Cycle credit_round_trip(const Config& config, std::size_t hops);
Cycle credit_round_trip(const Config& config, RouteLinks links);

// After this long without a move, no flit or credit is on a wire.
Cycle settle_cycles(const Config& config);

// Cycles from the creation of a packet of `flits`, header included, to the delivery of its tail, in
// an empty network whose buffers cover credit_round_trip(). Narrow links can hide some of the
// cycles for which a head stands, and the packet then takes less.
Cycle unloaded_latency(const Config& config, const PacketFormat& format, std::size_t hops,
                       std::uint64_t flits);
Cycle unloaded_latency(const Config& config, const PacketFormat& format, RouteLinks links,
                       std::uint64_t flits);

// A send of `bytes` from memory that shares no channel has been delivered, and has given every
// channel back, within this many cycles, whatever the buffers and however it is split. Throws
// InputError if no payload fits a packet.
Cycle transfer_cycles_at_most(const Config& config, const PacketFormat& format, std::size_t hops,
                              ByteCount bytes);
Cycle transfer_cycles_at_most(const Config& config, const PacketFormat& format, RouteLinks links,
                              ByteCount bytes);

// Payload flits that fit a packet beside `overhead_flits`. Throws InputError, saying what to
// change, if none does.
std::uint32_t payload_room(const Config& config, std::uint32_t overhead_flits);

}  // namespace flitcube
