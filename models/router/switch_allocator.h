#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "models/router/separable_allocator.h"

namespace flitcube {

// How many inlets, that is inputs of the crossbar, the virtual channels of one input share. Virtual
// channel v uses inlet v modulo that.
inline unsigned inlets_per_input(const RouterConfig& config) {
  return config.shares_crossbar_inputs() ? std::min(config.input_speedup, config.all_vcs())
                                         : config.all_vcs();
}

// For a crossbar whose inlets are shared: matches inlets with outputs, and then chooses which of
// the inlet's virtual channels that want that output may use it. A head that speculates gives way
// to flits that are sure to go.
class SwitchAllocator {
 public:
  SwitchAllocator(const RouterConfig& config, unsigned channels)
      : inlets_each_(inlets_per_input(config)),
        ports_(config.arbiter, config.switch_matching, channels * inlets_each_, channels),
        inlets_(std::size_t{channels} * inlets_each_) {
    for (Inlet& inlet : inlets_) inlet.arbiter = make_arbiter(config.arbiter, config.all_vcs());
  }

  // In rising order of virtual channel.
  void request(unsigned input, unsigned vc, unsigned output, bool speculates) {
    ports_.request(inlet_of(input, vc), output, speculates);
    inlets_[inlet_of(input, vc)].requests.push_back({vc, output, speculates});
  }

  // Once all requests of the cycle are in.
  void allocate() {
    ports_.allocate();
    for (unsigned index = 0; index < inlets_.size(); ++index) {
      Inlet& inlet = inlets_[index];
      for (const bool speculates : {false, true}) {
        if (!inlet.candidates.empty()) break;
        for (const Request request : inlet.requests) {
          if (request.speculates != speculates || request.output != ports_.granted(index)) continue;
          inlet.candidates.push_back(request.vc);
        }
      }
      if (!inlet.candidates.empty()) inlet.winner = inlet.arbiter->pick(inlet.candidates);
    }
  }

  bool grants(unsigned input, unsigned vc) const {
    const Inlet& inlet = inlets_[inlet_of(input, vc)];
    return !inlet.candidates.empty() && inlet.winner == vc;
  }

  // At the clock edge.
  void commit() {
    ports_.commit();
    for (Inlet& inlet : inlets_) {
      if (!inlet.candidates.empty()) inlet.arbiter->commit(inlet.candidates, inlet.winner);
      inlet.requests.clear();
      inlet.candidates.clear();
    }
  }

 private:
  struct Request {
    unsigned vc;
    unsigned output;
    bool speculates;
  };

  struct Inlet {
    std::unique_ptr<ArbiterPolicy> arbiter;
    // Of this cycle.
    std::vector<Request> requests;
    std::vector<unsigned> candidates;
    unsigned winner = 0;
  };

  unsigned inlet_of(unsigned input, unsigned vc) const {
    return input * inlets_each_ + vc % inlets_each_;
  }

  unsigned inlets_each_;
  SeparableAllocator ports_;
  std::vector<Inlet> inlets_;
};

}  // namespace flitcube
