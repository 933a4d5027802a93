#include "app/cli/arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

using Kind = Option::Kind;

bool is_required(const Option& option) { return option.kind == Kind::kRequired; }

std::vector<Option> shared_options(const Command& command) {
  std::vector<Option> options{
      {"--topology", "The network: cube:N, bh:H,K,S or file:EDGES.csv"},
      {"--fail-link", "Remove the link A-B", Kind::kRepeated},
      {"--preset", "Start from the settings of a real machine: ipsc2"},
      {"--config", "A TOML file of settings", Kind::kRepeated},
      {"--set", "One setting, such as router.buffer_flits=4", Kind::kRepeated},
      {"--engine", "fast, pins, rtl or cosim", Kind::kValue, "fast"},
      {"--seed", "The seed of every random choice", Kind::kValue, "1"},
      {"--no-skip", "Step every cycle; the result is the same", Kind::kFlag},
      {"--json", "Print one JSON object instead of text", Kind::kFlag}};
  if (command.simulates) {
    options.insert(options.end(),
                   {{"--rtl-nodes", "Put the RTL router at these nodes only, such as 0,5"},
                    {"--rtl-dir", "Use this edited copy of rtl/"},
                    {"--vcd", "Write a waveform", Kind::kOutputFile},
                    {"--vcd-nodes", "Record only these nodes, such as 0,5"}});
  }
  if (command.has_html) options.push_back({"--html", "Write a report page", Kind::kOutputFile});
  if (command.has_perfetto) {
    options.push_back({"--perfetto", "Write a trace for the Perfetto viewer", Kind::kOutputFile});
    options.push_back({"--coverage", "Also count what the run made the routers do", Kind::kFlag});
  }
  return options;
}

void declare(CLI::App& parser, const Option& option) {
  if (option.kind == Kind::kFlag) {
    parser.add_flag(option.name)->disable_flag_override();
    return;
  }
  CLI::Option* declared = parser.add_option(option.name);
  if (option.name.starts_with('-')) declared->take_all();
}

[[noreturn]] void refuse_extra(const Command& command, const std::string& extra) {
  if (!extra.starts_with('-')) {
    throw InputError(fmt::format(
        "unexpected argument {}; see flitcube {} --help (in a subcube, write x for a * that the "
        "shell would expand)",
        excerpt(extra), command.name));
  }
  std::vector<std::string> names;
  for (const Option& option : options_of(command)) names.push_back(option.name);
  const std::string name = extra.substr(0, extra.find('='));
  const std::string nearest = suggestion(name, names);
  throw InputError(fmt::format(
      "{} has no option {}{}", command.name, excerpt(name),
      nearest.empty() ? fmt::format("; see flitcube {} --help", command.name) : nearest));
}

std::string options_help(const std::vector<Option>& options) {
  std::string help;
  for (const Option& option : options) {
    help += fmt::format("  {:<18} {}{}{}{}\n", option.name, option.help,
                        is_required(option) ? " (required)" : "",
                        option.kind == Kind::kRepeated ? " (repeatable)" : "",
                        option.fallback.empty() ? "" : " (default " + option.fallback + ")");
  }
  return help;
}

}  // namespace

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  for (const Option& option : shared_options(command)) options.push_back(option);
  return options;
}

const Command& find_command(const std::vector<Command>& commands, const std::string& name) {
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &Command::name);
  return commands[parse_choice(name, "the command", names)];
}

Invocation parse_arguments(const Command& command, const std::vector<std::string>& arguments) {
  const std::vector<Option> options = options_of(command);
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const Option& option : options) declare(parser, option);
  try {
    parser.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see flitcube {} --help", error.what(), command.name));
  }
  for (const std::string& extra : parser.remaining()) {
    if (extra != "--") refuse_extra(command, extra);
  }

  std::map<std::string, std::vector<std::string>> given;
  for (const Option& option : options) {
    given[option.name] = parser.get_option(option.name)->results();
    if (is_required(option) && given[option.name].empty()) {
      throw InputError(fmt::format("{0} needs {1}; for example: flitcube {0} {2}", command.name,
                                   option.name, command.example));
    }
  }
  Invocation invocation(options, std::move(given));
  invocation.fabric.trace =
      command.has_perfetto && (invocation.wants_report() || invocation.has("--coverage"));
  return invocation;
}

std::string program_help(const std::vector<Command>& commands) {
  std::string help =
      "A cycle-accurate emulator of all-port, source-routed routers in a hypercube or\n"
      "Banyan-Hypercube fabric.\n\nUsage: flitcube COMMAND [OPTIONS]\n\n";
  for (const Command& command : commands) {
    help += fmt::format("  {0:<14} {1}\n  {2:<14}   flitcube {0} {3}\n", command.name,
                        command.summary, "", command.example);
  }
  return help + "\n`flitcube COMMAND --help` lists a command's options.\n";
}

std::string command_help(const Command& command) {
  return fmt::format("{}\n\nExample: flitcube {} {}\n\nOptions:\n{}\nShared options:\n{}",
                     command.summary, command.name, command.example, options_help(command.options),
                     options_help(shared_options(command)));
}

}  // namespace flitcube
