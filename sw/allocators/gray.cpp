#include <algorithm>

#include "sw/allocators/policies.h"

namespace flitcube {
namespace {

NodeId gray_code(NodeId position) { return position ^ position >> 1; }

// Chen and Shin: the first idle run of 2^d nodes in the reflected Gray code that starts at a
// multiple of 2^(d-1). The code is a cycle, so the last run wraps round.
class Gray final : public Allocator {
 public:
  explicit Gray(const Geometry& geometry) : Allocator(geometry) {}

 private:
  std::optional<Partition> choose(std::span<const Shape> shapes) override {
    const unsigned dimension = shapes.front().dimension;
    const NodeId step = std::max(shapes.front().size() / 2, NodeId{1});
    const NodeId nodes = geometry().node_count();
    for (NodeId start = 0; start < nodes; start += step) {
      if (is_in_busy_word(start)) {
        start |= (kLastInWord & ~(step - 1));
      } else if (const Partition run{run_at(start, dimension)}; free_nodes().has_all(run)) {
        return run;
      }
    }
    return std::nullopt;
  }

  // Each half of a run is an aligned block, and the two differ in one bit.
  Subcube run_at(NodeId start, unsigned dimension) const {
    if (dimension == 0) return {gray_code(start), 0};
    const Subcube half = aligned_block(gray_code(start), dimension - 1);
    const NodeId other_half = gray_code((start + half.size()) % geometry().node_count());
    return {half.base(), half.stars() | (half.base() ^ other_half)};
  }

  // The code passes through all of a word's nodes before it leaves the word.
  bool is_in_busy_word(NodeId position) const {
    return free_nodes().words()[gray_code(position) >> FreeNodes::kWordDimensions] == 0;
  }

  static constexpr NodeId kLastInWord = (NodeId{1} << FreeNodes::kWordDimensions) - 1;
};

}  // namespace

std::unique_ptr<Allocator> make_gray(const Geometry& geometry) {
  return std::make_unique<Gray>(geometry);
}

}  // namespace flitcube
