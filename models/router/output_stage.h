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
      : arbiter_(make_arbiter(config.arbiter, requesters)),
        crossbar_(FlitWidth(config.flit_bytes)),
        pipeline_(config.stages - 1) {
    requests_.reserve(std::min(requesters, 6U));
  }

  // In rising order of requester.
  void request(unsigned requester) { requests_.push_back(requester); }

  // Once all requests of the cycle are in.
  void arbitrate() {
    if (requests_.empty()) return;
    winner_ = arbiter_->pick(requests_);
    invariant(std::ranges::binary_search(requests_, winner_), "an arbiter grants a requester");
  }
  bool grants(unsigned requester) const { return !requests_.empty() && requester == winner_; }

  // `wires` are the output's. They hold the flit until commit() moves it into the first stage.
  void cross(const FlitWires& flit, FlitWires& wires) { crossbar_.drive(flit, wires); }

  // At the clock edge. Sets the output's wires for the next cycle.
  void commit(FlitWires& wires) {
    if (!requests_.empty()) arbiter_->commit(requests_, winner_);
    requests_.clear();
    crossbar_.release(wires);
    pipeline_.delay(wires);
  }

  // With no request, an edge would change nothing.
  bool is_idle() const { return pipeline_.is_empty(); }

 private:
  std::unique_ptr<ArbiterPolicy> arbiter_;
  CrossbarColumn crossbar_;
  Pipeline<FlitWires> pipeline_;

  // Of this cycle.
  std::vector<unsigned> requests_;
  unsigned winner_ = 0;
};

}  // namespace flitcube
