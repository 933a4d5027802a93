#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/io/display.h"
#include "app/workloads/common_fields.h"
#include "app/workloads/common_options.h"
#include "sw/base/text.h"
#include "tb/migration/verification.h"

namespace flitcube {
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
  geometry_of(topology);
  const Verification result =
      verify(topology, invocation.config, invocation.fabric, arguments.verification);

  Outcome outcome;
  outcome.fields = {{"pairs", result.pairs},
                    {"paths", result.paths},
                    {"failures", result.failed_pairs},
                    {"bytes_verified", result.bytes_verified}};
  outcome.text =
      format_table({{"pairs simulated", with_commas(result.pairs)},
                    {"paths", with_commas(result.paths)},
                    {"blocked cycles", with_commas(result.verdict.counters.blocked_cycles)},
                    {"bytes verified", with_commas(result.bytes_verified)},
                    {"failures", with_commas(result.failed_pairs)}});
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
          .abilities = {.simulates = true}};
}

}  // namespace flitcube
