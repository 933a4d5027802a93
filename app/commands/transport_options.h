#pragma once

#include "app/cli/invocation.h"
#include "app/cli/options.h"
#include "app/cli/outcome.h"
#include "tb/migration/migration.h"

// `--pace` and `--reliable`, for the commands that move jobs.
namespace flitcube {

void add_transport_options(Options& options, Transport& transport);

// Once the topology is known. A link that dies makes the move reliable.
Transport transport_for(Transport asked, const Invocation& invocation);
// For a move that starts in `cycle` of its fabric: the user counts a link's death from there.
FabricOptions options_for_move_at(Cycle cycle, const Invocation& invocation);

// Adds `pace`, `reliable` and `bytes_resent`.
void add_transport(Outcome& outcome, const Transport& transport, std::uint64_t bytes_resent,
                   std::uint64_t detours);
// Adds `reliable_cost`, from the cycles of the same move on a healthy, empty network: with
// `--reliable` and without. Returns a line of text.
std::string add_reliable_cost(Outcome& outcome, Cycle reliable, Cycle plain);

}  // namespace flitcube
