#include "app/command_line.h"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <optional>

#include "app/batch/slurm.h"
#include "app/cli/arguments.h"
#include "app/cli/exit_status.h"
#include "app/cli/outputs.h"
#include "app/energy/energy_output.h"
#include "app/io/program_context.h"
#include "app/io/status_line.h"
#include "app/observers.h"
#include "app/regress/recheck.h"
#include "app/synth/rtl_options.h"
#include "app/workloads/notices.h"
#include "models/engines/engines.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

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

void print_out(const std::string& text) {
  // An output named /dev/stdout may have been written there through another descriptor.
  std::fseek(stdout, 0, SEEK_END);
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (!text.empty() && text.back() != '\n') std::fputc('\n', stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw InputError("cannot write to standard output");
  }
}

// A terminal shows both streams, and gets each notice once.
void print_notices(const Outcome& outcome, bool is_json) {
  if (!is_json && isatty(STDOUT_FILENO) != 0) return;
  for (const std::string& notice : outcome.notices) {
    fmt::print(stderr, "flitcube: note: {}\n", notice);
  }
}

int execute(const std::vector<Command>& commands, const Command& command,
            const std::vector<std::string>& arguments, unsigned threads, Json& declarations) {
  const BoundCommand bound = parse_arguments(command, arguments);
  std::optional<StatusLine> status(command.name);
  Invocation invocation(*bound.shared);
  invocation.threads = threads;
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
  const Json result = result_json(command, arguments, invocation, outcome);
  write_reports(invocation, outcome, result);
  const std::string printed =
      invocation.shared().json ? json_text(result) : std::move(outcome.text);
  status.reset();
  print_notices(outcome, invocation.shared().json);
  print_out(printed);
  declarations = std::move(outcome.declarations);
  return outcome.ok ? 0 : kCheckFailed;
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

std::string help_on(const std::vector<Command>& commands, const std::string& topic) {
  return lower_case(topic) == "settings" ? settings_help()
                                         : command_help(find_command(commands, topic));
}

int dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words,
             unsigned threads, Json& declarations) {
  if (words.empty()) {
    std::fputs(program_help(commands).c_str(), stderr);
    return kBadInput;
  }
  const std::vector<std::string> rest(words.begin() + 1, words.end());
  if (words[0] == "--version") {
    print_out("flitcube " FLITCUBE_VERSION);
  } else if (words[0] == "--slurm-task" && rest.size() == 1) {
    run_slurm_task(rest[0]);
  } else if (words.size() > 2 && words.end()[-2] == kInBatchOption) {
    const auto share =
        static_cast<unsigned>(parse_integer(words.back(), kInBatchOption, 1, CPU_SETSIZE));
    const InputStamps& inputs = record_inputs();
    const int status = dispatch(commands, {words.begin(), words.end() - 2}, share, declarations);
    print_out(json_text(inputs));
    print_out(json_text(declarations));
    return status;
  } else if (words[0] == "help" || asks_for_help(words[0])) {
    print_out(rest.empty() ? program_help(commands) : help_on(commands, rest[0]));
  } else if (std::ranges::any_of(rest, asks_for_help)) {
    print_out(command_help(find_command(commands, words[0])));
  } else {
    return execute(commands, find_command(commands, words[0]), rest, threads, declarations);
  }
  return 0;
}

}  // namespace

int run_command_line(const std::vector<Command>& commands,
                     const std::vector<std::string>& arguments) {
  try {
    Json declarations;
    return dispatch(commands, arguments, usable_processors(), declarations);
  } catch (const std::bad_alloc&) {
    std::fputs("flitcube: out of memory; try a smaller network, or fewer bytes\n", stderr);
    return kBadInput;
  } catch (const std::logic_error& error) {
    std::fprintf(stderr, "flitcube: internal error: %s\n", error.what());
    return kCheckFailed;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "flitcube: %s\n", error.what());
    return kBadInput;
  }
}

}  // namespace flitcube
