// One run of an experiment.
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "models/config/settings.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "tb/checkers/verdict_figures.h"
#include "tb/diagnosis/diagnosis_figures.h"
#include "tb/experiment/seat.h"
#include "tb/experiment/studies.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace {

// Endless workloads would hide a finite one that is stuck. So they stop once no finite one has
// moved for this long, and for as long as the run had lasted by then.
constexpr Cycle kPatience = 100'000;

FabricOptions options_for(const Experiment& experiment, const Context& context) {
  const auto own = std::ranges::count(experiment.workloads, false, &NamedWorkload::is_backdrop);
  if (own == 0 || own > static_cast<std::ptrdiff_t>(kMaxWorkloads)) {
    throw InputError(
        fmt::format("an experiment has 1 to {} workloads", with_commas(kMaxWorkloads)));
  }
  FabricOptions options = experiment.options;
  options.context = &context;
  options.accounts = own + (own < std::ssize(experiment.workloads) ? 1 : 0);
  options.vnets.clear();
  for (const NamedWorkload& workload : experiment.workloads) {
    try {
      require_vnet(experiment.config.router, workload.vnet);
      const ExpectedWork work =
          workload.expected ? workload.expected(experiment, workload) : ExpectedWork{};
      options.expected.flits += work.flits;
      options.expected.packets += work.packets;
    } catch (const InputError& cause) {
      throw WorkloadError(workload.name, cause);
    }
    if (!workload.is_backdrop) options.vnets.push_back(workload.vnet);
  }
  return options;
}

// Endless workloads by themselves keep to their windows. Beside finite ones they send, and are
// measured, until the last of those has ended. When the figures end, what is still queued is
// discarded and the network drains, so that an overloaded run gets every check too.
class Simulation {
 public:
  // The congestion of the workload `diagnosed` is watched in any case.
  Simulation(const Experiment& experiment, const Context& context, std::string_view diagnosed = "")
      : stage_(experiment, options_for(experiment, context)), context_(context) {
    std::vector<Needs*> needs;
    std::vector<Scope*> scopes;
    Account accounts = 0;
    for (const NamedWorkload& entry : experiment.workloads) {
      const auto account = entry.is_backdrop ? fabric().options().accounts - 1 : accounts++;
      Seat& seat = seats_.emplace_back(stage_, entry, account, watch_for(entry, diagnosed));
      (entry.load ? endless_ : finite_).push_back(&seat);
      needs.push_back(&seat.needs);
      scopes.push_back(&seat);
    }
    stage_.routes.emplace(experiment, std::move(needs), std::move(scopes), context);
    stage_.on_end = [this](const Seat& seat) { on_end(seat); };
    for (Seat& seat : seats_) {
      try {
        seat.workload->start(seat);
      } catch (const InputError& cause) {
        throw WorkloadError(seat.entry.name, cause);
      }
    }
    for (Seat& seat : seats_) {
      if (is_free_to_start(seat)) seat.wake_at(seat.entry.at);
    }
  }

  std::optional<Diagnosis> diagnosis_of(std::string_view name) {
    Window& window = *(*std::ranges::find(endless_, name, [](Seat* seat) -> std::string_view {
                        return seat->entry.name;
                      }))->window();
    advance([&] { return window.has_closed(); });
    return window.diagnosis();
  }

  Results results() {
    stage_.end = advance([&] { return has_given_up(); });
    stage_.last_cycle = fabric().now();
    for (Seat* seat : endless_) {
      stage_.last_cycle = std::max(stage_.last_cycle, seat->meter().window_end());
    }
    Observed observed{.trace = fabric().trace(), .activity = fabric().activity()};
    const Counters total = fabric().counters();
    std::vector<Counters> counters;
    for (unsigned account = 0; account < fabric().options().accounts; ++account) {
      counters.push_back(fabric().counters(account));
    }

    // The figures end here, but the checks need an empty network.
    if (stage_.end == RunEnd::kReachedCycle) {
      for (Seat* seat : endless_) seat->meter().stop();
      fabric().discard_queued();
      stage_.end = fabric().run();
    }
    observed.verdict = judge(fabric(), stage_.end);
    audit_credits(fabric(), observed.verdict);
    Results each;
    for (Seat& seat : seats_) {
      observed.verdict.counters = counters[seat.account()];
      each.group(figures::kWorkload, seat.entry.name) = seat.judged_results(observed.verdict);
    }
    observed.verdict.counters = total;
    return summary(std::move(each), std::move(observed));
  }

 private:
  Fabric& fabric() { return stage_.fabric; }

  // The flits of finite workloads are not seen, so no cause could be trusted beside them.
  Window::Watch watch_for(const NamedWorkload& entry, std::string_view diagnosed) const {
    if (!entry.load || entry.is_backdrop) return Window::Watch::kNothing;
    if (entry.name == diagnosed) return Window::Watch::kCongestion;
    const bool diagnoses =
        entry.load->diagnoses && !stage_.has_finite_workloads && has_known_ways(stage_.experiment);
    return diagnoses ? Window::Watch::kCongestionIfLikely : Window::Watch::kChannels;
  }

  bool is_free_to_start(const Seat& seat) const {
    return seat.entry.moves.empty() || std::ranges::none_of(finite_, [&](const Seat* other) {
             return other->ended == kNever && waits_for(seat.entry, other->entry);
           });
  }

  void on_end(const Seat& ended) {
    for (Seat* seat : finite_) {
      if (waits_for(seat->entry, ended.entry) && is_free_to_start(*seat))
        seat->wake_at(seat->entry.at);
    }
    if (++ended_ == finite_.size()) end_load();
  }

  void end_load() {
    if (finite_work_ || finite_.empty()) return;
    const Cycle now = fabric().now();
    Cycle start = now;
    for (const Seat* seat : finite_) start = std::min(start, seat->started);
    finite_work_ = {start, now};
    const Cycle recovery = stage_.experiment.awaits_recovery ? now - start : 0;
    for (Seat* seat : endless_) seat->meter().close(now + 1, now + 1 + recovery);
  }

  // A drain that takes longer than all the rest is not waited for. Nor is that of a load that was
  // cut short, once the others have their measured packets.
  bool has_given_up() {
    if (endless_.empty() || ended_ != finite_.size()) return false;
    bool is_any_cut_short = false;
    for (Seat* seat : endless_) {
      if (!seat->window()->is_cut_short()) continue;
      if (seat->meter().load().patience == Patience::kUntilDecided) return true;
      is_any_cut_short = true;
    }
    return std::ranges::all_of(endless_, [&](Seat* seat) {
      const Window& window = *seat->window();
      return window.next_look() == kNever ||
             (is_any_cut_short && window.has_closed() && seat->meter().tally().under_way == 0);
    });
  }

  RunEnd advance(const std::function<bool()>& is_enough) {
    WorkPhase phase(context_, "simulating");
    Cycle length = 0;
    for (Seat* seat : endless_) length = std::max(length, seat->meter().window_end());
    if (!finite_.empty()) length = 0;
    RunEnd end = RunEnd::kReachedCycle;
    while (end == RunEnd::kReachedCycle && !is_enough()) {
      // Each stop costs the accelerator a period that it could have skipped.
      const Cycle now = fabric().now();
      Cycle until = now + (endless_.empty() ? now + (1 << 20) : std::max(length, now) / 100 + 64);
      for (Seat* seat : endless_) until = std::min(until, seat->window()->next_look());
      end = fabric().run(until);
      phase.advance(std::min(fabric().now(), length), length);
      for (Seat* seat : finite_) seat->check_for_end();
      if (!endless_.empty() && !finite_.empty() && !finite_work_) watch_for_standstill();
      if (end != RunEnd::kReachedCycle) end_load();
      for (Seat* seat : endless_) {
        Window& window = *seat->window();
        while (end == RunEnd::kReachedCycle ? window.next_look() <= fabric().now()
                                            : !window.has_closed()) {
          window.look();
        }
      }
    }
    return end;
  }

  void watch_for_standstill() {
    const Cycle now = fabric().now();
    if (now < next_watch_) return;
    next_watch_ = now + kPatience / 10;
    std::uint64_t hops = 0;
    for (const Seat* seat : finite_) {
      hops += fabric().counters(seat->account()).flit_hops;
      last_movement_ = std::max(last_movement_, seat->last_wake());
    }
    if (std::exchange(finite_hops_, hops) != hops) last_movement_ = std::max(last_movement_, now);
    if (now < 2 * (last_movement_ + fabric().config().node.startup_cycles) + kPatience) return;
    has_stood_still_ = true;
    end_load();
  }

  Results summary(Results each, Observed observed) {
    using namespace figures;
    const bool is_idle = endless_.empty() && ended_ == finite_.size() && observed.verdict.ok();
    observed.cycles = is_idle ? finite_work_.value().second : stage_.last_cycle;
    observed.finite_work = finite_work_;
    Results results;
    results.set(kCycles, observed.cycles).set(kSeconds, fabric().config().seconds(observed.cycles));
    Table timeline;
    for (const Seat& seat : seats_) {
      const Results& own = std::get<Results>(each.find(seat.entry.name)->value);
      const auto& failures = own[kFailedChecks];
      for (std::size_t at = observed.verdict.failures.size(); at < failures.size(); ++at) {
        results.fail(seat.entry.name + ": " + failures[at]);
      }
      Results& span = timeline.emplace_back().set(kName, seat.entry.name);
      span.set(kStart, seat.started == kNever ? std::nullopt : std::optional(seat.started));
      span.set(kEnd, std::min(seat.ended, stage_.last_cycle));
      if (seats_.size() > 1 || !seat.entry.load) continue;
      const Measurement& measured = *own.attached<Measurement>();
      observed.activity = measured.activity;
      observed.first_cycle = measured.window_start;
      observed.cycles = measured.window;
    }
    report_verdict(observed.verdict, results);
    if (seats_.size() > 1) {
      const std::string cycle =
          report_dependencies(fabric().topology(), stage_.routes.value().cycle(), results);
      if (!cycle.empty()) results.notice("Taken together, " + cycle + ".");
    }
    for (const std::string& notice : stage_.routes.value().notices()) results.notice(notice);
    if (has_stood_still_) {
      results.notice(
          fmt::format("The traffic stopped in cycle {}, as nothing else had moved for long.",
                      with_commas(finite_work_.value().second)));
    }
    results.set(kTimeline, std::move(timeline)).set(kWorkloads, std::move(each));
    results.attach(std::move(observed));
    return results;
  }

  Stage stage_;
  const Context& context_;
  std::deque<Seat> seats_;
  std::vector<Seat*> endless_;
  std::vector<Seat*> finite_;
  std::size_t ended_ = 0;
  std::optional<std::pair<Cycle, Cycle>> finite_work_;
  std::uint64_t finite_hops_ = 0;
  Cycle last_movement_ = 0;
  Cycle next_watch_ = 0;
  bool has_stood_still_ = false;
};

}  // namespace

bool has_known_ways(const Experiment& experiment) {
  return experiment.routing != kAdaptiveRouting &&
         std::ranges::all_of(experiment.workloads, [](const NamedWorkload& workload) {
           return !workload.load || workload.load->has_known_ways;
         });
}

void add_diagnosis(const Experiment& experiment, std::string_view name, const Context& context,
                   Results& results) {
  if (!has_known_ways(experiment)) return;
  const Experiment watched = unwatched(experiment);
  if (const auto diagnosis = Simulation(watched, context, name).diagnosis_of(name)) {
    report_diagnosis(*diagnosis, *experiment.network, experiment.config, results);
  }
}

Results run(const Experiment& experiment, const Context& context) {
  Results results = Simulation(experiment, context).results();
  for (const NamedWorkload& workload : experiment.workloads) {
    if (!workload.load || !workload.load->diagnoses) continue;
    Results& own = results.workload(workload.name);
    if (own.attached<Measurement>()->lacks_diagnosis)
      add_diagnosis(experiment, workload.name, context, own);
  }
  return results;
}

}  // namespace flitcube
