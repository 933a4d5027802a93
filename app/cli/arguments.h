#pragma once

#include <string>
#include <vector>

#include "app/cli/command.h"

namespace flitcube {

// `arguments` follow the command's name. Throws InputError for any that it does not take.
BoundCommand parse_arguments(const Command& command, const std::vector<std::string>& arguments);

std::string program_help(const std::vector<Command>& commands);
std::string command_help(const Command& command);

}  // namespace flitcube
