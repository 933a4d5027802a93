#include <algorithm>
#include <array>
#include <bit>

#include "sw/allocators/policies.h"

namespace flitcube {
namespace {

// Of all idle places of any shape of the size, the one in the smallest hole. A place's hole is the
// largest idle partition around it, which taking the place destroys. It keeps no lists, and so
// misses no aligned partition.
class BestFit final : public Allocator {
 public:
  explicit BestFit(const Geometry& geometry) : Allocator(geometry, Shapes::kAnyOfTheSize) {}

 private:
  struct Search {
    std::span<const Shape> shapes;
    // By width: the levels on which the block being visited, and each around it, is wholly idle.
    std::array<Levels, kMaxDimensions + 1> idle{};
    std::optional<Partition> best;
    NodeId best_hole = 0;
  };

  std::optional<Partition> choose(std::span<const Shape> shapes) override {
    Search search{shapes};
    visit(search, geometry().digits, 0, 0, levels_from(0, geometry().levels));
    return search.best;
  }

  // Walks the tree of blocks. Around this one, the `idle` levels are wholly idle and the `mixed`
  // ones may be partly so.
  void visit(Search& search, unsigned width, NodeId address, Levels idle, Levels mixed) const {
    const unsigned dimension = width * geometry().digit_bits;
    const Subcube block = aligned_block(address, dimension);
    for (Levels left = mixed; left != 0; left &= left - 1) {
      const Partition row{block, static_cast<unsigned>(std::countr_zero(left))};
      if (!free_nodes().has_any(row)) {
        mixed &= ~(left & -left);
      } else if (free_nodes().has_all(row)) {
        idle |= left & -left;
      }
    }
    mixed &= ~idle;
    if ((idle | mixed) == 0) return;
    search.idle[width] = idle;
    for (const Shape shape : search.shapes) {
      if (shape.dimension == dimension) weigh_places(search, width, block, shape.levels);
    }
    if (dimension <= search.shapes.back().dimension) return;
    // With no mixed level, the parts are all alike.
    const NodeId parts = mixed == 0 ? 1 : NodeId{1} << geometry().digit_bits;
    for (NodeId part = 0; part < parts; ++part) {
      visit(search, width - 1, address + (part << (width - 1) * geometry().digit_bits), idle,
            mixed);
    }
  }

  // Ties go to the higher base, since tall partitions can only stand on low levels.
  void weigh_places(Search& search, unsigned width, Subcube block, unsigned levels) const {
    const Levels usable = search.idle[width] & (levels == 1 ? ~Levels{0} : stackable(width));
    for (Levels left = usable; left != 0; left &= left - 1) {
      const unsigned base = std::countr_zero(left);
      const Levels place = levels_from(base, levels);
      if ((usable & place) != place) continue;
      const NodeId hole = hole_around(search, width, place);
      if (!search.best || hole < search.best_hole ||
          (hole == search.best_hole && base > search.best->base_level)) {
        search.best = Partition{block, base, levels};
        search.best_hole = hole;
      }
    }
  }

  NodeId hole_around(const Search& search, unsigned width, Levels place) const {
    NodeId largest = 0;
    for (; width <= geometry().digits && (search.idle[width] & place) == place; ++width) {
      const Levels stack = search.idle[width] & stackable(width);
      const int base = std::countr_zero(place);
      const int below = std::countl_one(stack << 1 << (31 - base));
      const NodeId levels = (stack & place) == 0 ? 1 : below + std::countr_one(stack >> base);
      largest = std::max(largest, levels << width * geometry().digit_bits);
    }
    return largest;
  }

  // The levels that a partition of several levels may use.
  static Levels stackable(unsigned width) { return levels_from(0, width + 1); }
};

}  // namespace

std::unique_ptr<Allocator> make_best_fit(const Geometry& geometry) {
  return std::make_unique<BestFit>(geometry);
}

}  // namespace flitcube
