#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/terminal/results_text.h"
#include "app/workloads/common_fields.h"
#include "app/workloads/common_options.h"
#include "sw/base/text.h"
#include "tb/migration/move_pairs.h"
#include "tb/migration/verification.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Whole kPairs{"pairs", units::kNone, "of partitions", kNeither, "pairs simulated"};
constexpr Whole kPairPaths{"paths", units::kNone, "of all those moves", kNeither, "paths"};
constexpr Whole kFailedPairs{"failures", units::kNone, "pairs that failed", kLower, "failures"};

}  // namespace
}  // namespace figures

namespace {

struct VerifyArguments {
  VerificationOptions verification{.bytes = 1024};

  void declare(Options& options) {
    options.add("--sample", verification.sample, whole_number(1, kMaxVerifiedPairs),
                "Take this many random pairs rather than all");
    add_strategy_option(options, verification.strategy);
    add_bytes_option(options, verification.bytes);
  }
};

Outcome run_verify(const VerifyArguments& arguments, Invocation& invocation) {
  const Topology& topology = invocation.topology_for_moves();
  const std::uint64_t pairs = count_pairs(geometry_of(topology));
  if (!arguments.verification.sample && pairs > kMaxVerifiedPairs) {
    throw InputError(fmt::format("{} pairs are past the limit of {}; take a --sample",
                                 with_commas(pairs), with_commas(kMaxVerifiedPairs)));
  }
  const Verification result =
      verify(topology, invocation.config, invocation.fabric, arguments.verification);

  using namespace figures;
  Results own;
  own.set(kPairs, result.pairs).set(kPairPaths, result.paths);
  own.set(kFailedPairs, result.failed_pairs).set(kBytesVerified, result.bytes_verified);
  Outcome outcome;
  outcome.add(own);
  outcome.text = lines_text(own.set(kBlockedCycles, result.verdict.counters.blocked_cycles));
  add_verdict(outcome, result.verdict);
  outcome.observed.activity = result.activity;
  outcome.observed.cycles = result.active_cycles;
  return outcome;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Simulate the move between every two partitions of one shape",
          .example = "--topology cube:4",
          .declare = with_options<VerifyArguments, run_verify>,
          .abilities = {.simulates = true, .runs_firmware = true}};
}

}  // namespace flitcube
