#include "tb/patterns/pattern.h"

namespace flitcube {

Pattern bitrev_pattern(const PatternRequest& request) {
  return fixed_pattern(request.nodes, [bits = request.address_bits()](NodeId node) {
    NodeId reversed = 0;
    for (unsigned bit = 0; bit < bits; ++bit) reversed = reversed << 1 | (node >> bit & 1);
    return reversed;
  });
}

}  // namespace flitcube
