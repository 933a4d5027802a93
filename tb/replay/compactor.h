#pragma once

#include <cstdint>
#include <optional>

#include "tb/compaction/compaction.h"

namespace flitcube {

// What the compactions of a replay have cost so far.
struct CompactorTotals {
  // All four phases.
  Cycle cycles = 0;
  std::uint64_t bytes_verified = 0;
  // The counters are summed; the rest is of the compaction that failed, if one did.
  Verdict verdict;
};

// Carries out the compactions of a replay, and says how long each takes.
class Compactor {
 public:
  // Moves jobs at no cost.
  Compactor() = default;
  // Moves images of `bytes` through `fabric`, which must outlive the compactor.
  Compactor(Fabric& fabric, const CompactionOptions& options, ByteCount bytes)
      : fabric_(&fabric), options_(options), bytes_(bytes) {}

  ByteCount bytes() const { return bytes_; }
  const CompactorTotals& totals() const { return totals_; }

  // The seconds taken to plan, suspend, migrate and resume; nothing if a check failed.
  std::optional<double> move(const Layout& layout, const Targets& targets);

 private:
  Fabric* fabric_ = nullptr;
  CompactionOptions options_;
  // Free moves still go to the targets that cost the fewest nodes a move.
  ByteCount bytes_ = 1;
  CompactorTotals totals_;
};

}  // namespace flitcube
