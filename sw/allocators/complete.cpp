#include <bit>

#include "sw/allocators/policies.h"

namespace flitcube {
namespace {

// Any idle subcube: the one with the lowest stars, then the lowest address. It adds one star at a
// time, keeping the bases of all the idle subcubes with the stars so far.
class Complete final : public Allocator {
 public:
  explicit Complete(const Geometry& geometry)
      : Allocator(geometry), by_missing_(geometry.address_bits() + 1) {}

 private:
  // A set of nodes, as the words that hold any, in rising order. A busy machine has few.
  struct Group {
    NodeId index = 0;
    FreeNodes::Word nodes = 0;
  };
  using Bases = std::vector<Group>;

  std::optional<Partition> choose(std::span<const Shape> shapes) override {
    const unsigned dimension = shapes.front().dimension;
    if (const auto block = free_nodes().lowest_block(dimension)) return Partition{*block};
    const std::vector<FreeNodes::Word>& words = free_nodes().words();
    Bases& idle = by_missing_[dimension];
    idle.clear();
    for (NodeId index = 0; index < words.size(); ++index) {
      if (words[index] != 0) idle.push_back({index, words[index]});
    }
    return widen(0, geometry().node_count() - 1, dimension);
  }

  // Adds `missing` of the `candidates` to `stars`.
  std::optional<Partition> widen(Dimensions stars, Dimensions candidates, unsigned missing) {
    const Bases& bases = by_missing_[missing];
    if (missing == 0) {
      const NodeId first = bases.front().index << FreeNodes::kWordDimensions;
      return Partition{Subcube(first + std::countr_zero(bases.front().nodes), stars)};
    }
    Bases& wider = by_missing_[missing - 1];
    for (Dimensions left = candidates; left != 0; left &= left - 1) {
      const NodeId pairs = pair_up(bases, std::countr_zero(left), wider);
      if (pairs < NodeId{1} << (missing - 1)) candidates &= ~(left & -left);
    }
    while (static_cast<unsigned>(std::popcount(candidates)) >= missing) {
      const Dimensions star = candidates & -candidates;
      candidates &= ~star;
      pair_up(bases, std::countr_zero(star), wider);
      if (const auto found = widen(stars | star, candidates, missing - 1)) return found;
    }
    return std::nullopt;
  }

  // Keeps the lower of each two bases that are neighbours across `dimension`, and counts them.
  static NodeId pair_up(const Bases& bases, unsigned dimension, Bases& pairs) {
    const NodeId stride = NodeId{1} << dimension >> FreeNodes::kWordDimensions;
    pairs.clear();
    NodeId count = 0;
    auto upper = bases.begin();
    for (const Group& lower : bases) {
      if ((lower.index & stride) != 0) continue;
      while (upper != bases.end() && upper->index < lower.index + stride) ++upper;
      if (upper == bases.end() || upper->index != lower.index + stride) continue;
      const FreeNodes::Word both =
          stride == 0 ? FreeNodes::paired(lower.nodes, dimension) : lower.nodes & upper->nodes;
      if (both == 0) continue;
      pairs.push_back({lower.index, both});
      count += std::popcount(both);
    }
    return count;
  }

  // The bases at each depth of the search, by the number of stars still missing.
  std::vector<Bases> by_missing_;
};

}  // namespace

std::unique_ptr<Allocator> make_complete(const Geometry& geometry) {
  return std::make_unique<Complete>(geometry);
}

}  // namespace flitcube
