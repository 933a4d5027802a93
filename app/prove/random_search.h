#pragma once

#include <cstdint>
#include <vector>

#include "app/prove/deadline.h"
#include "app/prove/proof_model.h"
#include "app/prove/simulator.h"
#include "sw/base/random.h"

namespace flitcube {

// A run has up to three phases of traffic, and then a silence.
struct RunShape {
  unsigned longest_phase = 0;
  unsigned silence = 0;
};

// Finds in milliseconds the faults that lie too deep for a solver. Each run draws its own odds for
// each input, so that some fill the buffers, some withhold credits, and some do both.
class RandomSearch {
 public:
  static constexpr std::uint64_t kRunsAtOnce = 64;

  RandomSearch(const ProofModel& model, RunShape shape, std::uint64_t seed);

  // For each of `alarms` a stimulus that raises it in its last cycle, or else an empty one.
  std::vector<Stimulus> run_once(Simulator& simulator, const std::vector<Literal>& alarms);

  std::uint64_t runs() const { return runs_; }

 private:
  // For each cycle, a word for each input.
  using Words = std::vector<std::vector<std::uint64_t>>;

  Words draw_inputs();

  const ProofModel& model_;
  RunShape shape_;
  Random random_;
  std::uint64_t runs_ = 0;
};

// `stimulus`, less the cycles and the inputs that it does not need to raise `alarm`.
Stimulus shrunk(const ProofModel& model, Stimulus stimulus, Literal alarm, Deadline deadline);

}  // namespace flitcube
