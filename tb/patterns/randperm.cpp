#include <numeric>

#include "tb/patterns/pattern.h"

namespace flitcube {

Pattern randperm_pattern(const PatternRequest& request) {
  std::vector<NodeId> targets(request.nodes);
  std::iota(targets.begin(), targets.end(), 0);
  Random(request.seed).shuffle(targets);
  return fixed_pattern(request.nodes, [&](NodeId node) { return targets[node]; });
}

}  // namespace flitcube
