#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "app/formats/layout_file.h"
#include "app/terminal/program_context.h"
#include "app/terminal/status_line.h"
#include "app/workloads/common_fields.h"
#include "app/workloads/comparison.h"
#include "app/workloads/move_fields.h"
#include "sw/base/files.h"
#include "sw/base/text.h"
#include "tb/migration/timing_of.h"
#include "tb/workloads/move/move_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Rows kStrategyRuns{"strategies", units::kNone,
                             "the results of each strategy; the outer keys are multipath's"};

}  // namespace
}  // namespace figures

namespace {

std::string background_table(const Table& runs) {
  using namespace figures;
  if (runs[0].find(kBackground) == nullptr) return "";
  Table rows;
  for (const Results& run : runs)
    rows.push_back(Results(run[kBackground]).set(kStrategy, run[kStrategy]));
  return "\n" + table_text(rows, {&kStrategy, &kCyclesAlone, &kSlowdown, &kLatencyWith,
                                  &kLatencyAlone, &kAddedDelay});
}

class MigrateReader final : public MoveReader {
 public:
  void declare(Options& options) override {
    move_.declare(options, !is_in_file);
    declare_transport(options);
    options.flag("--compare", compares_, "Run every strategy, side by side")
        .excludes({"--strategy", "--vcd"},
                  "--compare runs every strategy, so it does not go with {}");
    options.add("--background", background_, any_text("PATTERN:RATE"),
                "Other jobs' traffic, such as uniform:0.2");
    add_routing_option(options, routing, "How that traffic is routed")
        .needs("--background", "--routing is for the traffic of --background, which is missing");
    options
        .add("--image", image_, input_file(),
             "A file to spread over the job's nodes, in place of a pattern")
        .excludes({"--bytes"}, "--image sets the size of the images, so {} cannot");
    options
        .add("--output", output_, output_file(),
             "Where to write that file, as read back from the nodes' new places")
        .needs("--image", "--output reads back the file given by --image, which is missing");
    if (!is_in_file) return;
    options.add("--job", job_, any_text("NAME"), "The job to move")
        .excludes({"--from", "--image"},
                  "--job has a place and data of its own, so it does not go with {}");
  }

  std::string implied_topology() override {
    if (!job_ && is_in_file && move_.from.empty()) throw InputError("a move needs --job or --from");
    return job_ ? "" : cube_implied_by("--from", move_.from);
  }

  void add_to(Experiment& experiment, Invocation& invocation) override {
    comparison_.is_played = invocation.shared().html && !is_in_file;
    const Topology& network = *experiment.network;
    from_ = job_ ? for_option("--job", [&] { return experiment.place_of(*job_); })
                 : place_of("--from", move_.from, network);
    if (image_) {
      const std::uint64_t nodes = from_.nodes.size();
      file_ = read_file(*image_, std::min(nodes * kMaxImageBytes, kMaxTotalImageBytes),
                        program_context());
      move_.bytes = static_cast<ByteCount>(divide_rounding_up(file_.size(), nodes));
    }
    const Place to = place_of("--to", move_.to, network);
    if (is_in_file) for_option("--to", [&] { targets_of(network, from_, to); });
    plan_ = move_.plan(network, experiment.config, from_);
    if (background_) find_neighbours(experiment);
    spec_ = spec_of(plan_, experiment);
    for_option("--to", [&] { add(move_workload(name, spec_, experiment), experiment); });
  }

  Results study(Experiment& experiment, const Runner& run) override {
    if (!compares_) return study_move(spec_, experiment, run, program_context());
    SideBySide runs(experiment, program_context());
    const SideBySide::Id own = runs.add(Comparison::own_run(experiment, [&](Experiment& copy) {
      return study_move(spec_, copy, run, program_context());
    }));
    std::vector<SideBySide::Id> rivals;
    for (const Named<Strategy>& row : kStrategies) {
      if (row.value == move_.strategy || (is_live_ && row.value == Strategy::kStepwise)) continue;
      rivals.push_back(runs.add([&, strategy = row.value](const Context& context) {
        return run_rival(strategy, experiment, context);
      }));
    }
    Results results = runs.take(own);
    for (const SideBySide::Id id : rivals) {
      const Results rival = runs.take(id);
      comparison_.add(rival, name);
      if (comparison_.is_played) rival_plans_.push_back(*rival.attached<MovePlan>());
    }
    return results;
  }

  void show(const Results& own, Invocation& invocation, Outcome& outcome) override {
    using namespace figures;
    const Topology& network = invocation.topology();
    const Table runs =
        comparison_.show(own, kStrategy, kStrategyRuns, has_company, invocation, outcome);
    std::string text =
        table_text(runs, {&kStrategy, &kNodesMoved, &kPathsPerNode, &kCycles, &kSeconds, &kDowntime,
                          &kLiveRounds, &kBytesSent, &kBlockedCycles, &kBytesVerified, &kEnergy});
    if (const Results& phases = own[kPhases]; phases[kMigrate] != own[kCycles]) {
      text += fmt::format("Of the cycles, {} suspend the job and {} resume it.\n",
                          with_commas(phases[kSuspend]), with_commas(phases[kResume]));
    }
    text += background_table(runs);
    if (network.has_unequal_links()) {
      text +=
          fmt::format("No plan whose sends share no channel migrates in fewer than {} cycles.\n",
                      with_commas(own[kBoundCycles]));
    }
    outcome.text = text + reliability_text(own) + outcome.text;
    outcome.moves_began = own.attached<Moved>()->began;
    is_ok_ = outcome.ok;
    if (!invocation.shared().html) return;
    outcome.detail.update({{"moves", moves_json(network, plan_)},
                           {"bytes", move_.bytes},
                           {"places",
                            {{{"partition", to_string(network, plan_.from)}},
                             {{"partition", to_string(network, plan_.to)}}}}});
    for (std::size_t rival = 0; rival < rival_plans_.size(); ++rival)
      outcome.detail["rivals"][rival]["moves"] = moves_json(network, rival_plans_[rival]);
  }

  void write_files(const Results& own) override {
    const std::vector<std::uint8_t>& content = own.attached<Moved>()->content;
    if (is_ok_ && output_) write_output(*output_, std::string(content.begin(), content.end()));
  }

 private:
  Results run_rival(Strategy strategy, const Experiment& experiment, const Context& context) const {
    MoveArguments other = move_;
    other.strategy = strategy;
    MovePlan plan = other.plan(*experiment.network, experiment.config, from_);
    const MoveSpec spec = spec_of(plan, experiment);
    Experiment rival = comparison_.with(move_workload(name, spec, experiment), experiment);
    const Runner plainly = [&](Experiment& edited) { return flitcube::run(edited, context); };
    Results results = study_move(spec, rival, plainly, context);
    results.attach(std::move(plan));
    return results;
  }

  MoveSpec spec_of(const MovePlan& plan, const Experiment& experiment) const {
    MoveSpec spec{migration_of(plan, move_.bytes), plan_summary(plan)};
    spec.plan.set(
        figures::kBoundCycles,
        ChannelBound(*experiment.network, experiment.config).cycles_at_least(plan, move_.bytes));
    spec.migration.jobs[0].name = job_.value_or("");
    if (image_)
      spec.migration.content = {reinterpret_cast<const std::uint8_t*>(file_.data()), file_.size()};
    return with_transport(std::move(spec), experiment);
  }

  // The pattern acts on the whole network, less the move's two places.
  void find_neighbours(const Experiment& experiment) {
    const Topology& network = *experiment.network;
    const JobLoad load = parse_load(background_.value(), "--background", kMaxTrafficRate);
    TrafficSpec spec{.pattern = make_pattern(load.pattern, network, experiment.config.seed),
                     .routing = routing.value_or(std::string(kDefaultRouting))};
    spec.rate = load.rate;
    spec.absent.resize(network.endpoint_count());
    for (const NodeMove& move : plan_.moves) spec.absent[move.from] = spec.absent[move.to] = true;
    Place others = whole_network(network);
    std::erase_if(others.nodes, [&](NodeId node) { return spec.absent[node]; });
    if (others.nodes.size() < 2) {
      throw InputError(
          "--background needs nodes for the other jobs, but the move's two places fill " +
          network.name());
    }
    neighbours_ = {{"moved", from_}, {"others", others, spec}};
  }

  MoveArguments move_;
  bool compares_ = false;
  std::optional<std::string> background_;
  std::optional<std::string> image_;
  std::optional<std::string> output_;
  std::optional<std::string> job_;
  Place from_;
  std::string file_;
  MovePlan plan_;
  std::vector<MovePlan> rival_plans_;
  MoveSpec spec_;
  Comparison comparison_;
  bool is_ok_ = false;
};

}  // namespace

WorkloadKind migrate_kind() {
  return {"migrate",
          WorkloadKind::Role::kMove,
          [] { return std::make_unique<MigrateReader>(); },
          "Move one job through the fabric, and check every byte",
          "--from 0000xx --to 0xx100 --compare",
          true};
}

}  // namespace flitcube
