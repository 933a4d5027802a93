#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/planner/schedule.h"
#include "tb/checkers/verdict.h"

namespace flitcube {

// Real images are held in memory, twice over while they move.
inline constexpr std::uint64_t kMaxTotalImageBytes = std::uint64_t{4} << 30;

// Jobs, where they should end up, and how they get there. No job moves twice.
struct Migration {
  // May leave out jobs that neither move nor stand in the way.
  Layout jobs;
  // One for each job.
  std::vector<Partition> targets;
  Schedule schedule;
  // For migrate(): a blocked cycle fails the run, if the routers are all-port.
  bool promises_no_blocking = true;
  // The first job's images, in the order of its nodes, padded with zeros. If absent, and for the
  // other jobs, images are seeded patterns.
  std::optional<std::span<const std::uint8_t>> content;
};

struct PhaseSpan {
  Cycle start = 0;
  Cycle end = 0;
};

// When an image left `from`, and when it was in its place.
struct ImageSpan {
  NodeId from = 0;
  NodeId to = 0;
  Cycle start = 0;
  Cycle end = 0;
};

struct MigrationResult {
  // From the first command until the last image is in place; no suspending, planning or resuming.
  Cycle cycles = 0;
  std::uint64_t bytes_verified = 0;
  // Out of spare buffers.
  std::uint64_t bytes_copied = 0;
  // Like `cycles`, counted from the first command.
  std::vector<PhaseSpan> phases;
  // One for each node that moved.
  std::vector<ImageSpan> images;
  Verdict verdict;
  // Migration::content, read back from the new places.
  std::vector<std::uint8_t> content;
};

// Loads the images into node memories and has the firmware move them, from the fabric's current
// cycle on. Other workloads may share the fabric; the caller runs it.
class MigrationRun {
 public:
  // `migration` must outlive the run. Throws InputError past kMaxTotalImageBytes.
  MigrationRun(Fabric& fabric, const Migration& migration);
  ~MigrationRun();

  bool done() const;
  // Checks every byte. `end` is what Fabric::run() last returned.
  MigrationResult finish(RunEnd end) const;

 private:
  class Host;
  std::unique_ptr<Host> host_;
};

// A MigrationRun alone on `fabric`, to its end. An idle fabric can be used again; counters then
// cover this run only.
MigrationResult migrate(Fabric& fabric, const Migration& migration);

// The move of one job, planned by plan_move().
struct MovePlan;
Migration migration_of(const MovePlan& plan, ByteCount bytes);

}  // namespace flitcube
