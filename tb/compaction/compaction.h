#pragma once

#include <cstdint>
#include <optional>

#include "sw/compaction/targets.h"
#include "tb/migration/migration.h"

namespace flitcube {

enum class Scheduling : std::uint8_t { kSerial, kConcurrent };

struct CompactionOptions {
  // `kConcurrent` moves the jobs one after another where that is faster, and for the strategies
  // `ecube` and `stepwise`.
  Scheduling scheduling = Scheduling::kConcurrent;
  Strategy strategy = Strategy::kMultipath;
};

struct Compaction {
  Targets targets;
  Scheduling scheduling = Scheduling::kSerial;
  // Of the jobs that move, in the layout's order.
  Migration migration;
  // No schedule reaches these targets sooner.
  Cycle bound_cycles = 0;
};

// Without `targets` it chooses them: packed_targets() for `kSerial`, frugal_targets() for
// `kConcurrent`. `fabric` says what the routers will be.
Compaction plan_compaction(const Topology& topology, const Config& config,
                           const FabricOptions& fabric, const Layout& layout,
                           const std::optional<Targets>& targets, const CompactionOptions& options);

}  // namespace flitcube
