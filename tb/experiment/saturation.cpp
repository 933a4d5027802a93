#include <algorithm>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "sw/base/input_error.h"
#include "tb/experiment/rate_search.h"
#include "tb/experiment/side_by_side.h"
#include "tb/experiment/studies.h"
#include "tb/experiment/window.h"
#include "tb/measure/load_figures.h"

namespace flitcube {
namespace {

TrialFinding finding_of(const Results& own) {
  using namespace figures;
  const Measurement& measured = *own.attached<Measurement>();
  const double* const bound = own.find(kSaturationBound);
  return {!own[kSettled]    ? Stability::kTooShortToTell
          : own[kSaturated] ? Stability::kSaturated
                            : Stability::kStable,
          measured.longest_wait, measured.was_cut_short, measured.memory_cycles,
          bound != nullptr ? std::optional(*bound) : std::nullopt};
}

Results curve_point(const Results& own) {
  using namespace figures;
  const Measurement& measured = *own.attached<Measurement>();
  const BatchMeans& latency = measured.tally.latency.batches;
  Results point;
  point.set(kOffered, own[kOffered])
      .set(kAccepted, own[kAccepted])
      .set(kMeanLatency, latency.mean());
  point.set(kCi95, measured.was_cut_short ? std::nullopt : latency.ci95());
  point.set(kSaturated, own[kSaturated])
      .set(kSettled, own[kSettled])
      .set(kWindowCycles, measured.window);
  return point.set(kOfferedBytes, own[kOfferedBytes]).set(kGoodput, own[kGoodput]);
}

// The runs that count are those that a RateSearch asks for, one after another. Spare threads only
// make early the ones that it is likely to ask for, so they cannot change the result.
class Search {
 public:
  Search(const Experiment& experiment, std::string_view name, const Context& context)
      : experiment_(experiment),
        name_(name),
        load_(experiment_[name].load.value()),
        context_(context),
        runs_(experiment_, context) {}

  Results run(Experiment& at_knee) && {
    std::map<double, Results> points;
    Trial knee = search_.knee();
    Results at;
    for (auto trial = search_.next(); trial && at.ok(); trial = search_.next()) {
      Results results = results_of({*trial});
      const TrialFinding finding = finding_of(results.workload(name_));
      search_.note(*trial, finding);
      points[trial->rate] = curve_point(results.workload(name_));
      if (results.ok() && *trial != search_.knee()) continue;
      knee = *trial;
      at = std::move(results);
    }
    at_knee = experiment_at({knee});
    at_knee[name_].load.value().patience = load_.patience;
    if (knee.rate == 0) at = flitcube::run(at_knee, context_);
    Results& own = at.workload(name_);
    Table curve;
    for (auto& [rate, point] : points) curve.push_back(std::move(point));
    Results found;
    found.set(figures::kSaturation, knee.rate);
    found.set(figures::kSaturationBytes, knee.rate * own.attached<Measurement>()->bytes_a_flit);
    own = found.set(figures::kCurve, std::move(curve)).add(own);
    if (const auto step = diagnosis_after(search_); step && at.ok()) own.add(results_of(*step));
    return at;
  }

 private:
  struct Step {
    Trial trial;
    bool is_diagnosis = false;

    friend auto operator<=>(const Step&, const Step&) = default;
  };

  std::optional<Step> diagnosis_after(const RateSearch& search) const {
    const std::optional<Trial> overload = search.overload();
    return load_.diagnoses && overload ? std::optional(Step{*overload, true}) : std::nullopt;
  }

  // `step` is the search's next.
  Results results_of(Step step) {
    while (!started_.contains(step) || !runs_.has_ended(started_.at(step))) {
      line_up(likely_steps());
      runs_.wait();
    }
    return runs_.take(started_.extract(step).mapped());
  }

  std::vector<Step> likely_steps() const {
    std::vector<Step> steps;
    RateSearch ahead = search_;
    // Guesses that cannot agree with each other might never come to an end.
    constexpr std::size_t kFurthest = 100;
    for (auto trial = ahead.next(); trial && steps.size() < kFurthest; trial = ahead.next()) {
      const auto run = started_.find(steps.emplace_back(Step{*trial}));
      const Results* const known = run != started_.end() ? runs_.results_of(run->second) : nullptr;
      ahead.note(*trial,
                 known != nullptr ? finding_of(known->workload(name_)) : ahead.guess(*trial));
    }
    if (const auto step = diagnosis_after(ahead)) steps.push_back(*step);
    return steps;
  }

  // Runs that have ended stay, since the search may yet turn their way.
  void line_up(const std::vector<Step>& steps) {
    std::erase_if(started_, [&](const auto& run) {
      if (runs_.has_ended(run.second) || std::ranges::count(steps, run.first) != 0) return false;
      runs_.drop(run.second);
      return true;
    });
    for (const Step step : steps) {
      if (const auto run = started_.find(step); run != started_.end()) {
        runs_.put_last(run->second);
      } else {
        started_[step] = runs_.add(std::bind_front(&Search::perform, this, step));
      }
    }
  }

  // On any thread.
  Results perform(Step step, const Context& context) const {
    if (!step.is_diagnosis) return flitcube::run(experiment_at(step), context);
    Results diagnosis;
    add_diagnosis(experiment_at(step), name_, context, diagnosis);
    return diagnosis;
  }

  // The other workloads must keep their loads up for as long.
  Experiment experiment_at(Step step) const {
    const auto [rate, cycles] = step.trial;
    Experiment experiment = experiment_;
    Cycle warmup = load_.warmup;
    if (!step.is_diagnosis && cycles > load_.cycles) warmup = std::max(warmup, cycles / 10);
    const Cycle end = experiment[name_].at + warmup + cycles;
    for (NamedWorkload& workload : experiment.workloads) {
      Load& load = workload.load.value();
      load.diagnoses = false;
      load.cycles = std::max(load.cycles, end - std::min(end, workload.at + load.warmup));
    }
    Load& load = experiment[name_].load.value();
    load.rate = rate;
    load.warmup = warmup;
    load.cycles = cycles;
    if (!step.is_diagnosis) load.patience = Patience::kUntilDecided;
    return experiment;
  }

  Experiment experiment_;
  std::string name_;
  Load load_;
  const Context& context_;
  RateSearch search_{load_.cycles};
  std::map<Step, SideBySide::Id> started_;
  // Last, so that its threads stop before what they read is gone.
  SideBySide runs_;
};

}  // namespace

Results find_saturation(Experiment& experiment, std::string_view name, const Context& context) {
  for (const NamedWorkload& workload : experiment.workloads) {
    if (workload.load) continue;
    throw InputError("the search for saturation needs a steady load, but " + workload.name +
                     " comes to an end");
  }
  return Search(experiment, name, context).run(experiment);
}

}  // namespace flitcube
