#include <algorithm>
#include <numeric>
#include <vector>

#include "models/router/arbiter.h"

namespace flitcube {
namespace {

// Grants the requester that was granted longest ago.
class LeastRecent final : public ArbiterPolicy {
 public:
  explicit LeastRecent(unsigned requesters) : queue_(requesters) {
    std::iota(queue_.begin(), queue_.end(), 0);
  }

  unsigned pick(std::span<const unsigned> requests) const override {
    return *std::ranges::find_first_of(queue_, requests);
  }

  void commit(std::span<const unsigned> /*requests*/, unsigned winner) override {
    std::erase(queue_, winner);
    queue_.push_back(winner);
  }

 private:
  // All requesters, the latest winner last.
  std::vector<unsigned> queue_;
};

}  // namespace

std::unique_ptr<ArbiterPolicy> make_least_recent(unsigned requesters) {
  return std::make_unique<LeastRecent>(requesters);
}

}  // namespace flitcube
