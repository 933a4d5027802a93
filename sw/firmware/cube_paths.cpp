#include "sw/firmware/cube_paths.h"

#include <bit>

namespace flitcube {
namespace {

bool includes(Dimensions set, Port dimension) { return (set >> dimension & 1) != 0; }

Path rising(Dimensions set) {
  Path path;
  for (; set != 0; set &= set - 1) path.push_back(static_cast<Port>(std::countr_zero(set)));
  return path;
}

template <typename List>
List joined(List first, const List& second) {
  for (const auto& item : second) first.push_back(item);
  return first;
}

// The dimensions that `node` flips, highest priority first. An opposite or opening dimension has
// its own number as its priority, and a closing one its partner's.
Path flips_by_priority(const CubeMove& move, NodeId node) {
  const Dimensions flips = node ^ move.target_of(node);
  Path order;
  for (Port priority = kMaxDimensions; priority-- > 0;) {
    if (includes(move.closing(), priority)) continue;
    if (includes(flips, priority)) order.push_back(priority);
    if (includes(move.opening(), priority) && includes(flips, move.partner(priority))) {
      order.push_back(move.partner(priority));
    }
  }
  return order;
}

Path out_and_back(Port dimension, const Path& between) {
  const Path step = rising(Dimensions{1} << dimension);
  return joined(joined(step, between), step);
}

Paths copies_outside(const CubeMove& move, const Path& inside) {
  Paths paths;
  for (const Port outside : rising(move.outside())) paths.push_back(out_and_back(outside, inside));
  return paths;
}

// Section 2.3: Chen and Lai's path crosses the closing dimensions last.
Path regular_path(const CubeMove& move, NodeId node) {
  const Path order = flips_by_priority(move, node);
  Path early;
  Path late;
  for (const Port flip : order) (includes(move.closing(), flip) ? late : early).push_back(flip);
  return joined(early, late);
}

// Where an image that is at `node` after `steps` hops by priority must have started.
NodeId retrace(const CubeMove& move, NodeId node, unsigned steps) {
  if (move.half_overlaps()) {
    return node ^ (steps > 0 ? move.opening() : 0) ^ (steps > 1 ? move.closing() : 0);
  }
  for (Port priority = kMaxDimensions; priority-- > 0 && steps > 0;) {
    if (!includes(move.opposite() | move.opening(), priority)) continue;
    const bool closed =
        includes(move.opening(), priority) && !includes(node ^ move.from().base(), priority);
    node ^= Dimensions{1} << (closed ? move.partner(priority) : priority);
    --steps;
  }
  return node;
}

Paths only(const Path& path) {
  Paths paths;
  paths.push_back(path);
  return paths;
}

}  // namespace

Paths definite_paths(const CubeMove& move, NodeId node) {
  const Path order = flips_by_priority(move, node);
  Paths paths;
  for (std::size_t start = 0; start < order.size(); ++start) {
    if (includes(move.closing(), order[start])) continue;
    Path path;
    for (std::size_t step = 0; step < order.size(); ++step) {
      path.push_back(order[(start + step) % order.size()]);
    }
    paths.push_back(path);
  }
  return paths;
}

Paths extended_paths(const CubeMove& move, NodeId node) {
  const Path order = flips_by_priority(move, node);
  Paths paths;
  for (const Port closed : order) {
    if (!includes(move.closing(), closed)) continue;
    Path between;
    for (const Port flip : order) {
      if (flip != closed) between.push_back(flip);
    }
    between.push_back(closed);
    paths.push_back(out_and_back(move.partner(closed), between));
  }
  return paths;
}

Paths outside_paths(const CubeMove& move, NodeId node) {
  const Paths definite = definite_paths(move, node);
  return copies_outside(move, definite.empty() ? extended_paths(move, node)[0] : definite[0]);
}

Paths half_overlap_paths(const CubeMove& move, NodeId node) {
  const Path upward = rising(node ^ move.target_of(node));
  Path downward;
  downward.push_back(upward[1]);
  downward.push_back(upward[0]);
  return joined(joined(only(downward), only(upward)), copies_outside(move, downward));
}

Paths migration_paths(const CubeMove& move, NodeId node, Strategy strategy) {
  const Dimensions flips = node ^ move.target_of(node);
  if (flips == 0) return {};
  if (strategy == Strategy::kSingle) return only(regular_path(move, node));
  if (strategy == Strategy::kEcube) return only(rising(flips));
  if (strategy == Strategy::kStepwise) return only(flips_by_priority(move, node));
  if (move.half_overlaps()) return half_overlap_paths(move, node);
  return joined(joined(definite_paths(move, node), extended_paths(move, node)),
                outside_paths(move, node));
}

Path stepwise_path_through(const CubeMove& move, NodeId node, unsigned steps) {
  const NodeId origin = retrace(move, node, steps);
  if (!move.from().contains(origin)) return {};
  const Path path = flips_by_priority(move, origin);
  if (steps > path.size()) return {};
  NodeId reached = origin;
  for (unsigned step = 0; step < steps; ++step) reached ^= Dimensions{1} << path[step];
  return reached == node ? path : Path{};
}

}  // namespace flitcube
