#include "models/config/timing.h"

#include <fmt/core.h>

#include <algorithm>

#include "sw/base/input_error.h"

namespace flitcube {
namespace {

bool enters_router(const Config& config, std::size_t hops) {
  return hops > 0 || loops_through_router(config);
}

// For a head flit that meets no other.
Cycle way_there(const Config& config, std::size_t hops) {
  const Cycle router =
      config.router.stages + (enters_router(config, hops) ? head_wait(config.router) : 0);
  return config.node.inject_cycles + (hops + 1) * router + hops * config.link.cycles +
         config.node.eject_cycles;
}

// For a circuit's acknowledgement.
Cycle way_back(const Config& config, std::size_t hops) {
  return config.node.eject_cycles + hops * config.link.cycles + config.node.inject_cycles;
}

}  // namespace

CreditLoops credit_loops(const Config& config) {
  const NodeConfig& node = config.node;
  return {.link = config.router.stages + 2 * config.link.cycles + 1 + config.link.credit_delay,
          .injection = node.inject_cycles + node.injection_way_back() + 1,
          .ejection = config.router.stages + node.eject_cycles + node.ejection_way_back(),
          .loop = node.inject_cycles + config.router.stages + node.eject_cycles + 1};
}

Cycle credit_round_trip(const Config& config, std::size_t hops) {
  const CreditLoops loops = credit_loops(config);
  if (!enters_router(config, hops)) return loops.loop;
  return std::max({hops > 0 ? loops.link : 0, loops.injection, loops.ejection});
}

Cycle settle_cycles(const Config& config) {
  const NodeConfig& node = config.node;
  // An allocator gives out at least one virtual channel of an output in each cycle.
  const bool claims = config.router.vc_allocator != VcAllocator::kCombined;
  return config.router.stages + head_wait(config.router) + (claims ? config.router.vcs : 0) + 1 +
         std::max({config.link.cycles + config.link.credit_delay,
                   node.inject_cycles + node.eject_cycles, node.injection_way_back(),
                   node.ejection_way_back()});
}

Cycle unloaded_latency(const Config& config, const PacketFormat& format, std::size_t hops,
                       std::uint64_t flits) {
  const Cycle streaming = way_there(config, hops) + flits - 1;
  if (!enters_router(config, hops)) return streaming;
  const unsigned header = format.header_flits(hops);
  if (config.router.switching == Switching::kCircuit && flits > header) {
    // The payload finds its way made, and stands nowhere.
    const Cycle again = way_there(config, hops) - (hops + 1) * head_wait(config.router);
    return streaming + again + way_back(config, hops) - 1;
  }
  if (config.router.switching != Switching::kStoreAndForward) return streaming;
  Cycle stored = 0;
  for (std::size_t router = 0; router <= hops; ++router) {
    stored += flits - format.header_flits(router);
  }
  return streaming + stored;
}

Cycle transfer_cycles_at_most(const Config& config, const PacketFormat& format, std::size_t hops,
                              ByteCount bytes) {
  const std::uint32_t overhead = format.header_flits(hops) + format.placement_flits();
  const std::uint64_t payload = format.payload_flits(bytes);
  const std::uint64_t room = payload_room(config, overhead);
  const std::uint64_t packets = divide_rounding_up(payload, room);
  const std::uint64_t longest = overhead + std::min(payload, room);
  const std::uint64_t buffer = config.router.buffer_flits;
  const Cycle round_trip = credit_round_trip(config, hops);
  const Cycle there = way_there(config, hops);

  Cycle cycles = config.node.startup_cycles + there + round_trip;
  // Each head may stand in every router, and wait there for the last packet's credits.
  const Cycle drained = config.router.vc_release == VcRelease::kCredit ? round_trip : 0;
  cycles += packets * ((hops + 1) * head_wait(config.router) + drained);
  if (config.router.buffers_whole_packets()) {
    const Cycle stored = config.router.switching == Switching::kStoreAndForward ? longest : 0;
    return cycles + packets * (longest + stored + round_trip) + (hops + 1) * stored;
  }
  const std::uint64_t flits = payload + packets * overhead;
  cycles += std::max(flits, divide_rounding_up(flits, buffer) * round_trip);
  if (config.router.switching == Switching::kCircuit) {
    cycles += packets * (there + way_back(config, hops));
  }
  return cycles;
}

std::uint32_t payload_room(const Config& config, std::uint32_t overhead_flits) {
  const std::uint32_t limit = config.packet_limit_flits();
  if (limit > overhead_flits) return limit - overhead_flits;
  throw InputError(fmt::format(
      "a packet of at most {} flits has no room for payload after {} flits of header: raise {} to "
      "{} or more, or widen router.flit_bytes",
      limit, overhead_flits,
      config.node.max_packet_flits != 0 ? "node.max_packet_flits" : "router.buffer_flits",
      overhead_flits + 1));
}

}  // namespace flitcube
