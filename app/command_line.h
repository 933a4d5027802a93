#pragma once

#include <string>
#include <vector>

namespace flitcube {

struct Command;

// Does what `flitcube ARGUMENTS` asks, prints the result and returns the exit status.
int run_command_line(const std::vector<Command>& commands,
                     const std::vector<std::string>& arguments);

}  // namespace flitcube
