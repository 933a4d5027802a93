#include <algorithm>
#include <map>
#include <set>

#include "models/engines/engines.h"
#include "tb/experiment/scope.h"
#include "tb/experiment/side_by_side.h"
#include "tb/experiment/studies.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace {

// Takes the place of finite workloads, and sends nothing.
class Bystander final : public Workload {
 public:
  explicit Bystander(Cycle end) : end_(end) {}

  void declare(Needs& needs) const override { needs.takes_routing = false; }
  void start(Scope& scope) override { scope.wake_at(end_); }

 private:
  Cycle end_;
};

Experiment with_bystander(Experiment experiment, const Results& together) {
  if (const auto span = together.attached<Observed>()->finite_work) {
    experiment.workloads.push_back(
        {.name = "the finite workloads",
         .make = [span] { return std::make_unique<Bystander>(span->second); },
         .at = span->first});
  }
  return experiment;
}

// Whether `later` moves the same job on, or takes nodes that `earlier` has left.
bool builds_on(const NamedWorkload& later, const NamedWorkload& earlier) {
  return std::ranges::any_of(earlier.moves, [&](const Relocation& first) {
    const std::set<NodeId> left(first.from.nodes.begin(), first.from.nodes.end());
    return std::ranges::any_of(later.moves, [&](const Relocation& second) {
      return (!first.job.empty() && first.job == second.job) ||
             std::ranges::any_of(second.to.nodes, [&](NodeId node) { return left.contains(node); });
    });
  });
}

}  // namespace

Experiment unwatched(Experiment experiment) {
  experiment.options.vcd.clear();
  experiment.options.vcd_internals = false;
  experiment.options.trace = experiment.options.trace_pins = false;
  return experiment;
}

Experiment as_reference(Experiment experiment) {
  FabricOptions& options = experiment.options;
  options.activity = options.energy_events = false;
  options.fault.reset();
  Engine& engine = experiment.config.engine;
  if (engine != Engine::kRtl || !has_own_rtl(options)) engine = Engine::kFast;
  return unwatched(std::move(experiment));
}

Experiment without_finite(Experiment experiment, const Results& together) {
  std::erase_if(experiment.workloads, [](const NamedWorkload& workload) { return !workload.load; });
  return with_bystander(std::move(experiment), together);
}

Experiment alone(Experiment experiment, std::string_view name, const Results& together) {
  const NamedWorkload kept = experiment[name];
  std::erase_if(experiment.workloads, [&](const NamedWorkload& other) {
    return other.name != name && std::ranges::count(kept.moves, other.name, &Relocation::job) == 0;
  });
  for (Tenant& job : experiment.jobs) {
    const auto move = std::ranges::find(kept.moves, job.name, &Relocation::job);
    if (move != kept.moves.end()) job.place = move->from;
  }
  return kept.load ? without_finite(std::move(experiment), together) : experiment;
}

void add_alone(const Experiment& experiment, Results& together, const Context& context) {
  const Experiment reference = as_reference(experiment);
  const Results unchanged = together;
  SideBySide runs(reference, context);
  std::vector<SideBySide::Id> ids;
  for (const NamedWorkload& workload : experiment.workloads) {
    ids.push_back(runs.add(
        [&](const Context& own) { return run(alone(reference, workload.name, unchanged), own); }));
  }
  for (std::size_t index = 0; index < ids.size(); ++index) {
    const NamedWorkload& workload = experiment.workloads[index];
    Results& own = together.workload(workload.name);
    Results by_itself = runs.take(ids[index]);
    if (!by_itself.ok() && together.ok()) {
      together.fail(workload.name + ", alone: " + by_itself[figures::kFailedChecks].front());
    }
    own.set(figures::kAlone, std::move(by_itself.workload(workload.name)));
  }
}

std::vector<std::optional<Results>> run_without_each(const Experiment& experiment,
                                                     const Results& together,
                                                     const Context& context) {
  const Experiment reference = with_bystander(as_reference(experiment), together);
  const std::vector<NamedWorkload>& all = experiment.workloads;
  SideBySide runs(reference, context);
  std::map<std::ptrdiff_t, SideBySide::Id> ids;
  for (auto gone = all.begin(); gone != all.end(); ++gone) {
    const auto needs_it = [&](const NamedWorkload& later) { return builds_on(later, *gone); };
    if (std::any_of(gone + 1, all.end(), needs_it)) continue;
    const std::ptrdiff_t index = gone - all.begin();
    ids[index] = runs.add([&reference, index](const Context& own) {
      Experiment rest = reference;
      rest.workloads.erase(rest.workloads.begin() + index);
      return run(rest, own);
    });
  }
  std::vector<std::optional<Results>> results(all.size());
  for (const auto& [index, id] : ids) results[index] = runs.take(id);
  return results;
}

}  // namespace flitcube
