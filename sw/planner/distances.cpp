#include "sw/planner/distances.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/input_error.h"
#include "sw/firmware/hal.h"

namespace flitcube {

Distances::Distances(const std::vector<Edge>& pairs, NodeId nodes,
                     const std::function<std::vector<unsigned>(NodeId)>& measure)
    : by_target_(nodes) {
  // As large as the route table of the largest graph.
  const std::size_t most_pairs = std::size_t{kMaxGraphNodes} * kMaxGraphNodes / nodes;
  if (pairs.size() > most_pairs) {
    throw InputError(fmt::format(
        "{} nodes would move; on a network of {}, a move between lists of nodes takes up to {}",
        pairs.size(), nodes, most_pairs));
  }
  for (const auto& [from, to] : pairs) {
    const std::vector<unsigned> distances = measure(to);
    if (distances[from] > kMaxFirmwareHops) {
      throw InputError(fmt::format("node {} is {} hops from its target, {}; the firmware takes {}",
                                   from, distances[from], to, kMaxFirmwareHops));
    }
    longest_ = std::max(longest_, distances[from]);
    by_target_[to].assign(distances.begin(), distances.end());
  }
}

}  // namespace flitcube
