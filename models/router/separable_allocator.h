#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "models/router/arbiter.h"

namespace flitcube {

// Matches requesters with resources in one round of iSLIP: each resource offers itself to one of
// those that ask for it, and each requester accepts one of its offers. An arbiter moves on only if
// its choice led to a match, which soon makes the resources offer to different requesters.
class SeparableAllocator {
 public:
  SeparableAllocator(Arbiter policy, unsigned requesters, unsigned resources);

  // In rising order of requester. A request may be repeated.
  void request(unsigned requester, unsigned resource);
  // Once all requests of the cycle are in.
  void allocate();
  std::optional<unsigned> granted(unsigned requester) const;
  // At the clock edge.
  void commit();

 private:
  struct Side {
    std::unique_ptr<ArbiterPolicy> arbiter;
    // Of this cycle: a resource's requests, or a requester's offers.
    std::vector<unsigned> candidates;
    unsigned choice = 0;
  };

  std::vector<Side> requesters_;
  std::vector<Side> resources_;
  bool is_asked_ = false;
};

}  // namespace flitcube
