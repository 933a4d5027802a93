#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tb/experiment/experiment.h"

// Each edits an experiment, and some run it again.
namespace flitcube {

// Without its waveform and trace.
Experiment unwatched(Experiment experiment);
// For a run to compare with: that, on the quickest engine that has its routers.
Experiment as_reference(Experiment experiment);

// Takes the finite workloads out. The endless ones last as long as they did in `together`, the
// results of the whole experiment.
Experiment without_finite(Experiment experiment, const Results& together);
// Takes the other workloads out, but for the jobs that this one moves.
Experiment alone(Experiment experiment, std::string_view name, const Results& together);
// Gives each workload of `together` the group `alone`.
void add_alone(const Experiment& experiment, Results& together,
               const Context& context = kNoContext);
// For each workload, the results of all the others without it. Endless ones last at least as long
// as they did in `together`. There are none for a move that a later one builds on.
std::vector<std::optional<Results>> run_without_each(const Experiment& experiment,
                                                     const Results& together,
                                                     const Context& context = kNoContext);

// Varies the rate of an endless workload: doubles it until the network saturates, then bisects to
// within 2%. A run that is too short to tell is made again, longer, and one whose rate is clearly
// too high is cut short. Returns the results at the highest rate that was surely stable, or of the
// first run that failed a check, with `saturation` and `curve` among the workload's, and leaves
// `experiment` as it was in that run. Throws InputError if any workload is finite.
Results find_saturation(Experiment& experiment, std::string_view name,
                        const Context& context = kNoContext);

// Runs to the end of an endless workload's window, and sets `diagnosis` in that one's `results`.
void add_diagnosis(const Experiment& experiment, std::string_view name, const Context& context,
                   Results& results);

// A diagnosis follows each packet's route, so there is none beside adaptive or multicast traffic.
bool has_known_ways(const Experiment& experiment);

}  // namespace flitcube
