#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "app/prove/proof_model.h"
#include "app/prove/simulator.h"
#include "sw/base/random.h"

namespace flitcube {

// A short run has up to three phases of traffic, and then a silence.
struct RunShape {
  unsigned longest_phase = 0;
  unsigned silence = 0;
};

RunShape run_shape(const ProofSubject& subject);

// Finds in milliseconds the faults that lie too deep for a solver. Each phase of a run draws its
// own odds for each input, so that some fill the buffers, some withhold credits, and some do both.
// It steps 64 runs at once.
class RandomSearch {
 public:
  // `observed` are further signals that its callers will ask about.
  RandomSearch(const ProofModel& model, std::vector<Literal> alarms, RunShape shape,
               std::uint64_t seed, std::vector<Literal> observed = {});

  // Short runs from the reset. `after_cycle` sees each of their cycles.
  void run_briefly(const std::function<void(const Simulator&)>& after_cycle = {});
  // Takes the long runs a phase further, and branches short ones off them. A run can watch only one
  // flit, so the long ones watch none.
  void run_further();
  // One step of a search for traffic that drives `counter` up. The runs in which it is high breed,
  // and the others die out.
  void climb(const std::vector<Literal>& counter);

  // For each alarm the shortest stimulus so far that raises it in its last cycle, or an empty one.
  const std::vector<Stimulus>& witnesses() const { return witnesses_; }
  std::uint64_t runs() const { return runs_; }
  std::uint64_t longest_run() const { return longest_run_; }
  // Cycles stepped in all.
  std::uint64_t work() const { return work_; }

 private:
  // Seeds stand for the inputs, which would fill the memory.
  struct Phase {
    enum class Kind : std::uint8_t { kTraffic, kUnwatchedTraffic, kSilence };

    Kind kind;
    std::uint64_t first_cycle, cycles, odds_seed, seed;
    // For each run, the one of the phase before that it goes on from. If empty, its own.
    std::vector<std::uint8_t> parents;
  };
  // The runs of a climb after one of its steps.
  struct Generation {
    Simulator::State state;
    std::vector<std::uint64_t> heights;
  };
  using Run = std::vector<Phase>;

  Phase& add_phase(Run& run, Phase::Kind kind, unsigned longest);
  std::vector<std::uint64_t> heights(const std::vector<Literal>& counter) const;
  // Sets each run of the simulator to a parent's state, and returns the parents.
  std::vector<std::uint8_t> breed(const Generation& generation);
  void draw_inputs(const Phase& phase, std::span<std::uint64_t> inputs,
                   const std::function<void()>& each_cycle) const;
  // Steps the last phase of `run`; the simulator has been through the others.
  void play_last(const Run& run, const std::function<void(const Simulator&)>& after_cycle = {});
  void add_short_run(Run run, const std::function<void(const Simulator&)>& after_cycle = {});
  Stimulus stimulus_of(const Run& run, unsigned lane, std::uint64_t cycles) const;

  const ProofModel& model_;
  std::vector<Literal> alarms_;
  RunShape shape_;
  Random random_;
  Simulator simulator_;
  std::vector<Stimulus> witnesses_;
  // What run_further() or climb() has built up. A search does only one of the two.
  Run trunk_;
  Simulator::State after_trunk_;
  // Of a climb. The last steps of the trunk.
  std::deque<Generation> generations_;
  std::uint64_t record_ = 0;
  unsigned steps_since_record_ = 0;
  std::uint64_t runs_ = 0, longest_run_ = 0, work_ = 0;
};

}  // namespace flitcube
