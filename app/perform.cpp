#include "app/perform.h"

#include <utility>

#include "app/cli/arguments.h"
#include "app/cli/outputs.h"
#include "app/energy/energy_output.h"
#include "app/observers.h"
#include "app/regress/recheck.h"
#include "app/synth/rtl_options.h"
#include "app/workloads/notices.h"
#include "models/engines/engines.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

// Rises when a key of the JSON changes its meaning or goes.
constexpr int kJsonSchema = 1;

Json result_json(const Command& command, const std::vector<std::string>& arguments,
                 const Invocation& invocation, const Outcome& outcome) {
  Json result{{"schema", kJsonSchema},
              {"version", FLITCUBE_VERSION},
              {"command", command.name},
              {"arguments", arguments},
              {"config", settings_json(invocation.settings())}};
  result.update(outcome.fields);
  if (command.abilities.simulates) result["notices"] = outcome.notices;
  const std::vector<std::string> unaccelerated = unaccelerated_settings(invocation.config);
  if (command.abilities.simulates && !unaccelerated.empty()) {
    result["plain_routers_for"] = unaccelerated;
  }
  return result;
}

}  // namespace

Performed perform(const std::vector<Command>& commands, const Command& command,
                  const std::vector<std::string>& arguments,
                  const std::function<void(Invocation&)>& prepare) {
  const BoundCommand bound = parse_arguments(command, arguments);
  Invocation invocation(*bound.shared);
  prepare(invocation);
  // Each run of a sweep or suite may name its own RTL.
  if (!command.runs_others) check_rtl_options(invocation.fabric);
  invocation.fabric.trace =
      command.abilities.has_trace &&
      (invocation.wants_report() || invocation.shared().coverage || invocation.fabric.trace_pins);
  if (command.abilities.has_trace && invocation.shared().html) invocation.fabric.activity = true;
  check_outputs(bound.options);
  open_energy_source(invocation);
  std::string vcd_failure;
  invocation.fabric.vcd_failure = &vcd_failure;
  Outcome outcome = bound.run(invocation);
  if (!vcd_failure.empty()) throw InputError(vcd_failure);
  if (invocation.shared().coverage) add_coverage(invocation, outcome);
  add_energy(invocation, outcome);
  if (invocation.energy) outcome.text += energy_text(outcome, invocation.config.clock.mhz);
  if (command.abilities.simulates) {
    notice_short_buffers(outcome, invocation.used_topology(), invocation.config, invocation.fabric);
  }
  for (const std::string& notice : outcome.notices) outcome.text += "note: " + notice + "\n";
  if (bound.shared->suite)
    recheck(commands, command.name, *bound.shared, settings_json(invocation.settings()), outcome);
  Json result = result_json(command, arguments, invocation, outcome);
  write_reports(invocation, outcome, result);
  return {std::move(result), std::move(outcome.text),         std::move(outcome.notices),
          outcome.ok,        std::move(outcome.declarations), invocation.shared().json};
}

}  // namespace flitcube
