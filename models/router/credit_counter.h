#pragma once

#include <cstdint>

#include "sw/base/invariant.h"

namespace flitcube {

// Free slots in the buffer at the far end of one virtual channel.
class CreditCounter {
 public:
  explicit CreditCounter(unsigned buffer_flits = 0) : most_(buffer_flits), credits_(buffer_flits) {}

  unsigned credits() const { return credits_; }
  bool has_all() const { return credits_ == most_; }

  void spend() {
    invariant(credits_ > 0, "no flit leaves without a credit");
    --credits_;
  }

  void refund() {
    invariant(!has_all(), "no more credits come back than were spent");
    ++credits_;
  }

 private:
  std::uint16_t most_;
  std::uint16_t credits_;
};

}  // namespace flitcube
