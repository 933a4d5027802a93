#include "models/config/timing.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/input_error.h"

namespace flitcube {
namespace {

bool enters_router(const Config& config, std::size_t hops) {
  return hops > 0 || loops_through_router(config);
}

std::vector<LinkTiming> equal_links(const Config& config, std::size_t hops) {
  return std::vector(hops, LinkTiming{config.link});
}

// For a head flit that meets no other.
Cycle way_there(const Config& config, RouteLinks links) {
  const Cycle router =
      config.router.stages + (enters_router(config, links.size()) ? head_wait(config.router) : 0);
  Cycle cycles = config.node.inject_cycles + router + config.node.eject_cycles;
  for (const LinkTiming& link : links) cycles += link.flit_cycles() + router;
  return cycles;
}

// For a circuit's acknowledgement.
Cycle way_back(const Config& config, RouteLinks links) {
  Cycle cycles = config.node.eject_cycles + config.node.inject_cycles;
  for (const LinkTiming& link : links) cycles += link.wire.cycles;
  return cycles;
}

// The cycles between flits that have crossed `links`.
Cycle spacing_after(RouteLinks links) {
  unsigned cycles = 1;
  for (const LinkTiming& link : links) cycles = std::max(cycles, link.cycles_per_flit);
  return cycles;
}

}  // namespace

CreditLoops credit_loops(const Config& config) {
  const NodeConfig& node = config.node;
  return {.link = credit_loop(config, {config.link}),
          .injection = node.inject_cycles + node.injection_way_back() + 1,
          .ejection = config.router.stages + node.eject_cycles + node.ejection_way_back(),
          .loop = node.inject_cycles + config.router.stages + node.eject_cycles + 1};
}

Cycle credit_loop(const Config& config, const LinkTiming& link) {
  return config.router.stages + link.flit_cycles() + 1 + link.wire.cycles + link.wire.credit_delay;
}

double lane_rate(const Config& config, const LinkTiming& link) {
  return std::min(1.0 / link.cycles_per_flit,
                  config.router.buffer_flits / static_cast<double>(credit_loop(config, link)));
}

Cycle credit_round_trip(const Config& config, std::size_t hops) {
  return credit_round_trip(config, equal_links(config, hops));
}

Cycle credit_round_trip(const Config& config, RouteLinks links) {
  const CreditLoops loops = credit_loops(config);
  if (!enters_router(config, links.size())) return loops.loop;
  Cycle longest = std::max(loops.injection, loops.ejection);
  for (const LinkTiming& link : links) longest = std::max(longest, credit_loop(config, link));
  return longest;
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
  return unloaded_latency(config, format, equal_links(config, hops), flits);
}

Cycle unloaded_latency(const Config& config, const PacketFormat& format, RouteLinks links,
                       std::uint64_t flits) {
  const std::size_t hops = links.size();
  Cycle cycles = way_there(config, links);
  if (!enters_router(config, hops)) return cycles + flits - 1;
  const auto flits_reaching = [&](std::size_t router) {
    return flits + 1 - format.header_flits(router);
  };
  if (config.router.switching == Switching::kStoreAndForward) {
    for (std::size_t hop = 0; hop < hops; ++hop) {
      cycles += (flits_reaching(hop + 1) - 1) * links[hop].cycles_per_flit;
    }
    return cycles + 2 * (flits - 1);
  }
  // A router that drops a header flit waits for the next one.
  for (std::size_t router = 0; router < hops; ++router) {
    if (flits_reaching(router + 1) < flits_reaching(router)) {
      cycles += spacing_after(links.first(router));
    }
  }
  const std::uint64_t payload = flits_reaching(hops) - 1;
  if (config.router.switching != Switching::kCircuit || payload == 0) {
    return cycles + payload * spacing_after(links);
  }
  // The payload finds its way made, and stands nowhere.
  const Cycle again = way_there(config, links) - (hops + 1) * head_wait(config.router);
  return cycles + way_back(config, links) + again + (payload - 1) * spacing_after(links);
}

Cycle transfer_cycles_at_most(const Config& config, const PacketFormat& format, std::size_t hops,
                              ByteCount bytes) {
  return transfer_cycles_at_most(config, format, equal_links(config, hops), bytes);
}

Cycle transfer_cycles_at_most(const Config& config, const PacketFormat& format, RouteLinks links,
                              ByteCount bytes) {
  const std::size_t hops = links.size();
  const Cycle spacing = spacing_after(links);
  const std::uint32_t overhead = format.header_flits(hops) + format.placement_flits();
  const std::uint64_t payload = format.payload_flits(bytes);
  const std::uint64_t room = payload_room(config, overhead);
  const std::uint64_t packets = divide_rounding_up(payload, room);
  const std::uint64_t longest = (overhead + std::min(payload, room)) * spacing;
  const std::uint64_t buffer = config.router.buffer_flits;
  const Cycle round_trip = credit_round_trip(config, links);
  const Cycle there = way_there(config, links);

  Cycle cycles = config.node.startup_cycles + there + round_trip;
  // Each head may stand in every router, and wait there for the last packet's credits.
  const Cycle drained = config.router.vc_release == VcRelease::kCredit ? round_trip : 0;
  cycles += packets * ((hops + 1) * head_wait(config.router) + drained);
  if (config.router.buffers_whole_packets()) {
    const Cycle stored = config.router.switching == Switching::kStoreAndForward ? longest : 0;
    return cycles + packets * (longest + stored + round_trip) + (hops + 1) * stored;
  }
  const std::uint64_t flits = payload + packets * overhead;
  cycles += std::max(flits * spacing, divide_rounding_up(flits, buffer) * round_trip);
  if (config.router.switching == Switching::kCircuit) {
    cycles += packets * (there + way_back(config, links));
  }
  return cycles;
}

std::uint32_t payload_room(const Config& config, std::uint32_t overhead_flits) {
  const std::uint32_t limit = config.packet_limit_flits();
  if (limit > overhead_flits) return limit - overhead_flits;
  throw InputError(fmt::format(
      "a packet of at most {} flits has no room for payload after {} flits of header: raise {} to "
      "{} or more, or widen router.flit_bytes",
      limit, overhead_flits, config.packet_limit_key(), overhead_flits + 1));
}

}  // namespace flitcube
