#pragma once

#include <bit>
#include <optional>

#include "models/router/separable_allocator.h"
#include "models/router/wires.h"

namespace flitcube {

// Matches heads with the virtual channels of their outputs. Buffers and those channels are numbered
// alike: by channel, and then by virtual channel.
class VirtualChannelAllocator {
 public:
  VirtualChannelAllocator(const RouterConfig& config, unsigned channels)
      : vcs_(config.all_vcs()),
        allocator_(config.arbiter, config.vc_matching, channels * vcs_, channels * vcs_) {}

  void request(unsigned buffer, unsigned output, VcMask wanted) {
    for (unsigned left = wanted; left != 0; left &= left - 1) {
      allocator_.request(buffer, output * vcs_ + std::countr_zero(left));
    }
  }

  // Once all requests of the cycle are in.
  void allocate() { allocator_.allocate(); }

  std::optional<unsigned> won_vc(unsigned buffer) const {
    const std::optional<unsigned> won = allocator_.granted(buffer);
    return won ? std::optional(*won % vcs_) : std::nullopt;
  }

  // At the clock edge.
  void commit() { allocator_.commit(); }

 private:
  unsigned vcs_;
  SeparableAllocator allocator_;
};

}  // namespace flitcube
