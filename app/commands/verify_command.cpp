#include "app/commands/commands.h"
#include "app/commands/common_fields.h"
#include "sw/base/text.h"
#include "tb/migration/verification.h"

namespace flitcube {
namespace {

Outcome run_verify(Invocation& invocation) {
  const Topology& topology = invocation.topology();
  geometry_of(topology);
  VerificationOptions options{strategy_of(invocation), bytes_of(invocation)};
  if (invocation.has("--sample")) {
    options.sample = invocation.integer("--sample", 1, kMaxVerifiedPairs);
  }
  const Verification result = verify(topology, invocation.config, invocation.fabric, options);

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
  return outcome;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Simulate the move between every two partitions of one shape",
          .example = "--topology cube:4",
          .options = {{"--sample", "Take this many random pairs rather than all"},
                      strategy_option(),
                      bytes_option("1KiB")},
          .run = run_verify,
          .simulates = true};
}

}  // namespace flitcube
