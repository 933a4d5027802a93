#include "tb/patterns/pattern.h"

namespace flitcube {

Pattern uniform_pattern(const PatternRequest& request) {
  return [nodes = request.nodes](NodeId, Random& random) {
    return static_cast<NodeId>(random.below(nodes));
  };
}

}  // namespace flitcube
