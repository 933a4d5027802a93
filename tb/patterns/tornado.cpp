#include "tb/patterns/pattern.h"

namespace flitcube {

Pattern tornado_pattern(const PatternRequest& request) {
  std::vector<unsigned> sides = request.topology.sides();
  // The nodes of any other network count as one ring.
  if (sides.empty()) sides = {request.nodes};
  return fixed_pattern(request.nodes, [&](NodeId node) {
    NodeId target = 0;
    NodeId stride = 1;
    for (const unsigned side : sides) {
      target += (node / stride + (side - 1) / 2) % side * stride;
      stride *= side;
    }
    return target;
  });
}

}  // namespace flitcube
