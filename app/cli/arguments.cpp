#include "app/cli/arguments.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "sw/base/input_error.h"
#include "sw/base/named.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// Newer versions of CLI11 reflow the help, which would break its tables and its example.
class HelpAsWritten final : public CLI::Formatter {
 public:
  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    return make_description(app) + make_usage(app, std::move(name)) + make_positionals(app) +
           make_groups(app, mode) + '\n';
  }

  std::string make_option(const CLI::Option* option, bool is_positional) const override {
    const std::string next_line = '\n' + std::string(get_column_width(), ' ');
    std::string text = "  " + make_option_name(option, is_positional) + make_option_opts(option);
    text += text.size() < get_column_width() ? next_line.substr(text.size() + 1) : next_line;
    for (const char c : option->get_description()) c == '\n' ? text += next_line : text += c;
    return text + '\n';
  }
};

CLI::Option* declare_option(CLI::App& parser, Binding& binding) {
  const Option& option = binding.option;
  const CLI::callback_t store = [&binding](const CLI::results_t& texts) {
    for (const std::string& text : texts) binding.store(text);
    binding.given = texts.back();
    return true;
  };
  const bool repeats = option.kind == Option::Kind::kRepeated;
  std::string help = option.help + (repeats ? " (repeatable)" : "");
  for (const std::string& line : option.form.lines) help.append("\n  ").append(line);

  if (option.kind == Option::Kind::kFlag) {
    return parser
        .add_flag_callback(
            option.name, [store] { store({""}); }, help)
        ->disable_flag_override();
  }
  CLI::Option* declared = parser.add_option(option.name, store, help);
  declared->default_str(option.form.fallback)->required(option.is_required);
  if (!option.name.starts_with('-')) return declared;
  declared->type_name(option.form.placeholder);
  return repeats ? declared->take_all() : declared->take_last();
}

void declare_options(CLI::App& parser, Options& options) {
  parser.set_help_flag();
  parser.allow_extras();
  for (Binding& binding : options.bindings) {
    declare_option(parser, binding)->group(binding.option.is_shared ? "Shared options" : "Options");
  }
  for (const Binding& binding : options.bindings) {
    CLI::Option* declared = parser.get_option(binding.option.name);
    for (const Option::Rule& rule : binding.option.rules) {
      CLI::Option* other = parser.get_option(rule.other);
      rule.is_needed ? declared->needs(other) : declared->excludes(other);
    }
  }
}

[[noreturn]] void refuse_extra(const Command& command, const std::string& extra) {
  if (!extra.starts_with('-')) {
    throw InputError(fmt::format(
        "unexpected argument {}; see flitcube {} --help (in a subcube, write x for a * that the "
        "shell would expand)",
        excerpt(extra), command.name));
  }
  const std::string name = extra.substr(0, extra.find('='));
  const std::string nearest = suggestion(name, names_in(options_of(command)));
  throw InputError(fmt::format(
      "{} has no option {}{}", command.name, excerpt(name),
      nearest.empty() ? fmt::format("; see flitcube {} --help", command.name) : nearest));
}

void refuse_extras(const Command& command, const CLI::App& parser) {
  for (const std::string& extra : parser.remaining()) {
    if (extra != "--") refuse_extra(command, extra);
  }
}

// CLI11 says which rule was broken, but not why there is one.
void explain_broken_rule(const Command& command, const CLI::App& parser) {
  for (const Option& option : options_of(command)) {
    const bool given = parser.count(option.name) > 0;
    if (option.is_required && !given) {
      throw InputError(fmt::format("{0} needs {1}; for example: flitcube {0} {2}", command.name,
                                   option.name, command.example));
    }
    for (const Option::Rule& rule : option.rules) {
      if (given && (parser.count(rule.other) > 0) != rule.is_needed) throw InputError(rule.message);
    }
  }
}

}  // namespace

BoundCommand parse_arguments(const Command& command, const std::vector<std::string>& arguments) {
  BoundCommand bound(command);
  CLI::App parser;
  declare_options(parser, bound.options);
  // A misspelt option comes first, as it is the likeliest cause of any other complaint.
  try {
    parser.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ArgumentMismatch& error) {
    throw InputError(fmt::format("{}; see flitcube {} --help", error.what(), command.name));
  } catch (const std::runtime_error&) {
    refuse_extras(command, parser);
    explain_broken_rule(command, parser);
    throw;
  }
  refuse_extras(command, parser);
  if (bound.options.after_parsing) bound.options.after_parsing(bound.options, *bound.shared);
  return bound;
}

std::string program_help(const std::vector<Command>& commands) {
  std::string help =
      "A cycle-accurate emulator of all-port, source-routed routers in a hypercube or\n"
      "Banyan-Hypercube fabric.\n\nUsage: flitcube COMMAND [OPTIONS]\n\n";
  for (const Command& command : commands) {
    help += fmt::format("  {0:<14} {1}\n  {2:<14}   flitcube {0} {3}\n", command.name,
                        command.summary, "", command.example);
  }
  return help +
         "\n`flitcube COMMAND --help` lists a command's options, and `flitcube help settings`\n"
         "the settings. Add `--explain` to any command line to list the keys of its result.\n";
}

std::string command_help(const Command& command) {
  BoundCommand bound(command);
  CLI::App parser(fmt::format("{}\n\nExample: flitcube {} {}\n", command.summary, command.name,
                              command.example),
                  "flitcube " + command.name);
  parser.formatter(std::make_shared<HelpAsWritten>());
  declare_options(parser, bound.options);
  return parser.help();
}

}  // namespace flitcube
