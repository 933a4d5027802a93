#include "tb/patterns/pattern.h"

namespace flitcube {

Pattern uniform_pattern(const PatternRequest& request) {
  const auto draw = [nodes = request.nodes](NodeId, Random& random) {
    return static_cast<NodeId>(random.below(nodes));
  };
  return {draw, 1};
}

}  // namespace flitcube
