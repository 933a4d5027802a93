#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/firmware/cube_paths.h"
#include "tb/checkers/verdict.h"

namespace flitcube {

inline constexpr std::uint64_t kMaxVerifiedPairs = 20'000'000;

struct VerificationOptions {
  Strategy strategy = Strategy::kMultipath;
  ByteCount bytes = 0;
  // So many random pairs, rather than all.
  std::optional<std::uint64_t> sample;
};

struct Verification {
  static constexpr std::size_t kMaxNamedFailures = 10;

  std::uint64_t pairs = 0;
  std::uint64_t paths = 0;
  std::uint64_t failed_pairs = 0;
  std::uint64_t bytes_verified = 0;
  // Counters over all pairs, and the first failures, each with its pair.
  Verdict verdict;
  // If the options ask for it: up to the first pair that failed, and the cycles of those moves.
  std::vector<ChannelActivity> activity;
  Cycle active_cycles = 0;
};

// Simulates a move between ordered pairs of distinct partitions of one shape.
Verification verify(const Topology& topology, const Config& config, const FabricOptions& fabric,
                    const VerificationOptions& options);

}  // namespace flitcube
