#include "app/prove/random_search.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace flitcube {
namespace {

constexpr unsigned kRunsAtOnce = 64;
// The long runs then start again, so that a counterexample fits in memory.
constexpr std::uint64_t kLongestRun = 150'000;
// Of a climb: the cycles of a step, the steps without a record after which it starts again, among
// how many runs each takes the best for its parent, and how many steps it can take back.
constexpr unsigned kLongestStep = 6;
constexpr unsigned kPatience = 40;
constexpr unsigned kSuitors = 8;
constexpr unsigned kGenerations = 16;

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

std::vector<Literal> both(std::vector<Literal> first, const std::vector<Literal>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::uint64_t cycles_of(const auto& run) {
  return run.empty() ? 0 : run.back().first_cycle + run.back().cycles;
}

}  // namespace

// A phase can use up a receiver's credits and then fill a buffer; the silence outlasts a drain.
RunShape run_shape(const ProofSubject& subject) {
  const RouterConfig& router = subject.router;
  return {.longest_phase = 2 * router.buffer_flits + 8,
          .silence = router.buffer_flits * router.all_vcs() + 2 * subject.quiet_cycles};
}

RandomSearch::RandomSearch(const ProofModel& model, std::vector<Literal> alarms, RunShape shape,
                           std::uint64_t seed, std::vector<Literal> observed)
    : model_(model),
      alarms_(std::move(alarms)),
      shape_(shape),
      random_(seed),
      simulator_(model.circuit, both(std::move(observed), alarms_)),
      witnesses_(alarms_.size()) {}

void RandomSearch::run_briefly(const std::function<void(const Simulator&)>& after_cycle) {
  simulator_.restart();
  add_short_run({}, after_cycle);
}

void RandomSearch::run_further() {
  if (cycles_of(trunk_) >= kLongestRun) trunk_.clear();
  trunk_.empty() ? simulator_.restart() : simulator_.restore(after_trunk_);
  Phase& phase = add_phase(trunk_, Phase::Kind::kUnwatchedTraffic, 8 * shape_.longest_phase);
  // Some faults need the same kind of traffic to last.
  if (trunk_.size() > 1 && random_.chance(0.75)) phase.odds_seed = trunk_.end()[-2].odds_seed;
  play_last(trunk_);
  after_trunk_ = simulator_.state();
  add_short_run(trunk_);
}

void RandomSearch::climb(const std::vector<Literal>& counter) {
  if (generations_.empty() || steps_since_record_ > kPatience) {
    trunk_.clear();
    generations_.clear();
    simulator_.restart();
    record_ = steps_since_record_ = 0;
    // One cycle is the reset, in which the counter holds anything.
    ++add_phase(trunk_, Phase::Kind::kTraffic, shape_.longest_phase).cycles;
  } else if (steps_since_record_ == 0) {
    // What starves a flit is often periodic, so a step that has set a record is repeated.
    const Phase& last = trunk_.back();
    trunk_.push_back({last.kind, cycles_of(trunk_), last.cycles, last.odds_seed, last.seed});
  } else {
    add_phase(trunk_, Phase::Kind::kTraffic, kLongestStep).parents = breed(generations_.back());
  }
  play_last(trunk_);
  Generation next{simulator_.state(), heights(counter)};
  const std::uint64_t highest = std::ranges::max(next.heights);
  const bool fell =
      !generations_.empty() && highest < std::ranges::max(generations_.back().heights);
  steps_since_record_ = highest > record_ ? 0 : steps_since_record_ + 1;
  record_ = std::max(record_, highest);
  generations_.push_back(std::move(next));
  if (generations_.size() > kGenerations) generations_.pop_front();
  // A flit leaves some cycles after its rivals have let up, so the parents may be doomed too.
  for (auto steps = fell ? 1 + random_.below(3) : 0; steps > 0 && !generations_.empty(); --steps) {
    generations_.pop_back();
    trunk_.pop_back();
  }
}

std::vector<std::uint8_t> RandomSearch::breed(const Generation& generation) {
  std::vector<std::uint8_t> parents(kRunsAtOnce);
  Simulator::State state(generation.state.size());
  for (unsigned lane = 0; lane < kRunsAtOnce; ++lane) {
    std::uint8_t& parent = parents[lane] = random_.below(kRunsAtOnce);
    for (unsigned suitor = 1; suitor < kSuitors; ++suitor) {
      const std::uint8_t other = random_.below(kRunsAtOnce);
      if (generation.heights[other] > generation.heights[parent]) parent = other;
    }
    for (std::size_t index = 0; index < state.size(); ++index) {
      state[index] |= (generation.state[index] >> parent & 1) << lane;
    }
  }
  simulator_.restore(state);
  return parents;
}

std::vector<std::uint64_t> RandomSearch::heights(const std::vector<Literal>& counter) const {
  std::vector<std::uint64_t> values(kRunsAtOnce);
  for (unsigned lane = 0; lane < kRunsAtOnce; ++lane) {
    for (std::size_t bit = 0; bit < counter.size(); ++bit) {
      values[lane] |= (simulator_.value(counter[bit]) >> lane & 1) << bit;
    }
  }
  return values;
}

RandomSearch::Phase& RandomSearch::add_phase(Run& run, Phase::Kind kind, unsigned longest) {
  const std::uint64_t cycles = kind == Phase::Kind::kSilence ? longest : 1 + random_.below(longest);
  run.push_back({kind, cycles_of(run), cycles, random_.next(), random_.next()});
  return run.back();
}

void RandomSearch::draw_inputs(const Phase& phase, std::span<std::uint64_t> inputs,
                               const std::function<void()>& each_cycle) const {
  Random for_odds(phase.odds_seed), random(phase.seed);
  for (std::uint64_t& word : inputs) word = random.next();
  std::vector<std::pair<std::size_t, Odds>> odds;
  for (const auto& [name, port] : model_.ports) {
    const bool is_low = phase.kind == Phase::Kind::kSilence ||
                        (phase.kind == Phase::Kind::kUnwatchedTraffic && name == "free_watch_i");
    const Odds common(for_odds);
    const bool alike = for_odds.chance(0.5);
    for (const std::size_t input : port) {
      inputs[input] = 0;
      if (!is_low) odds.emplace_back(input, alike ? common : Odds(for_odds));
    }
  }
  for (std::uint64_t left = phase.cycles; left > 0; --left) {
    for (const auto& [input, its_odds] : odds) inputs[input] = its_odds.draw(random);
    each_cycle();
  }
}

void RandomSearch::play_last(const Run& run,
                             const std::function<void(const Simulator&)>& after_cycle) {
  std::uint64_t cycles = run.back().first_cycle;
  draw_inputs(run.back(), simulator_.inputs(), [&] {
    simulator_.step();
    ++cycles;
    for (std::size_t alarm = 0; alarm < alarms_.size(); ++alarm) {
      const std::uint64_t raised = simulator_.value(alarms_[alarm]);
      Stimulus& witness = witnesses_[alarm];
      if (raised == 0 || (!witness.empty() && witness.size() <= cycles)) continue;
      witness = stimulus_of(run, std::countr_zero(raised), cycles);
    }
    if (after_cycle) after_cycle(simulator_);
  });
  work_ += run.back().cycles;
  longest_run_ = std::max(longest_run_, cycles);
}

void RandomSearch::add_short_run(Run run,
                                 const std::function<void(const Simulator&)>& after_cycle) {
  for (std::uint64_t phases = 1 + random_.below(3); phases > 0; --phases) {
    add_phase(run, Phase::Kind::kTraffic, shape_.longest_phase);
    play_last(run, after_cycle);
  }
  add_phase(run, Phase::Kind::kSilence, shape_.silence);
  play_last(run, after_cycle);
  runs_ += kRunsAtOnce;
}

Stimulus RandomSearch::stimulus_of(const Run& run, unsigned lane, std::uint64_t cycles) const {
  Stimulus stimulus;
  std::vector<std::uint64_t> inputs(model_.circuit.inputs);
  std::vector<unsigned> lanes(run.size(), lane);
  for (std::size_t index = run.size() - 1; index > 0; --index) {
    const std::vector<std::uint8_t>& parents = run[index].parents;
    lanes[index - 1] = parents.empty() ? lanes[index] : parents[lanes[index]];
  }
  for (std::size_t index = 0; index < run.size(); ++index) {
    const unsigned bit = lanes[index];
    draw_inputs(run[index], inputs, [&] {
      if (stimulus.size() == cycles) return;
      std::vector<bool>& values = stimulus.emplace_back();
      for (const std::uint64_t word : inputs) values.push_back((word >> bit & 1) != 0);
    });
  }
  return stimulus;
}

}  // namespace flitcube
