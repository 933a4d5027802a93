#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "models/router/arbiter.h"

namespace flitcube {

// Matches requesters with resources in one round. Each of one side, the proposers, chooses one of
// the requests that concern it, and each of the other side accepts one of its proposals. An arbiter
// moves on only if its choice led to a match, which soon makes the proposers choose differently.
//
// Output-first, the resources propose, and that is iSLIP. Input-first, the requesters do, and every
// arbiter puts requests that speculate last.
class SeparableAllocator {
 public:
  SeparableAllocator(Arbiter policy, Matching matching, unsigned requesters, unsigned resources);

  // A request may be repeated.
  void request(unsigned requester, unsigned resource, bool speculates = false);
  // Once all requests of the cycle are in.
  void allocate();
  std::optional<unsigned> granted(unsigned requester) const;
  // At the clock edge.
  void commit();

 private:
  struct Side {
    std::unique_ptr<ArbiterPolicy> arbiter;
    // Of this cycle: its requests or proposals, rising. They speculate only if all do.
    std::vector<unsigned> candidates;
    bool speculates = true;
    unsigned choice = 0;

    void add(unsigned candidate, bool candidate_speculates);
    void clear();
  };

  bool is_input_first_;
  std::vector<Side> proposers_;
  std::vector<Side> accepters_;
  bool is_asked_ = false;
};

}  // namespace flitcube
