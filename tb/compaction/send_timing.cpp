#include "tb/compaction/send_timing.h"

#include <algorithm>

#include "models/config/timing.h"

namespace flitcube {

SendTiming send_timing(const Config& config, const PacketFormat& format) {
  SendTiming timing;
  timing.send_cycles = [config, format](std::size_t hops, ByteCount bytes) {
    return transfer_cycles_at_most(config, format, hops, bytes);
  };
  timing.copy_cycles = [config](ByteCount bytes) {
    return divide_rounding_up<Cycle>(bytes, config.node.copy_bytes_per_cycle) + 1;
  };
  timing.one_port = config.router.ports == Ports::kOne;
  const auto fits = [&](std::size_t hops) {
    return format.header_flits(hops) + format.placement_flits() < config.packet_limit_flits();
  };
  for (timing.max_hops = 4 * kMaxDimensions; timing.max_hops > 1 && !fits(timing.max_hops);) {
    --timing.max_hops;
  }
  return timing;
}

Cycle channel_cycles_at_least(const Config& config, double load) {
  if (load == 0) return 0;
  const auto flits = static_cast<Cycle>(load / config.router.flit_bytes);
  // A link has this many credits, and waits a round trip for each.
  const Cycle window = config.router.buffer_flits * config.router.vcs;
  const Cycle round_trip =
      config.router.stages + 2 * config.link.cycles + 1 + config.link.credit_delay;
  const Cycle waits = flits == 0 ? 0 : (flits - 1) / window;
  return config.node.startup_cycles + std::max(flits, waits * round_trip);
}

}  // namespace flitcube
