#include "app/prove/shrink.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace flitcube {
namespace {

constexpr std::uint64_t kMostCyclesReplayed = 100'000;

}  // namespace

Stimulus shrunk(const ProofModel& model, Stimulus stimulus, Literal alarm, Deadline deadline) {
  Simulator simulator(model.circuit, {alarm});
  std::uint64_t replayed = 0;
  const auto goes_on = [&] { return replayed < kMostCyclesReplayed && !deadline.has_passed(); };
  const auto keep_if_it_fails = [&](Stimulus trial) {
    replayed += trial.size();
    const std::optional<std::size_t> cycle = simulator.replay(trial, alarm);
    if (!cycle) return;
    trial.resize(*cycle + 1);
    stimulus = std::move(trial);
  };
  // Long stretches first. Cycle 0 is the reset, and stays.
  const auto drop_cycles = [&] {
    for (std::size_t stretch = std::bit_floor(stimulus.size()); stretch > 0; stretch /= 2) {
      for (std::size_t end = stimulus.size(); end > stretch && goes_on();) {
        Stimulus trial = stimulus;
        trial.erase(trial.begin() + (end - stretch), trial.begin() + end);
        keep_if_it_fails(std::move(trial));
        end = std::min(end - stretch, stimulus.size());
      }
    }
  };

  drop_cycles();
  for (const auto& port : model.ports) {
    for (const std::size_t input : port.second) {
      if (!goes_on()) return stimulus;
      Stimulus trial = stimulus;
      for (std::vector<bool>& values : trial) values[input] = false;
      keep_if_it_fails(std::move(trial));
    }
  }
  drop_cycles();
  return stimulus;
}

}  // namespace flitcube
