#include "tb/patterns/pattern.h"

namespace flitcube {
namespace {

Pattern rotation_pattern(const PatternRequest& request, unsigned places) {
  const unsigned bits = request.address_bits();
  return fixed_pattern(request.nodes, [&](NodeId node) {
    return (node << places | node >> (bits - places)) & (request.nodes - 1);
  });
}

}  // namespace

Pattern transpose_pattern(const PatternRequest& request) {
  return rotation_pattern(request, request.address_bits() / 2);
}

Pattern shuffle_pattern(const PatternRequest& request) {
  return rotation_pattern(request, request.nodes > 1 ? 1 : 0);
}

}  // namespace flitcube
