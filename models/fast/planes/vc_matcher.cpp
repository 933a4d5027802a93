#include "models/fast/planes/vc_matcher.h"

#include <algorithm>

#include "models/fabric/buffer_limit.h"

namespace flitcube::sliced {
namespace {

std::size_t arbiters_of(const PlaneShape& shape) {
  const bool allocates = shape.router.vc_allocator != VcAllocator::kCombined;
  return allocates ? 2 * std::size_t{shape.nodes} * shape.first_sink : 0;
}

}  // namespace

VcMatcher::VcMatcher(FabricState& state, Heads& heads)
    : state_(state),
      shape_(state.shape),
      heads_(heads),
      policy_(shape_.router.arbiter),
      firsts_(arbiters_of(shape_)),
      times_(
          policy_ == Arbiter::kLeastRecent
              ? require_fits_memory(arbiters_of(shape_) * shape_.first_sink * sizeof(std::uint64_t))
              : 0,
          ZeroedBlock::Use::kSparse),
      best_(firsts_.empty() ? 0 : kBlockNodes * shape_.first_sink, ~std::uint64_t{0}) {}

unsigned VcMatcher::choose_by_rank(NodeId node, unsigned lane, unsigned first, unsigned vcs) const {
  std::uint64_t best = ~std::uint64_t{0};
  for_each_bit(vcs, first, [&](unsigned output_lane) {
    best = std::min(best, rank(kAtInput, node, lane, output_lane));
  });
  return vcs == 0 ? 0 : static_cast<std::uint16_t>(best) - first;
}

}  // namespace flitcube::sliced
