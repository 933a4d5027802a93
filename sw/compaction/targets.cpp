#include "sw/compaction/targets.h"

#include "sw/compaction/eviction.h"
#include "sw/compaction/packing.h"

namespace flitcube {
namespace {

std::vector<Shape> shapes_of_size(const Geometry& geometry, NodeId size) {
  std::vector<Shape> shapes = shapes_of(geometry);
  std::erase_if(shapes, [&](Shape shape) { return shape.size() != size; });
  return shapes;
}

std::optional<Room> largest_room(const Geometry& geometry, const Layout& layout) {
  NodeId tried = 0;
  for (const Shape shape : shapes_of(geometry)) {
    if (shape.size() == tried) continue;
    tried = shape.size();
    if (auto room = make_room(geometry, layout, shapes_of_size(geometry, tried))) return room;
  }
  return std::nullopt;
}

// A free subcube of `dimension`, aligned or not.
std::optional<Partition> free_subcube(const Geometry& cube, const Layout& layout,
                                      unsigned dimension) {
  const std::optional<Partition> free = largest_free_partition(cube, layout);
  if (!free || free->block.dimension() < dimension) return std::nullopt;
  const Dimensions stars = Subcube(0, free->block.stars()).node((NodeId{1} << dimension) - 1);
  return Partition{Subcube(free->block.base(), stars)};
}

}  // namespace

Targets packed_targets(const Geometry& geometry, const Layout& layout) {
  if (geometry.is_hypercube()) return repack(geometry, layout).value();
  const std::optional<Room> room = largest_room(geometry, layout);
  if (!room) return places_of(layout);
  return repack_around(geometry, layout, shape_of(room->freed)).value_or(*room).targets;
}

Targets frugal_targets(const Geometry& geometry, const Layout& layout) {
  const std::optional<Room> room = largest_room(geometry, layout);
  return room ? room->targets : places_of(layout);
}

std::optional<Room> make_room(const Geometry& geometry, const Layout& layout,
                              const std::vector<Shape>& shapes, Subcubes subcubes) {
  const NodeId idle = idle_nodes(geometry, layout);
  std::vector<Shape> possible = shapes;
  std::erase_if(possible, [&](Shape shape) {
    return shape.size() > idle || base_levels(geometry, shape) == 0;
  });
  if (possible.empty()) return std::nullopt;

  if (subcubes == Subcubes::kAny && geometry.is_hypercube()) {
    for (const Shape shape : possible) {
      if (const auto free = free_subcube(geometry, layout, shape.dimension)) {
        return Room{*free, places_of(layout)};
      }
    }
  }
  if (auto room = evict_for(geometry, layout, possible, subcubes)) return room;
  for (const Shape shape : possible) {
    if (auto room = repack_around(geometry, layout, shape)) return room;
  }
  return std::nullopt;
}

std::optional<Room> make_room(const Geometry& geometry, const Layout& layout, NodeId nodes,
                              Subcubes subcubes) {
  NodeId size = 0;
  for (const Shape shape : shapes_of(geometry)) {
    if (shape.size() >= nodes) size = shape.size();
  }
  return make_room(geometry, layout, shapes_of_size(geometry, size), subcubes);
}

Targets places_of(const Layout& layout) {
  Targets places;
  places.reserve(layout.size());
  for (const Job& job : layout) places.push_back(job.partition);
  return places;
}

Layout moved_to(Layout layout, const Targets& targets) {
  for (std::size_t job = 0; job < layout.size(); ++job) layout[job].partition = targets[job];
  return layout;
}

}  // namespace flitcube
