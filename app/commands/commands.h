#pragma once

#include <vector>

#include "app/cli/command.h"

namespace flitcube {

Command paths_command();
Command verify_command();
Command sweep_command();
Command topology_command();
Command replay_command();
Command fragmentation_command();
Command synth_command();
Command export_command();
Command prove_command();
Command regress_command();

// In the order of --help.
std::vector<Command> all_commands();

}  // namespace flitcube
