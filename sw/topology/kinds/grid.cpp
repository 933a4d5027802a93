#include "sw/topology/kinds/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/numbers.h"

namespace flitcube {
namespace {

// The class for `hops` steps up a ring from `start`, or down to it. No route of the lower class
// passes through coordinate 0, and none of the upper through the one opposite, so neither class
// closes the ring. Those that must take the upper class crowd round 0, so a route that is free to
// choose takes the lower class on that side of the ring.
VcClass class_on_ring(unsigned side, unsigned start, unsigned hops) {
  const unsigned end = start + hops;
  const unsigned opposite = side / 2;
  if (hops == 1) return VcClass::kAny;
  if (end > side) return VcClass::kUpper;
  if (start < opposite && opposite < end) return VcClass::kLower;
  const unsigned twice_from_zero = std::min(start + end, 2 * side - start - end);
  const bool is_near_zero =
      2 * twice_from_zero == side ? start < opposite : 2 * twice_from_zero < side;
  return is_near_zero ? VcClass::kLower : VcClass::kUpper;
}

// Field by field: GCC copies a whole Hop through the stack, which stalls the load.
void append_equal_hops(unsigned count, Port port, VcClass vc_class, Route& route) {
  const auto set = [&](Hop& hop) {
    hop.port = port;
    hop.vc_class = vc_class;
  };
  if (constexpr unsigned kBatch = 64; count >= kBatch) {
    std::array<Hop, kBatch> batch;
    std::ranges::for_each(batch, set);
    for (; count >= kBatch; count -= kBatch) route.insert(route.end(), batch.begin(), batch.end());
  }
  for (; count > 0; --count) set(route.emplace_back());
}

std::unique_ptr<Topology> make_grid(std::string_view arguments, Grid::Kind kind) {
  const std::vector<unsigned> sides = numbers_in(lower_case(arguments), 'x');
  if (sides.empty()) return nullptr;
  return std::make_unique<Grid>(sides, kind);
}

}  // namespace

Grid::Grid(const std::vector<unsigned>& sides, Kind kind)
    : name_(kind == Kind::kMesh ? "mesh" : "torus"), kind_(kind) {
  if (sides.empty() || sides.size() > kMaxPorts / 2) {
    throw InputError(fmt::format("a {} has 1 to {} dimensions", name_, kMaxPorts / 2));
  }
  for (std::size_t index = 0; index < sides.size(); ++index) {
    name_ += fmt::format("{}{}", index == 0 ? ':' : 'x', sides[index]);
  }
  for (const unsigned side : sides) {
    if (side == 0) throw InputError(name_ + " has no nodes: each side must be 1 or more");
    if (nodes_ > kMaxNodes / side) {
      throw InputError(fmt::format("the {} is past the limit of {} nodes", name_, kMaxNodes));
    }
    axes_.push_back({side, nodes_, kind != Kind::kMesh && side > 2});
    nodes_ *= side;
  }
}

// On a ring of three no route takes two hops.
bool Grid::routes_take_classes() const {
  return kind_ == Kind::kTorusWithClasses &&
         std::ranges::any_of(axes_, [](const Axis& axis) { return axis.side > 3; });
}

std::vector<unsigned> Grid::sides() const {
  std::vector<unsigned> sides(axes_.size());
  std::ranges::transform(axes_, sides.begin(), &Axis::side);
  return sides;
}

std::optional<Channel> Grid::reverse(Channel channel) const {
  if (channel.port >= port_count()) return std::nullopt;
  const Axis& axis = axes_[channel.port / 2];
  const unsigned here = axis.coordinate(channel.node);
  const bool rises = channel.port % 2 == 0;
  if (!axis.is_ring && here == (rises ? axis.side - 1 : 0)) return std::nullopt;
  const unsigned there = (here + (rises ? 1 : axis.side - 1)) % axis.side;
  return Channel{channel.node + (there - here) * axis.stride, static_cast<Port>(channel.port ^ 1)};
}

bool Grid::wraps(const Axis& axis, NodeId source, NodeId target) const {
  const unsigned from = axis.coordinate(source);
  const unsigned to = axis.coordinate(target);
  if (kind_ == Kind::kTorus && from != 0 && to != 0) return false;
  const unsigned direct = from < to ? to - from : from - to;
  if (2 * direct != axis.side) return 2 * direct > axis.side;
  // Halfway round, the other coordinates decide, which loads both directions alike.
  unsigned sum = to;
  for (const Axis& any : axes_) sum += any.coordinate(source) + any.coordinate(target);
  return (sum % 2 == 0) == (to < from);
}

void Grid::append_route(NodeId source, NodeId target, Route& route) const {
  NodeId sources = source;
  NodeId targets = target;
  for (unsigned dimension = 0; sources != targets; ++dimension) {
    const Axis& axis = axes_[dimension];
    const unsigned from = sources % axis.side;
    const unsigned to = targets % axis.side;
    sources /= axis.side;
    targets /= axis.side;
    const unsigned direct = from < to ? to - from : from - to;
    const bool around = axis.is_ring && wraps(axis, source, target);
    const unsigned hops = around ? axis.side - direct : direct;
    const bool rises = (from < to) != around;
    const auto port = static_cast<Port>(2 * dimension + (rises ? 0 : 1));
    const VcClass vc_class = kind_ == Kind::kTorusWithClasses
                                 ? class_on_ring(axis.side, rises ? from : to, hops)
                                 : VcClass::kAny;
    append_equal_hops(hops, port, vc_class, route);
  }
}

std::unique_ptr<Topology> make_mesh(std::string_view arguments, unsigned /*vcs*/) {
  return make_grid(arguments, Grid::Kind::kMesh);
}

std::unique_ptr<Topology> make_torus(std::string_view arguments, unsigned vcs) {
  return make_grid(arguments, vcs > 1 ? Grid::Kind::kTorusWithClasses : Grid::Kind::kTorus);
}

}  // namespace flitcube
