#include <bit>

#include "sw/allocators/policies.h"

namespace flitcube {
namespace {

// Any idle subcube: the one with the lowest stars, then the lowest address. It adds one star at a
// time, keeping the bases of all the idle subcubes with the stars so far.
class Complete final : public Allocator {
 public:
  explicit Complete(const Geometry& geometry)
      : Allocator(geometry), scratch_(geometry.address_bits(), free_nodes().words()) {}

 private:
  using Bases = std::vector<FreeNodes::Word>;

  std::optional<Partition> choose(std::span<const Shape> shapes) override {
    const unsigned dimension = shapes.front().dimension;
    std::optional<Subcube> found = free_nodes().lowest_block(dimension);
    if (!found) found = widen(free_nodes().words(), 0, geometry().node_count() - 1, dimension);
    if (!found) return std::nullopt;
    return Partition{*found};
  }

  // Adds `missing` of the `candidates` to `stars`.
  std::optional<Subcube> widen(const Bases& bases, Dimensions stars, Dimensions candidates,
                               unsigned missing) {
    if (missing == 0) return Subcube(lowest(bases), stars);
    Bases& wider = scratch_[missing - 1];
    for (Dimensions left = candidates; left != 0; left &= left - 1) {
      const NodeId pairs = pair_up(bases, std::countr_zero(left), wider);
      if (pairs < NodeId{1} << (missing - 1)) candidates &= ~(left & -left);
    }
    while (static_cast<unsigned>(std::popcount(candidates)) >= missing) {
      const Dimensions star = candidates & -candidates;
      candidates &= ~star;
      pair_up(bases, std::countr_zero(star), wider);
      if (const auto found = widen(wider, stars | star, candidates, missing - 1)) return found;
    }
    return std::nullopt;
  }

  // Keeps the lower of each two bases that are neighbours across `dimension`, and counts them.
  static NodeId pair_up(const Bases& bases, unsigned dimension, Bases& pairs) {
    const std::size_t stride = std::size_t{1} << dimension >> FreeNodes::kWordDimensions;
    NodeId count = 0;
    for (std::size_t index = 0; index < bases.size(); ++index) {
      if (stride == 0) {
        pairs[index] = FreeNodes::paired(bases[index], dimension);
      } else {
        pairs[index] = (index & stride) == 0 ? bases[index] & bases[index + stride] : 0;
      }
      if (pairs[index] != 0) count += std::popcount(pairs[index]);
    }
    return count;
  }

  static NodeId lowest(const Bases& bases) {
    NodeId index = 0;
    while (bases[index] == 0) ++index;
    return (index << FreeNodes::kWordDimensions) + std::countr_zero(bases[index]);
  }

  // One for each depth of the search.
  std::vector<Bases> scratch_;
};

}  // namespace

std::unique_ptr<Allocator> make_complete(const Geometry& geometry) {
  return std::make_unique<Complete>(geometry);
}

}  // namespace flitcube
