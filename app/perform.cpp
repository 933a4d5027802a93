#include "app/perform.h"

#include <utility>

#include "app/cli/arguments.h"
#include "app/cli/explanation.h"
#include "app/cli/outputs.h"
#include "app/energy/energy_output.h"
#include "app/observers.h"
#include "app/regress/recheck.h"
#include "app/synth/rtl_options.h"
#include "app/workloads/notices.h"
#include "models/engines/engines.h"
#include "sw/base/input_error.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Whole kSchema{"schema", units::kNone, "rises when a key goes or changes its meaning"};
constexpr Text kVersion{"version", units::kNone, "of flitcube"};
constexpr Text kCommand{"command", units::kNone, "the command that ran"};
constexpr Sentences kArguments{"arguments", units::kNone, "the words after the command"};
constexpr Group kConfig{"config", units::kNone,
                        "every setting as the run used it, nested as in a configuration file"};
constexpr Sentences kPlainRoutersFor{
    "plain_routers_for", units::kNone,
    "settings that the accelerator lacks, so that fast stepped plain routers"};

}  // namespace
}  // namespace figures

namespace {

constexpr int kJsonSchema = 1;

// The command's own fields, between those that every result has.
Outcome whole_result(const Command& command, const std::vector<std::string>& arguments,
                     const Invocation& invocation, const Outcome& outcome) {
  using namespace figures;
  Outcome whole;
  whole.set(kSchema, kJsonSchema);
  whole.set(kVersion, FLITCUBE_VERSION);
  whole.set(kCommand, command.name);
  whole.set(kArguments, arguments);
  whole.set(kConfig, settings_json(invocation.settings()));
  whole.fields.update(outcome.fields);
  if (!command.abilities.simulates) return whole;
  whole.set(kNotices, outcome.notices);
  const std::vector<std::string> unaccelerated = unaccelerated_settings(invocation.config);
  if (!unaccelerated.empty()) whole.set(kPlainRoutersFor, unaccelerated);
  return whole;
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
  Outcome whole = whole_result(command, arguments, invocation, outcome);
  write_reports(invocation, outcome, whole.fields);
  if (invocation.shared().explain) {
    outcome.declarations.update(whole.declarations);
    outcome.text = explanation(whole.fields, outcome.declarations);
  }
  return {std::move(whole.fields),         std::move(outcome.text),
          std::move(outcome.notices),      outcome.ok,
          std::move(outcome.declarations), invocation.shared().json};
}

}  // namespace flitcube
