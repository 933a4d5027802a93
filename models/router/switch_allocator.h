#pragma once

#include <memory>
#include <vector>

#include "models/router/separable_allocator.h"

namespace flitcube {

// For a crossbar with one input a channel: matches inputs with outputs, and then chooses which of
// the input's virtual channels that want that output may use it. A head that speculates gives way
// to flits that are sure to go.
class SwitchAllocator {
 public:
  SwitchAllocator(const RouterConfig& config, unsigned channels)
      : ports_(config.arbiter, channels, channels), inputs_(channels) {
    for (Input& input : inputs_) input.arbiter = make_arbiter(config.arbiter, config.vcs);
  }

  // In rising order of input, and then of virtual channel.
  void request(unsigned input, unsigned vc, unsigned output, bool speculates) {
    ports_.request(input, output);
    inputs_[input].requests.push_back({vc, output, speculates});
  }

  // Once all requests of the cycle are in.
  void allocate() {
    ports_.allocate();
    for (unsigned index = 0; index < inputs_.size(); ++index) {
      Input& input = inputs_[index];
      for (const bool speculates : {false, true}) {
        if (!input.candidates.empty()) break;
        for (const Request request : input.requests) {
          if (request.speculates != speculates || request.output != ports_.granted(index)) continue;
          input.candidates.push_back(request.vc);
        }
      }
      if (!input.candidates.empty()) input.winner = input.arbiter->pick(input.candidates);
    }
  }

  bool grants(unsigned input, unsigned vc) const {
    return !inputs_[input].candidates.empty() && inputs_[input].winner == vc;
  }

  // At the clock edge.
  void commit() {
    ports_.commit();
    for (Input& input : inputs_) {
      if (!input.candidates.empty()) input.arbiter->commit(input.candidates, input.winner);
      input.requests.clear();
      input.candidates.clear();
    }
  }

 private:
  struct Request {
    unsigned vc;
    unsigned output;
    bool speculates;
  };

  struct Input {
    std::unique_ptr<ArbiterPolicy> arbiter;
    // Of this cycle.
    std::vector<Request> requests;
    std::vector<unsigned> candidates;
    unsigned winner = 0;
  };

  SeparableAllocator ports_;
  std::vector<Input> inputs_;
};

}  // namespace flitcube
