#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "models/fast/batch.h"
#include "models/fast/lanes/lanes.h"

namespace flitcube {

// The virtual channels that heads have reserved. Where nobody has, only the outlet's mask is read.
class LaneReservations {
 public:
  LaneReservations(std::size_t lanes, unsigned vcs)
      : vcs_(vcs), at_outlet_(lanes / vcs), lanes_(lanes) {}

  // What the head of lane `id` may not take.
  std::uint16_t for_others(LaneId id, std::uint32_t outlet) const {
    const std::uint16_t reserved = at_outlet_[outlet];
    return reserved != 0 ? reserved & ~lanes_[id].reserved : 0;
  }

  void note_loss(LaneId id, unsigned vc) { lanes_[id].lost = vc; }
  // The head reserves what it last lost. That holds from commit() on.
  void reserve(LaneId id, std::uint32_t outlet) { new_.add({id, outlet}); }

  // Once every head of the tick has made its request.
  void commit() {
    for (const auto& [id, outlet] : new_) {
      const unsigned vc = lanes_[id].lost;
      if ((lanes_[id].reserved >> vc & 1) != 0) continue;
      lanes_[id].reserved |= 1U << vc;
      at_outlet_[outlet] |= 1U << vc;
      ++lanes_[outlet * vcs_ + vc].reserved_by;
    }
    new_.clear();
  }

  // The head has won.
  void cancel(LaneId id, std::uint32_t outlet) {
    if (at_outlet_[outlet] == 0) return;
    for (unsigned left = std::exchange(lanes_[id].reserved, 0); left != 0; left &= left - 1) {
      const unsigned vc = std::countr_zero(left);
      if (--lanes_[outlet * vcs_ + vc].reserved_by == 0) at_outlet_[outlet] &= ~(1U << vc);
    }
  }

 private:
  struct OfLane {
    // As a buffer: of the head at its front.
    std::uint16_t reserved = 0;
    std::uint16_t lost = 0;
    // As an output: how many heads.
    std::uint16_t reserved_by = 0;
  };
  struct Head {
    LaneId id;
    std::uint32_t outlet;
  };

  unsigned vcs_;
  std::vector<std::uint16_t> at_outlet_;
  std::vector<OfLane> lanes_;
  Batch<Head> new_;
};

}  // namespace flitcube
