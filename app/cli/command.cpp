#include "app/cli/command.h"

#include "sw/base/named.h"

namespace flitcube {

BoundCommand::BoundCommand(const Command& command) : run(command.declare(options)) {
  const std::size_t own = options.bindings.size();
  shared->declare(options, command.abilities);
  for (std::size_t index = own; index < options.bindings.size(); ++index) {
    options.bindings[index].option.is_shared = true;
  }
}

bool is_workload_key(const std::string& key, const std::vector<std::string>& kinds) {
  return std::ranges::any_of(kinds,
                             [&](const std::string& kind) { return key.starts_with(kind + "."); });
}

std::vector<Option> options_of(const Command& command) {
  const BoundCommand bound(command);
  std::vector<Option> options;
  options.reserve(bound.options.bindings.size());
  for (const Binding& binding : bound.options.bindings) options.push_back(binding.option);
  return options;
}

const Command& find_command(const std::vector<Command>& commands, const std::string& name) {
  return row_named(commands, name, "the command");
}

}  // namespace flitcube
