// A best-first search. Estimates are too low where messages meet, so the algorithm with the lowest
// is looked at more closely, until that is one whose time is known well enough. A closer look is a
// further step of the estimate, then a trial with less data, and then one at full size. These only
// choose: the cycles that are reported come from the run itself.
#include "tb/workloads/collective/choice.h"

#include <algorithm>
#include <list>
#include <map>
#include <optional>
#include <utility>

#include "tb/experiment/routing_for.h"
#include "tb/workloads/collective/collective.h"
#include "tb/workloads/collective/collective_estimate.h"
#include "tb/workloads/collective/collective_run.h"

namespace flitcube {
namespace {

// How many times too high an estimate is allowed to be.
constexpr double kCloseError = 1.25;
constexpr double kLooseError = 2;
// A trial within these takes milliseconds.
constexpr double kQuickFlits = 10'000;
constexpr NodeId kQuickNodes = 1024;
// Messages that meet lose at least about this much, so a smaller gain is not worth a trial.
constexpr double kLeastLossByMeeting = 1.02;
// Of the firmware on the core rv32, even for a step that sends nothing.
constexpr double kLeastCoreCyclesAStep = 300;

class AlgorithmChooser {
 public:
  AlgorithmChooser(const Experiment& experiment, const Place& place, const std::string& routing,
                   const Context& context)
      : empty_{.network = experiment.network,
               .config = experiment.config,
               .routing = experiment.routing,
               .route_memo = experiment.route_memo},
        place_(place),
        named_routing_(routing),
        context_(context),
        job_(*experiment.network, experiment.config, place.nodes),
        usual_(job_.is_cube() ? Algorithm::kCube : Algorithm::kRing),
        routing_(idle_routing(*experiment.network, experiment.config,
                              routing.empty() ? experiment.routing : routing, experiment.route_memo,
                              context)) {
    // Every engine gives the same cycles.
    empty_.config.engine = Engine::kFast;
    empty_.config.skip = true;
    empty_.options.firmware = experiment.options.firmware;
  }

  Algorithm fastest(Operation operation, ByteCount bytes) const {
    WorkPhase phase(context_, "choosing an algorithm");
    Candidates candidates;
    for (const Named<Algorithm>& row : kAlgorithms) {
      if (!job_.can_run(operation, row.value)) continue;
      const Collective collective = job_.collective({operation, bytes, row.value});
      if (!fits_in_memory(collective)) continue;
      // The first wins a tie.
      candidates.insert(row.value == usual_ ? candidates.begin() : candidates.end(),
                        {estimate_of(collective)});
    }
    if (empty_.config.node.core != CoreKind::kIdeal) return fastest_on_cores(std::move(candidates));
    while (!candidates.empty()) {
      phase.advance(0, 0);
      const auto best = std::ranges::min_element(candidates, {}, &Candidate::cycles);
      const auto doubt = doubt_about(best, candidates);
      if (doubt == candidates.end()) return best->algorithm();
      if (!look_closer(*doubt)) candidates.erase(doubt);
    }
    // Its run will say what is wrong.
    return usual_;
  }

 private:
  // What a candidate's cycles come from.
  enum class Basis : std::uint8_t { kSomeSteps, kLooseEstimate, kCloseEstimate, kFullTrial };

  struct Candidate {
    CollectiveEstimate estimate;
    double cycles = 0;
    Basis basis = Basis::kSomeSteps;

    Algorithm algorithm() const { return estimate.collective().algorithm; }
  };
  using Candidates = std::list<Candidate>;

  // The estimates leave the firmware's time out, so each is tried, unless its steps alone would
  // take too long.
  Algorithm fastest_on_cores(Candidates candidates) const {
    const auto least_cycles = [](const Candidate& candidate) {
      const Collective& collective = candidate.estimate.collective();
      return kLeastCoreCyclesAStep * step_count(collective) * collective.strands();
    };
    candidates.sort(
        [&](const Candidate& a, const Candidate& b) { return least_cycles(a) < least_cycles(b); });
    const Candidate* best = nullptr;
    for (Candidate& candidate : candidates) {
      if (best != nullptr && least_cycles(candidate) >= best->cycles) break;
      bool may_run = true;
      while (may_run && candidate.basis == Basis::kSomeSteps) may_run = look_closer(candidate);
      candidate.basis = Basis::kCloseEstimate;
      if (!may_run || !look_closer(candidate)) continue;
      if (best == nullptr || candidate.cycles < best->cycles) best = &candidate;
    }
    return best != nullptr ? best->algorithm() : usual_;
  }

  // The one to look at before `best` can be taken, or the end if there is none.
  Candidates::iterator doubt_about(Candidates::iterator best, Candidates& all) const {
    if (best->basis == Basis::kSomeSteps) return best;
    if (all.size() == 1) return all.end();
    if (best->basis == Basis::kLooseEstimate) return best;
    for (auto rival = all.begin(); rival != all.end(); ++rival) {
      if (rival == best || !may_beat(*rival, *best)) continue;
      if (rival->basis < Basis::kCloseEstimate) return rival;
      if (best->basis != Basis::kFullTrial) return best;
      if (rival->basis != Basis::kFullTrial) return rival;
    }
    return all.end();
  }

  // An estimate can also be too high. The usual algorithm gets the benefit of that doubt, and so
  // does any that is quick to try.
  bool may_beat(const Candidate& rival, const Candidate& best) const {
    const bool is_quick =
        rival.estimate.flits() <= kQuickFlits && job_.topology().node_count() <= kQuickNodes;
    const bool is_close = rival.estimate.is_tight() || rival.basis >= Basis::kCloseEstimate;
    return (is_quick || rival.algorithm() == usual_) &&
           rival.cycles < (is_close ? kCloseError : kLooseError) * best.cycles;
  }

  CollectiveEstimate estimate_of(const Collective& collective) const {
    const bool is_ring =
        collective.algorithm == Algorithm::kRing && collective.operation != Operation::kAllToAll;
    return {job_, collective, RankRoutes(job_, *routing_, empty_.config.seed),
            is_ring && named_routing_.empty() && is_list(job_.topology(), place_)};
  }

  // False if it cannot run, or may not.
  bool look_closer(Candidate& candidate) const try {
    return candidate.basis == Basis::kSomeSteps ? add_step(candidate) : try_out(candidate);
  } catch (const InputError&) {
    return false;
  }

  bool add_step(Candidate& candidate) const {
    CollectiveEstimate& estimate = candidate.estimate;
    if (!estimate.is_complete()) estimate.add_step();
    // With any other, the run may draw routes that the estimate did not.
    const bool knows_routes = estimate.keeps_to_neighbours() ||
                              routing_->legs() == Routing::Legs::kOne ||
                              routing_->legs() == Routing::Legs::kPlanned;
    const bool is_close = knows_routes && estimate.is_tight();
    candidate.cycles = estimate.cycles();
    if (!is_close && candidate.algorithm() != usual_) candidate.cycles *= kLeastLossByMeeting;
    if (estimate.is_complete()) {
      candidate.basis = is_close ? Basis::kCloseEstimate : Basis::kLooseEstimate;
    }
    const bool is_subcube =
        job_.is_cube() && place_.nodes.size() < job_.topology().endpoint_count();
    return !is_subcube || (knows_routes && estimate.keeps_to_job());
  }

  // A first trial has messages no longer than need be, and shows how far the estimate is off.
  bool try_out(Candidate& candidate) const {
    const CollectiveEstimate& estimate = candidate.estimate;
    const Collective& whole = estimate.collective();
    CollectiveCall call{whole.operation, whole.bytes, whole.algorithm};
    const bool is_short = candidate.basis == Basis::kLooseEstimate && estimate.excess_length() > 2;
    double scale = 1;
    if (is_short) {
      call.bytes = static_cast<ByteCount>(call.bytes / estimate.excess_length());
      CollectiveEstimate shorter = estimate_of(job_.collective(call));
      while (!shorter.is_complete()) shorter.add_step();
      scale = estimate.cycles() / std::max(shorter.cycles(), 1.0);
    }
    Experiment trial = empty_;
    trial.add(collective_workload("trial", place_, call, named_routing_));
    const Results results = run(trial, context_);
    candidate.cycles = scale * static_cast<double>(results[figures::kCycles]);
    candidate.basis = is_short ? Basis::kCloseEstimate : Basis::kFullTrial;
    return results.ok();
  }

  Experiment empty_;
  const Place& place_;
  const std::string& named_routing_;
  const Context& context_;
  CollectiveJob job_;
  // What the place suggests whatever the size. The choice must not be slower.
  Algorithm usual_;
  std::unique_ptr<Routing> routing_;
};

}  // namespace

void choose_algorithms(const Experiment& experiment, const Place& place, const std::string& routing,
                       std::span<CollectiveCall> calls, const Context& context) {
  std::optional<AlgorithmChooser> chooser;
  std::map<std::pair<Operation, ByteCount>, std::optional<Algorithm>> chosen;
  for (CollectiveCall& call : calls) {
    if (call.algorithm) continue;
    if (!chooser) chooser.emplace(experiment, place, routing, context);
    std::optional<Algorithm>& algorithm = chosen[{call.operation, call.bytes}];
    if (!algorithm) algorithm = chooser->fastest(call.operation, call.bytes);
    call.algorithm = algorithm;
  }
}

}  // namespace flitcube
