#include "sw/firmware/cube_paths.h"

#include <bit>
#include <initializer_list>

namespace flitcube {
namespace {

bool includes(Dimensions set, Port dimension) { return (set >> dimension & 1) != 0; }

Path rising(Dimensions set) {
  Path path;
  for (Port dimension = 0; set != 0; set >>= 1, ++dimension) {
    if (includes(set, 0)) path.push_back(dimension);
  }
  return path;
}

// The dimensions that are flipped, highest priority first. An opposite or opening dimension has its
// own number as its priority, and a closing one its partner's.
Path by_priority(const CubeMove& move, Dimensions flips) {
  const Dimensions opening = move.opening();
  const Dimensions ranked = move.opposite() | opening;
  Path order;
  for (Port priority = std::bit_width(ranked); priority-- > 0;) {
    if (includes(flips & ranked, priority)) order.push_back(priority);
    if (includes(opening, priority) && includes(flips, move.partner(priority))) {
      order.push_back(move.partner(priority));
    }
  }
  return order;
}

Path flips_by_priority(const CubeMove& move, NodeId node) {
  return by_priority(move, node ^ move.target_of(node));
}

// Each kind of path is built in its place, as a node's core spends most of a small move here.
void add_definite(const CubeMove& move, const Path& order, Paths& paths) {
  for (const Port* start = order.begin(); start != order.end(); ++start) {
    if (includes(move.closing(), *start)) continue;
    Path& path = paths.add();
    path.append(start, order.end());
    path.append(order.begin(), start);
  }
}

void add_extended(const CubeMove& move, const Path& order, Paths& paths) {
  for (const Port* closed = order.begin(); closed != order.end(); ++closed) {
    if (!includes(move.closing(), *closed)) continue;
    Path& path = paths.add();
    path.push_back(move.partner(*closed));
    path.append(order.begin(), closed);
    path.append(closed + 1, order.end());
    path.push_back(*closed);
    path.push_back(path[0]);
  }
}

void add_copies_outside(const CubeMove& move, const Path& inside, Paths& paths) {
  for (const Port outside : rising(move.outside())) {
    Path& path = paths.add();
    path.push_back(outside);
    path.append(inside.begin(), inside.end());
    path.push_back(outside);
  }
}

void add_half_overlap(const CubeMove& move, Dimensions flips, Paths& paths) {
  const Path upward = rising(flips);
  Path& downward = paths.add();
  downward.push_back(upward[1]);
  downward.push_back(upward[0]);
  paths.push_back(upward);
  add_copies_outside(move, downward, paths);
}

// Section 2.3: Chen and Lai's path crosses the closing dimensions last.
void add_regular(const CubeMove& move, const Path& order, Paths& paths) {
  Path& path = paths.add();
  for (const bool is_late : {false, true}) {
    for (const Port flip : order) {
      if (includes(move.closing(), flip) == is_late) path.push_back(flip);
    }
  }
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

}  // namespace

Paths definite_paths(const CubeMove& move, NodeId node) {
  Paths paths;
  add_definite(move, flips_by_priority(move, node), paths);
  return paths;
}

Paths extended_paths(const CubeMove& move, NodeId node) {
  Paths paths;
  add_extended(move, flips_by_priority(move, node), paths);
  return paths;
}

Paths outside_paths(const CubeMove& move, NodeId node) {
  Paths paths;
  add_copies_outside(move, migration_paths(move, node, Strategy::kMultipath)[0], paths);
  return paths;
}

Paths half_overlap_paths(const CubeMove& move, NodeId node) {
  Paths paths;
  add_half_overlap(move, node ^ move.target_of(node), paths);
  return paths;
}

Paths migration_paths(const CubeMove& move, NodeId node, Strategy strategy) {
  const Dimensions flips = node ^ move.target_of(node);
  Paths paths;
  if (flips == 0) return paths;
  if (strategy == Strategy::kEcube) {
    paths.push_back(rising(flips));
  } else if (strategy == Strategy::kMultipath && move.half_overlaps()) {
    add_half_overlap(move, flips, paths);
  } else if (const Path order = by_priority(move, flips); strategy == Strategy::kSingle) {
    add_regular(move, order, paths);
  } else if (strategy == Strategy::kStepwise) {
    paths.push_back(order);
  } else {
    add_definite(move, order, paths);
    add_extended(move, order, paths);
    add_copies_outside(move, paths[0], paths);
  }
  return paths;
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
