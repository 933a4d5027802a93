#include "sw/topology/grid.h"

#include <fmt/core.h>

#include "sw/base/input_error.h"

namespace flitcube {

Grid::Grid(unsigned side, unsigned dimensions, Kind kind)
    : side_(side), dimensions_(dimensions), kind_(kind) {
  if (side < 2 || dimensions == 0) throw InputError("a mesh or torus needs k >= 2 and n >= 1");
  while (strides_.size() <= dimensions) {
    if (strides_.back() > kMaxNodes / side) {
      throw InputError(fmt::format("the {} is past the limit of {} nodes", name(), kMaxNodes));
    }
    strides_.push_back(strides_.back() * side);
  }
}

std::string Grid::name() const {
  return fmt::format("{}-ary {}-{}", side_, dimensions_, kind_ == Kind::kMesh ? "mesh" : "torus");
}

std::optional<Channel> Grid::reverse(Channel channel) const {
  if (channel.port >= port_count()) return std::nullopt;
  const NodeId stride = strides_[channel.port / 2];
  const unsigned here = channel.node / stride % side_;
  const bool rises = channel.port % 2 == 0;
  if (kind_ == Kind::kMesh && here == (rises ? side_ - 1 : 0)) return std::nullopt;
  const unsigned there = (here + (rises ? 1 : side_ - 1)) % side_;
  return Channel{channel.node + (there - here) * stride, static_cast<Port>(channel.port ^ 1)};
}

bool Grid::wraps(unsigned from, unsigned to) const {
  if (kind_ == Kind::kMesh || (kind_ == Kind::kTorus && from != 0 && to != 0)) return false;
  const unsigned direct = from < to ? to - from : from - to;
  // Halfway round, even sources rise and odd ones fall, which loads both directions alike.
  if (2 * direct == side_) return (from % 2 == 0) == (to < from);
  return 2 * direct > side_;
}

void Grid::append_route(NodeId source, NodeId target, Route& route) const {
  for (unsigned port = 0; source != target; port += 2, source /= side_, target /= side_) {
    const unsigned from = source % side_;
    const unsigned to = target % side_;
    const unsigned direct = from < to ? to - from : from - to;
    const bool around = wraps(from, to);
    Hop hop{static_cast<Port>(port + ((from < to) == around ? 1 : 0))};
    if (kind_ == Kind::kTorusWithClasses) hop.vc_class = around ? VcClass::kUpper : VcClass::kLower;
    for (unsigned left = around ? side_ - direct : direct; left > 0; --left) route.push_back(hop);
  }
}

}  // namespace flitcube
