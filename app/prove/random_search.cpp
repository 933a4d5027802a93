#include "app/prove/random_search.h"

#include <bit>
#include <utility>

namespace flitcube {
namespace {

// For each of 64 runs, a chance of 0, 1/16, 1/4 or 1/2, or of 1 less any of these.
class Odds {
 public:
  explicit Odds(Random& random)
      : small_(random.next()), smaller_(random.next()), inverted_(random.next()) {}

  std::uint64_t draw(Random& random) const {
    const std::uint64_t half = random.next();
    const std::uint64_t quarter = half & random.next();
    const std::uint64_t sixteenth = quarter & random.next() & random.next();
    const std::uint64_t large = (smaller_ & quarter) | (~smaller_ & half);
    return ((small_ & ~smaller_ & sixteenth) | (~small_ & large)) ^ inverted_;
  }

 private:
  std::uint64_t small_, smaller_, inverted_;
};

}  // namespace

RandomSearch::RandomSearch(const ProofModel& model, RunShape shape, std::uint64_t seed)
    : model_(model), shape_(shape), random_(seed) {}

RandomSearch::Words RandomSearch::draw_inputs() {
  std::vector<std::uint64_t> now(model_.circuit.inputs);
  for (std::uint64_t& word : now) word = random_.next();
  Words words;
  for (std::uint64_t phases = 1 + random_.below(3); phases > 0; --phases) {
    std::vector<std::pair<std::size_t, Odds>> odds;
    for (const std::vector<std::size_t>& port : model_.ports) {
      const Odds common(random_);
      const bool alike = random_.chance(0.5);
      for (const std::size_t input : port) odds.emplace_back(input, alike ? common : Odds(random_));
    }
    for (std::uint64_t left = 1 + random_.below(shape_.longest_phase); left > 0; --left) {
      for (const auto& [input, its_odds] : odds) now[input] = its_odds.draw(random_);
      words.push_back(now);
    }
  }
  for (const std::vector<std::size_t>& port : model_.ports) {
    for (const std::size_t input : port) now[input] = 0;
  }
  words.insert(words.end(), shape_.silence, now);
  return words;
}

std::vector<Stimulus> RandomSearch::run_once(Simulator& simulator,
                                             const std::vector<Literal>& alarms) {
  const Words words = draw_inputs();
  std::vector<Stimulus> found(alarms.size());
  simulator.restart();
  for (std::size_t cycle = 0; cycle < words.size(); ++cycle) {
    for (std::size_t input = 0; input < model_.circuit.inputs; ++input) {
      simulator.input(input) = words[cycle][input];
    }
    simulator.step();
    for (std::size_t alarm = 0; alarm < alarms.size(); ++alarm) {
      const std::uint64_t raised = simulator.value(alarms[alarm]);
      if (raised == 0 || !found[alarm].empty()) continue;
      const int run = std::countr_zero(raised);
      for (std::size_t past = 0; past <= cycle; ++past) {
        std::vector<bool>& values = found[alarm].emplace_back();
        for (const std::uint64_t word : words[past]) values.push_back((word >> run & 1) != 0);
      }
    }
  }
  runs_ += kRunsAtOnce;
  return found;
}

Stimulus shrunk(const ProofModel& model, Stimulus stimulus, Literal alarm, Deadline deadline) {
  Simulator simulator(model.circuit, {alarm});
  const auto keep_if_it_fails = [&](Stimulus trial) {
    const std::optional<std::size_t> cycle = simulator.replay(trial, alarm);
    if (!cycle) return;
    trial.resize(*cycle + 1);
    stimulus = std::move(trial);
  };
  const auto drop_cycles = [&] {
    for (std::size_t cycle = stimulus.size(); cycle-- > 1 && !deadline.has_passed();) {
      if (cycle >= stimulus.size()) continue;
      Stimulus trial = stimulus;
      trial.erase(trial.begin() + cycle);
      keep_if_it_fails(std::move(trial));
    }
  };

  drop_cycles();
  for (const std::vector<std::size_t>& port : model.ports) {
    for (const std::size_t input : port) {
      if (deadline.has_passed()) return stimulus;
      Stimulus trial = stimulus;
      for (std::vector<bool>& values : trial) values[input] = false;
      keep_if_it_fails(std::move(trial));
    }
  }
  drop_cycles();
  return stimulus;
}

}  // namespace flitcube
