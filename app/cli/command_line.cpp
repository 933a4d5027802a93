#include "app/cli/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "app/batch/slurm.h"
#include "app/cli/arguments.h"
#include "app/cli/observers.h"
#include "sw/base/files.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

// Rises when a key of the JSON changes its meaning or goes.
constexpr int kJsonSchema = 1;

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code error;
  return std::filesystem::is_regular_file(one, error) &&
         std::filesystem::equivalent(one, other, error);
}

void check_outputs(const Command& command, const Invocation& invocation) {
  const std::vector<Option> options = options_of(command);
  for (const Option& output : options) {
    if (output.kind != Option::Kind::kOutputFile || !invocation.has(output.name)) continue;
    const std::string& file = invocation.text(output.name);
    // A report may go into the folder of --out.
    if (invocation.has("--out") && file.starts_with(invocation.text("--out"))) {
      make_folder(invocation.text("--out"));
    }
    require_writable(file);
    for (const Option& other : options) {
      if (&other == &output || !invocation.has(other.name)) continue;
      const std::string& value = invocation.text(other.name);
      if (is_same_file(file, value) || (other.kind == output.kind && file == value)) {
        throw InputError(fmt::format("{} would overwrite {}, which is also given as {}",
                                     output.name, file, other.name));
      }
    }
  }
}

Json result_json(const Command& command, const std::vector<std::string>& arguments,
                 const Invocation& invocation, const Outcome& outcome) {
  Json result{{"schema", kJsonSchema},
              {"version", FLITCUBE_VERSION},
              {"command", command.name},
              {"arguments", arguments},
              {"config", settings_json(invocation.settings())}};
  result.update(outcome.fields);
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

int run_command(const Command& command, const std::vector<std::string>& arguments) {
  Invocation invocation = parse_arguments(command, arguments);
  check_outputs(command, invocation);
  std::string vcd_failure;
  invocation.fabric.vcd_failure = &vcd_failure;
  Outcome outcome = command.run(invocation);
  if (!vcd_failure.empty()) throw InputError(vcd_failure);
  if (invocation.has("--coverage")) add_coverage(invocation, outcome);
  const Json result = result_json(command, arguments, invocation, outcome);
  write_reports(command, invocation, outcome, result);
  print_out(invocation.has("--json") ? json_text(result) : outcome.text);
  return outcome.ok ? 0 : kCheckFailed;
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

int dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  if (words.empty()) {
    std::fputs(program_help(commands).c_str(), stderr);
    return kBadInput;
  }
  const std::vector<std::string> rest(words.begin() + 1, words.end());
  if (words[0] == "--version") {
    print_out("flitcube " FLITCUBE_VERSION);
  } else if (words[0] == "--slurm-task" && rest.size() == 1) {
    run_slurm_task(rest[0]);
  } else if (words[0] == "help" || asks_for_help(words[0])) {
    print_out(rest.empty() ? program_help(commands)
                           : command_help(find_command(commands, rest[0])));
  } else if (std::ranges::any_of(rest, asks_for_help)) {
    print_out(command_help(find_command(commands, words[0])));
  } else {
    return run_command(find_command(commands, words[0]), rest);
  }
  return 0;
}

}  // namespace

std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

int run_command_line(const std::vector<Command>& commands,
                     const std::vector<std::string>& arguments) {
  try {
    return dispatch(commands, arguments);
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
