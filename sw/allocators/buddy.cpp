#include "sw/allocators/policies.h"

namespace flitcube {
namespace {

// The lowest idle aligned block.
class Buddy final : public Allocator {
 public:
  explicit Buddy(const Geometry& geometry) : Allocator(geometry) {}

 private:
  std::optional<Partition> choose(std::span<const Shape> shapes) override {
    const std::optional<Subcube> block = free_nodes().lowest_block(shapes.front().dimension);
    if (!block) return std::nullopt;
    return Partition{*block};
  }
};

}  // namespace

std::unique_ptr<Allocator> make_buddy(const Geometry& geometry) {
  return std::make_unique<Buddy>(geometry);
}

}  // namespace flitcube
