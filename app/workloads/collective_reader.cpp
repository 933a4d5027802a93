#include <fmt/format.h>

#include <algorithm>

#include "app/terminal/program_context.h"
#include "app/workloads/call_options.h"
#include "app/workloads/common_fields.h"
#include "app/workloads/common_options.h"
#include "app/workloads/comparison.h"
#include "app/workloads/notices.h"
#include "sw/base/text.h"
#include "tb/workloads/collective/collective.h"
#include "tb/workloads/program/scheduled_collective.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Rows kAlgorithmRuns{"algorithms", units::kNone,
                              "the results of each algorithm; the outer keys are the default's"};
constexpr Real kOverBound{
    "over_bound", {"×", 3}, "cycles over bound_cycles", kLower, "over the bound"};

}  // namespace
}  // namespace figures

namespace {

class CollectiveReader final : public WorkloadReader {
 public:
  void declare(Options& options) override {
    given_.declare(options);
    options.add("--on", on_, any_text("PLACE"), "The job's place, if it is not the whole network");
    options.flag("--compare", compares_, "Run every algorithm that suits the job, side by side")
        .excludes({"--algorithm", "--vcd"},
                  "--compare runs every algorithm, so it does not go with {}");
    add_routing_option(options, routing, "How messages go between nodes that are no neighbours");
  }

  std::string implied_topology() override { return on_ ? cube_implied_by("--on", *on_) : ""; }

  void open_network(Invocation& invocation, const std::string& implied) override {
    if (!given_.names_collective())
      throw InputError("collective needs --op, such as all-reduce, or else --msccl");
    WorkloadReader::open_network(invocation, implied);
  }

  void add_to(Experiment& experiment, Invocation& invocation) override {
    comparison_.is_played = invocation.shared().html && !is_in_file;
    const Topology& network = *experiment.network;
    place_ = on_ ? place_of("--on", *on_, network) : whole_network(network);
    schedule_ = given_.read_schedule();
    if (schedule_) {
      const Collective& collective = schedule_->collective;
      call_ = {collective.operation, collective.bytes};
      add(schedule_workload(name, place_, schedule_, routing.value_or("")), experiment);
      // Its rivals take the same nodes.
      if (place_.nodes.size() > collective.ranks) {
        place_ = {{place_.nodes.begin(), place_.nodes.begin() + collective.ranks}};
      }
    }
    job_.emplace(network, experiment.config, place_.nodes);
    if (schedule_) return;
    call_ = given_.call();
    if (call_.algorithm) job_->collective(call_);
    add(workload_of(call_), experiment);
  }

  Results study(Experiment& experiment, const Runner& run) override {
    if (!compares_) return run(experiment);
    SideBySide runs(experiment, program_context());
    const SideBySide::Id own = runs.add(Comparison::own_run(experiment, run));
    // Which algorithm is the default, and so no rival, shows only in its run.
    std::vector<std::pair<std::string_view, SideBySide::Id>> rivals;
    for (const Named<Algorithm>& row : kAlgorithms) {
      if (!job_.value().can_run(call_.operation, row.value)) continue;
      const NamedWorkload rival = workload_of({call_.operation, call_.bytes, row.value});
      rivals.emplace_back(row.name, runs.add([&, rival](const Context& context) {
        return flitcube::run(comparison_.with(rival, experiment), context);
      }));
    }
    Results results = runs.take(own);
    const auto chosen = std::ranges::find(rivals, results.workload(name)[figures::kAlgorithm],
                                          [](const auto& rival) { return rival.first; });
    if (chosen != rivals.end()) {
      runs.drop(chosen->second);
      rivals.erase(chosen);
    }
    for (const auto& [algorithm, rival] : rivals) {
      try {
        comparison_.add(runs.take(rival), name);
      } catch (const InputError& cause) {
        results.workload(name).notice(fmt::format("{} cannot run: {}.", algorithm, cause.what()));
      }
    }
    return results;
  }

  void show(const Results& own, Invocation& invocation, Outcome& outcome) override {
    using namespace figures;
    Table runs =
        comparison_.show(own, kAlgorithm, kAlgorithmRuns, has_company, invocation, outcome);
    const auto bound = static_cast<double>(own[kBoundCycles]);
    for (Results& run : runs) {
      run.set(kOverBound,
              bound == 0 ? std::nullopt : std::optional(static_cast<double>(run[kCycles]) / bound));
    }
    const std::string choice =
        call_.algorithm || schedule_
            ? ""
            : fmt::format("It took {}, which should be the fastest here.\n", own[kAlgorithm]);
    outcome.text =
        fmt::format("{} of {} bytes on {} node{}; the bound is {} cycles.\n{}\n{}{}",
                    own[kOperation], with_commas(own[kOperandBytes]), with_commas(own[kRanks]),
                    own[kRanks] == 1 ? "" : "s", with_commas(own[kBoundCycles]), choice,
                    table_text(runs, {&kAlgorithm, &kCycles, &kSeconds, &kOverBound, &kMessages,
                                      &kBlockedCycles, &kBytesVerified, &kEnergy}),
                    outcome.text);
    if (schedule_) given_.notice_padding(*schedule_, outcome.notices);
    if (schedule_ && invocation.config.node.core != CoreKind::kIdeal) {
      outcome.notices.emplace_back(
          "No firmware runs a schedule, so its steps take no time on any core.");
    }
    const bool crosses_dimensions = own[kAlgorithm] == "cube" || own[kAlgorithm] == "butterfly";
    const bool stays_among_neighbours = job_.value().is_cube() && crosses_dimensions && !compares_;
    if (!stays_among_neighbours) notice_long_routes(outcome, invocation, own[kRouting]);
  }

 private:
  NamedWorkload workload_of(const CollectiveCall& call) const {
    return collective_workload(name, place_, call, routing.value_or(""));
  }

  CallOptions given_;
  std::shared_ptr<const ChunkSchedule> schedule_;
  CollectiveCall call_;
  std::optional<std::string> on_;
  bool compares_ = false;
  Place place_;
  std::optional<CollectiveJob> job_;
  Comparison comparison_;
};

}  // namespace

WorkloadKind collective_kind() {
  return {"collective",
          WorkloadKind::Role::kFinite,
          [] { return std::make_unique<CollectiveReader>(); },
          "Run a collective operation, such as all-reduce, and check its result",
          "--topology cube:4 --op all-reduce --bytes 64KiB --compare",
          true};
}

}  // namespace flitcube
