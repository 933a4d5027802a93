#include <algorithm>

#include "models/router/arbiter.h"

namespace flitcube {
namespace {

// Grants the lowest requester above the last one granted, or else the lowest.
class RoundRobin final : public ArbiterPolicy {
 public:
  explicit RoundRobin(unsigned requesters) : last_(requesters - 1) {}

  unsigned pick(std::span<const unsigned> requests) const override {
    const auto above_last = std::ranges::upper_bound(requests, last_);
    return above_last != requests.end() ? *above_last : requests.front();
  }

  void commit(std::span<const unsigned> /*requests*/, unsigned winner) override { last_ = winner; }

 private:
  unsigned last_;
};

}  // namespace

std::unique_ptr<ArbiterPolicy> make_round_robin(unsigned requesters) {
  return std::make_unique<RoundRobin>(requesters);
}

}  // namespace flitcube
