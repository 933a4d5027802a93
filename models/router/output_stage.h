#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "models/router/arbiter.h"
#include "models/router/crossbar.h"
#include "models/router/pipeline.h"

namespace flitcube {

// Grants one of the buffers that ask for this output, and carries its flit to the wires.
class OutputStage {
 public:
  // The register that drives the wires is the last of the stages.
  OutputStage(const RouterConfig& config, unsigned requesters)
      : arbiter_(make_arbiter(config.arbiter, requesters)), pipeline_(config.stages - 1) {}

  // In rising order of requester.
  void request(unsigned requester) { requests_.push_back(requester); }

  // Once all requests of the cycle are in.
  void arbitrate() {
    if (requests_.empty()) return;
    winner_ = arbiter_->pick(requests_);
    invariant(std::ranges::binary_search(requests_, winner_), "an arbiter grants a requester");
  }
  // For one that asked in this cycle.
  bool grants(unsigned requester) const { return requester == winner_; }

  void cross(const FlitWires& flit) { crossbar_.drive(flit); }

  // At the clock edge. Returns the output's wires for the next cycle.
  FlitWires commit() {
    if (!requests_.empty()) arbiter_->commit(requests_, winner_);
    requests_.clear();
    return pipeline_.shift(crossbar_.take());
  }

 private:
  std::unique_ptr<ArbiterPolicy> arbiter_;
  CrossbarColumn crossbar_;
  Pipeline<FlitWires> pipeline_;

  // Of this cycle.
  std::vector<unsigned> requests_;
  unsigned winner_ = 0;
};

}  // namespace flitcube
