#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/command.h"

namespace flitcube {

// The command's own options, then those that it shares with others.
std::vector<Option> options_of(const Command& command);

// Throws InputError, with the nearest name, if there is no such command.
const Command& find_command(const std::vector<Command>& commands, const std::string& name);

// `arguments` follow the command's name. Throws InputError for any that it does not take.
Invocation parse_arguments(const Command& command, const std::vector<std::string>& arguments);

std::string program_help(const std::vector<Command>& commands);
std::string command_help(const Command& command);

}  // namespace flitcube
