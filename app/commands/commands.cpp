#include "app/commands/commands.h"

namespace flitcube {

std::vector<Command> all_commands() {
  return {
      paths_command(),      migrate_command(), verify_command(),        compact_command(),
      collective_command(), send_command(),    traffic_command(),       sweep_command(),
      topology_command(),   replay_command(),  fragmentation_command(), synth_command(),
      export_command(),     prove_command(),   regress_command(),
  };
}

}  // namespace flitcube
