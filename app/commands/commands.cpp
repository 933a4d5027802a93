#include "app/commands/commands.h"

#include "app/experiments/plan.h"

namespace flitcube {

std::vector<Command> all_commands() {
  std::vector<Command> commands{run_command(workload_kinds())};
  for (const WorkloadKind& kind : workload_kinds()) {
    if (!kind.summary.empty()) commands.push_back(workload_command(kind));
  }
  commands.insert(commands.end(),
                  {paths_command(), verify_command(), sweep_command(), topology_command(),
                   replay_command(), fragmentation_command(), synth_command(), export_command(),
                   prove_command(), regress_command()});
  return commands;
}

}  // namespace flitcube
