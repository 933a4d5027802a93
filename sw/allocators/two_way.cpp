#include <algorithm>
#include <set>

#include "sw/allocators/policies.h"

namespace flitcube {
namespace {

// The two-way partitioning system of A. Bellaachia and A. Youssef, "Partitioning on the
// Banyan-Hypercube Networks", section 4. It lists the idle pieces of each shape, and asks for the
// shape with fewest levels. If none is listed, it splits a wider piece (CBFA) or a taller one
// (LBFA). A released piece merges first with its buddies on the same levels (CBFR), or with those
// above and below it (LBFR). The lists describe the idle nodes in just one way, so they can miss a
// partition that is wholly idle.
//
// The paper does not work as printed. For a partition of BH(h,k,s) with base level b, l levels and
// s^w addresses, these are the corrections:
// - FIND and FIND-SMALLEST ignore h, fail for one node, and miss the text's own answer for 57 nodes
//   (l = 1, w = 6). We take the smallest shape with l <= min(h, w+1), then the fewest levels.
// - CBFA and LBFA exclude base 0 for one level. We allow it.
// - SPLIT limits the base even for one level, and lists leftovers as they are. We give one level
//   any base, and recombine every leftover. Otherwise an empty machine can refuse a job: on
//   BH(2,3,2), allocate A = 8, B = 1 and C = 2 nodes, free A, allocate D = 2, then free C, B and D,
//   and the pieces never merge into one again.
// - CBFR and LBFR keep their flags between passes, leave a merged buddy listed, and get the merged
//   base and height wrong. We merge until nothing more can, and only into valid partitions.
// - Propositions 1 and 2 index the lists only for h = k+1. We use a plain array by (w, b, l).
// - Theorem 1 counts places as if h = k+1. For l > 1 and s = 2 there are
//   (min(w, h-1) - l + 2) * 2^(k-w).
// - Theorem 2, that fewer levels always mean more places, is false: on BH(8,7,2), 64 nodes have 16,
//   20 and 16 places on 1, 2 and 4 levels.
// - The paper has s = 2. Here a block splits into any s parts, and merges when all are idle.
class TwoWay final : public Allocator {
 public:
  TwoWay(const Geometry& network, BuddyFirst allocation, BuddyFirst recombining)
      : Allocator(network),
        allocation_(allocation),
        recombining_(recombining),
        lists_(height() * height() * (geometry().digits + 1)) {
    recombine({.base = 0, .levels = height(), .width = geometry().digits, .address = 0});
  }

 private:
  // The paper's (b, l, k): `width` counts the digits of the block at `address`.
  struct Piece {
    unsigned base = 0;
    unsigned levels = 1;
    unsigned width = 0;
    NodeId address = 0;

    unsigned top() const { return base + levels - 1; }
  };

  std::optional<Partition> choose(std::span<const Shape> shapes) override {
    const Piece wanted = highest(shapes.front());
    const std::optional<Piece> found =
        allocation_ == BuddyFirst::kCube ? find_wider_first(wanted) : find_taller_first(wanted);
    if (!found) return std::nullopt;
    list_of(*found).erase(found->address);
    return partition_of(split(*found, wanted));
  }

  void on_release(const Partition& partition) override {
    const Subcube block = partition.block;
    // An adopted subcube of a hypercube need not be a block that the lists can hold.
    if (!is_aligned(partition)) return on_adopt();
    recombine({partition.base_level, partition.levels, block.dimension() / geometry().digit_bits,
               block.base()});
  }

  // Lists the idle nodes afresh, in the largest pieces first.
  void on_adopt() override {
    for (std::set<NodeId>& list : lists_) list.clear();
    FreeNodes unlisted = free_nodes();
    for (const Shape shape : shapes_of(geometry())) {
      Piece piece = highest(shape);
      do {
        list_every_idle(piece, unlisted);
      } while (piece.base-- > 0);
    }
  }

  void list_every_idle(Piece piece, FreeNodes& unlisted) {
    const NodeId size = partition_of(piece).size();
    for (; piece.address < addresses(geometry().digits) && size <= unlisted.count();
         piece.address += addresses(piece.width)) {
      if (!unlisted.has_all(partition_of(piece))) continue;
      unlisted.take(partition_of(piece));
      recombine(piece);
    }
  }

  // CBFA, section 4.2.
  std::optional<Piece> find_wider_first(Piece wanted) {
    for (; wanted.levels <= height(); ++wanted.levels) {
      if (const auto found = find_growing(wanted, &Piece::width, geometry().digits)) return found;
    }
    return std::nullopt;
  }

  // LBFA, section 4.2.
  std::optional<Piece> find_taller_first(Piece wanted) {
    for (; wanted.width <= geometry().digits; ++wanted.width) {
      if (const auto found = find_growing(wanted, &Piece::levels, height())) return found;
    }
    return std::nullopt;
  }

  // Steps 2.1 and 2.2 of both: the exact shape at any base, then one with a longer `side`.
  std::optional<Piece> find_growing(Piece wanted, unsigned Piece::*side, unsigned longest) {
    if (const auto exact = find_listed(wanted, side, wanted.*side)) return exact;
    ++(wanted.*side);
    return find_listed(wanted, side, longest);
  }

  std::optional<Piece> find_listed(Piece wanted, unsigned Piece::*side, unsigned longest) {
    do {
      for (Piece piece = wanted; piece.*side <= longest && piece.top() < height();
           ++(piece.*side)) {
        if (list_of(piece).empty()) continue;
        piece.address = *list_of(piece).begin();
        return piece;
      }
    } while (wanted.base-- > 0);
    return std::nullopt;
  }

  // SPLIT, section 4.3: by levels, keeping the highest that the job can use, then by addresses.
  Piece split(const Piece& found, const Piece& wanted) {
    Piece kept = found;
    kept.base = std::min(wanted.base, found.top() + 1 - wanted.levels);
    kept.levels = wanted.levels;
    if (kept.top() < found.top()) {
      recombine({kept.top() + 1, found.top() - kept.top(), found.width, found.address});
    }
    if (kept.base > found.base) {
      recombine({found.base, kept.base - found.base, found.width, found.address});
    }
    while (kept.width > wanted.width) {
      --kept.width;
      for (NodeId digit = 1; digit < spread(); ++digit) recombine(cube_buddy(kept, digit));
    }
    return kept;
  }

  // CBFR and LBFR, section 4.4.
  void recombine(Piece piece) {
    if (recombining_ == BuddyFirst::kCube) {
      while (merge_cube_buddies(piece) || merge_level_buddies(piece)) continue;
    } else {
      while (merge_level_buddies(piece) || merge_cube_buddies(piece)) continue;
    }
    list_of(piece).insert(piece.address);
  }

  bool merge_cube_buddies(Piece& piece) {
    if (piece.width == geometry().digits) return false;
    std::set<NodeId>& list = list_of(piece);
    for (NodeId digit = 1; digit < spread(); ++digit) {
      if (!list.contains(cube_buddy(piece, digit).address)) return false;
    }
    for (NodeId digit = 1; digit < spread(); ++digit) list.erase(cube_buddy(piece, digit).address);
    piece.address &= ~(addresses(++piece.width) - 1);
    return true;
  }

  bool merge_level_buddies(Piece& piece) {
    const unsigned highest_top = std::min(piece.width, height() - 1);
    if (piece.top() > highest_top) return false;
    const Piece own = piece;
    for (unsigned levels = 1; own.top() + levels <= highest_top; ++levels) {
      if (list_of({own.top() + 1, levels, own.width}).erase(own.address) != 0) {
        piece.levels += levels;
      }
    }
    for (unsigned levels = 1; levels <= own.base; ++levels) {
      if (list_of({own.base - levels, levels, own.width}).erase(own.address) != 0) {
        piece.base -= levels;
        piece.levels += levels;
      }
    }
    return piece.levels != own.levels;
  }

  // `shape` at its highest valid base (Definition 1).
  Piece highest(Shape shape) const {
    return {base_levels(geometry(), shape) - 1, shape.levels,
            shape.dimension / geometry().digit_bits};
  }

  Piece cube_buddy(Piece piece, NodeId digit) const {
    piece.address ^= digit * addresses(piece.width);
    return piece;
  }

  Partition partition_of(const Piece& piece) const {
    return {Subcube(piece.address, addresses(piece.width) - 1), piece.base, piece.levels};
  }

  std::set<NodeId>& list_of(const Piece& piece) {
    return lists_[(piece.width * height() + piece.base) * height() + piece.levels - 1];
  }

  unsigned height() const { return geometry().levels; }
  NodeId spread() const { return addresses(1); }
  NodeId addresses(unsigned width) const { return NodeId{1} << width * geometry().digit_bits; }

  BuddyFirst allocation_;
  BuddyFirst recombining_;
  // The addresses of the idle pieces. No two of these can merge, so an emptied machine is one.
  std::vector<std::set<NodeId>> lists_;
};

}  // namespace

std::unique_ptr<Allocator> make_two_way(const Geometry& geometry, BuddyFirst allocation,
                                        BuddyFirst recombining) {
  return std::make_unique<TwoWay>(geometry, allocation, recombining);
}

}  // namespace flitcube
