#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tb/experiment/experiment.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// A job that runs while others are moved, or is moved itself.
struct Neighbour {
  std::string name;
  Place place;
  // Nothing for one that is silent. Unless some nodes are `absent`, it keeps to the job's nodes.
  std::optional<TrafficSpec> traffic;
};

// For an experiment whose one workload is a move: adds the neighbours' traffic, starts the move
// once that has warmed the network up, and has `simulate` run it. The move's results gain
// `background`, from one run without the traffic and one without the move, which makes the same
// packets. The harm is given as sums, since a mean flatters a slow move, which spreads the same
// harm over more packets.
Results run_among(Experiment experiment, const std::vector<Neighbour>& neighbours,
                  const std::function<Results(const Experiment&)>& simulate,
                  const Context& context);

}  // namespace flitcube
