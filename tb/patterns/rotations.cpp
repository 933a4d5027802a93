#include <algorithm>
#include <functional>
#include <numeric>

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
  // The halves of a grid's coordinates can be swapped whatever its sides, if they match.
  const std::vector<unsigned> sides = request.topology.sides();
  const auto middle = sides.begin() + std::ssize(sides) / 2;
  if (sides.empty() || !std::equal(sides.begin(), middle, middle, sides.end())) {
    return rotation_pattern(request, request.address_bits() / 2);
  }
  const NodeId half = std::accumulate(sides.begin(), middle, 1U, std::multiplies());
  return fixed_pattern(request.nodes,
                       [&](NodeId node) { return node % half * half + node / half; });
}

Pattern shuffle_pattern(const PatternRequest& request) {
  return rotation_pattern(request, request.nodes > 1 ? 1 : 0);
}

}  // namespace flitcube
