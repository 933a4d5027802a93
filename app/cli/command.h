#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/cli/options.h"
#include "app/cli/shared_options.h"

namespace flitcube {

class Invocation;
struct Outcome;

using Action = std::function<Outcome(Invocation&)>;

struct Command {
  std::string name;
  std::string summary;
  // The arguments of one run, for --help.
  std::string example;
  // Declares the command's own options. The action runs it with the values that they then get.
  std::function<Action(Options&)> declare;
  Abilities abilities;
  // Such a command cannot itself be run by one.
  bool runs_others = false;
  // For these, it takes `--set KIND.NAME.KEY=VALUE`.
  std::vector<std::string> workload_kinds;
};

bool is_workload_key(const std::string& key, const std::vector<std::string>& kinds);

// For Command::declare. `Own` has a member for each option, and a declare() that binds them.
template <typename Own, Outcome (*run)(const Own&, Invocation&)>
Action with_options(Options& options) {
  const auto own = std::make_shared<Own>();
  own->declare(options);
  return [own](Invocation& invocation) { return run(*own, invocation); };
}

// A command with members for all its options.
struct BoundCommand {
  explicit BoundCommand(const Command& command);

  // The command's own, then the shared ones.
  Options options;
  std::unique_ptr<SharedOptions> shared = std::make_unique<SharedOptions>();
  Action run;
};

std::vector<Option> options_of(const Command& command);

// Throws InputError, with the nearest name, if there is no such command.
const Command& find_command(const std::vector<Command>& commands, const std::string& name);

}  // namespace flitcube
