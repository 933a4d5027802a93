#include "tb/patterns/pattern.h"

namespace flitcube {

Pattern bitcomp_pattern(const PatternRequest& request) {
  return fixed_pattern(request.nodes, [&](NodeId node) { return request.nodes - 1 - node; });
}

}  // namespace flitcube
