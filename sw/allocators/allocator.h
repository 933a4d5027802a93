#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sw/allocators/free_nodes.h"
#include "sw/compaction/free_space.h"

namespace flitcube {

// Hands out the partitions of one machine. A policy says only where a job goes.
class Allocator {
 public:
  virtual ~Allocator() = default;

  NodeId idle_nodes() const { return free_.count(); }

  // What a request may be granted: shapes of the least size that holds it. None if it is larger
  // than the machine.
  std::span<const Shape> shapes_for(NodeId nodes) const;

  // Nothing if the policy sees no place.
  std::optional<Partition> allocate(NodeId nodes);
  // `partition` was allocated or adopted.
  void release(const Partition& partition);
  // Starts over with exactly these partitions held, as after a compaction. They must be valid and
  // disjoint, but need not be ones that the policy would grant.
  void adopt(std::span<const Partition> held);

 protected:
  enum class Shapes : bool { kFewestLevels, kAnyOfTheSize };

  explicit Allocator(const Geometry& geometry, Shapes granted = Shapes::kFewestLevels);

  // A hypercube's digits are its bits, however the network was named.
  const Geometry& geometry() const { return geometry_; }
  const FreeNodes& free_nodes() const { return free_; }

 private:
  // An idle partition of one of `shapes`, which the caller will take.
  virtual std::optional<Partition> choose(std::span<const Shape> shapes) = 0;
  // For policies with records of their own; free_nodes() is up to date.
  virtual void on_release(const Partition& /*partition*/) {}
  virtual void on_adopt() {}

  Geometry geometry_;
  FreeNodes free_;
  // Smallest first, then fewest levels.
  std::vector<Shape> shapes_;
};

}  // namespace flitcube
