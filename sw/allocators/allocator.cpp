#include "sw/allocators/allocator.h"

#include <algorithm>

namespace flitcube {

Allocator::Allocator(const Geometry& geometry, Shapes granted)
    : geometry_(geometry.is_hypercube() ? Geometry{1, geometry.address_bits(), 1} : geometry),
      free_(geometry_),
      shapes_(shapes_of(geometry_)) {
  std::ranges::stable_sort(shapes_, {}, &Shape::size);
  if (granted == Shapes::kFewestLevels) {
    const auto same_size = [](Shape one, Shape other) { return one.size() == other.size(); };
    shapes_.erase(std::unique(shapes_.begin(), shapes_.end(), same_size), shapes_.end());
  }
}

std::span<const Shape> Allocator::shapes_for(NodeId nodes) const {
  const auto first = std::ranges::lower_bound(shapes_, nodes, {}, &Shape::size);
  if (first == shapes_.end()) return {};
  return {first, std::ranges::upper_bound(shapes_, first->size(), {}, &Shape::size)};
}

std::optional<Partition> Allocator::allocate(NodeId nodes) {
  const std::span<const Shape> shapes = shapes_for(nodes);
  if (shapes.empty() || shapes.front().size() > free_.count()) return std::nullopt;
  const std::optional<Partition> partition = choose(shapes);
  if (partition) free_.take(*partition);
  return partition;
}

void Allocator::release(const Partition& partition) {
  free_.give_back(partition);
  on_release(partition);
}

void Allocator::adopt(std::span<const Partition> held) {
  free_ = FreeNodes(geometry_);
  for (const Partition& partition : held) free_.take(partition);
  on_adopt();
}

}  // namespace flitcube
