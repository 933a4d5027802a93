#include "models/router/arbiter.h"

namespace flitcube {
namespace {

// Grants the lowest requester, always.
class Lowest final : public ArbiterPolicy {
 public:
  unsigned pick(std::span<const unsigned> requests) const override { return requests.front(); }
};

}  // namespace

std::unique_ptr<ArbiterPolicy> make_lowest(unsigned /*requesters*/) {
  return std::make_unique<Lowest>();
}

}  // namespace flitcube
