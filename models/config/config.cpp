#include "models/config/config.h"

#include <fmt/core.h>

#include "sw/base/input_error.h"

namespace flitcube {
namespace {

void require_range(const char* key, std::uint64_t value, std::uint64_t min, std::uint64_t max) {
  if (value < min || value > max) {
    throw InputError(fmt::format("{} is {}; it must be from {} to {}", key, value, min, max));
  }
}

}  // namespace

void validate(const Config& config) {
  require_range("router.flit_bytes", config.router.flit_bytes, 1, kMaxFlitBytes);
  require_range("router.buffer_flits", config.router.buffer_flits, 1, kMaxBufferFlits);
  require_range("router.stages", config.router.stages, 1, kMaxStages);
  require_range("router.vcs", config.router.vcs, 1, kMaxVcs);
  require_range("link.cycles", config.link.cycles, 1, kMaxWireCycles);
  require_range("link.credit_delay", config.link.credit_delay, 0, kMaxWireCycles);
  require_range("node.inject_cycles", config.node.inject_cycles, 1, kMaxWireCycles);
  require_range("node.eject_cycles", config.node.eject_cycles, 1, kMaxWireCycles);
  require_range("node.startup_cycles", config.node.startup_cycles, 0, kMaxOverheadCycles);
  require_range("node.copy_bytes_per_cycle", config.node.copy_bytes_per_cycle, 1, kMaxImageBytes);
  require_range("node.suspend_cycles", config.node.suspend_cycles, 0, kMaxOverheadCycles);
  require_range("node.resume_cycles", config.node.resume_cycles, 0, kMaxOverheadCycles);
  require_range("compaction.plan_cycles", config.compaction.plan_cycles, 0, kMaxOverheadCycles);
  if (!(config.clock.mhz >= 1e-6 && config.clock.mhz <= 1e6)) {
    throw InputError(
        fmt::format("clock.mhz is {}; it must be from 0.000001 to 1000000", config.clock.mhz));
  }
  if (config.router.buffers_whole_packets() &&
      config.node.max_packet_flits > config.router.buffer_flits) {
    throw InputError(
        fmt::format("cut-through and store-and-forward need a whole packet to fit a buffer: raise "
                    "router.buffer_flits ({}) or lower node.max_packet_flits ({})",
                    config.router.buffer_flits, config.node.max_packet_flits));
  }
}

}  // namespace flitcube
