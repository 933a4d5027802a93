#include <fmt/format.h>

#include <algorithm>

#include "app/formats/layout_file.h"
#include "app/terminal/program_context.h"
#include "app/workloads/common_fields.h"
#include "app/workloads/move_fields.h"
#include "sw/base/text.h"
#include "sw/compaction/occupancy.h"
#include "tb/migration/timing_of.h"
#include "tb/workloads/move/move_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Text kSchedule{"schedule", units::kNone,
                         "what ran: concurrent gives way to serial where that is faster", kNeither,
                         "schedule"};
constexpr Whole kCutBound{"bound_cycles", units::kCycles, "no schedule reaches these places sooner",
                          kNeither, "cut bound"};
constexpr Whole kJobsMoved{"jobs_moved", units::kNone, "that changed their places", kLower,
                           "jobs moved"};
constexpr Whole kLargestFreeBefore{"largest_free_before", units::kNodes,
                                   "of the largest free partition, before"};
constexpr Whole kLargestFree{
    "largest_free", units::kNodes,  "of the largest free partition, after",
    kHigher,        "largest free", "{largest_free_before} -> {largest_free} nodes"};
constexpr Rows kLayoutBefore{"layout_before", units::kNone, "where the jobs were"};
constexpr Rows kLayout{"layout", units::kNone, "where they are now"};
constexpr Text kPartition{"partition", units::kNone, "its place"};

}  // namespace
}  // namespace figures

namespace {

constexpr std::size_t kJobsShown = 12;

Table layout_table(const Geometry& geometry, const Layout& layout) {
  Table table;
  for (const Job& job : layout) {
    table.emplace_back()
        .set(figures::kJob, job.name)
        .set(figures::kPartition, to_string(geometry, job.partition));
  }
  return table;
}

std::string neighbours_text(const Results& costs) {
  using namespace figures;
  Table harmed = costs[kJobs];
  std::erase_if(harmed, [](const Results& job) { return !job[kMoved] && job[kAddedDelay] <= 0; });
  std::ranges::stable_sort(harmed, std::greater(),
                           [](const Results& job) { return job[kAddedDelay]; });
  return "\n" +
         table_text(
             harmed,
             {&kJob, &kJobNodes, &kJobCyclesStill, &kLatencyWith, &kLatencyAlone, &kAddedDelay},
             kJobsShown) +
         worded(
             "Moved jobs stood still for {stood_still} node-cycles, and packets took {added_delay} "
             "cycles more in all.\n"
             "[The mean latency of a job that stayed rose {worst_latency_ratio} times at most.\n]"
             "[{lost_packets} of the jobs' packets never arrived.\n]",
             costs);
}

Room room_for_waiting_job(const Geometry& geometry, const Layout& layout, NodeId nodes) {
  const WorkPhase phase(program_context(), "making room");
  if (auto room = make_room(geometry, layout, nodes, Subcubes::kAny)) return *room;
  const NodeId most = largest_free(geometry, moved_to(layout, frugal_targets(geometry, layout)));
  throw InputError(fmt::format(
      "--for {}: no room for the job; {} nodes are idle, and compaction frees a partition of {}",
      nodes, idle_nodes(geometry, layout), most));
}

class CompactReader final : public MoveReader {
 public:
  void declare(Options& options) override {
    options
        .add("--layout", layout_path_, input_file(),
             "CSV with the columns job, partition and, optionally, bytes and traffic")
        .is_required = !is_in_file;
    add_bytes_option(options, bytes_);
    add_strategy_option(options, options_.strategy);
    options.add("--schedule", options_.scheduling, value_among(kSchedulings),
                "When each job moves");
    options.add("--for", waiting_nodes_, count_up_to("the network's nodes"),
                "Move only what it takes to fit one job of this many nodes");
    options
        .add("--background", background_, any_text("PATTERN:RATE"),
             "Each job's traffic among its own nodes, such as uniform:0.2")
        .needs("--layout", "--background is for the jobs of --layout, which is missing");
    declare_transport(options);
  }

  std::string implied_topology() override {
    return layout_path_ ? file_.emplace(LineReader(*layout_path_)).implied_topology() : "";
  }

  void open_network(Invocation& invocation, const std::string& implied) override {
    if (file_ && !file_->has_jobs() && !invocation.shared().topology && implied.empty()) {
      throw InputError(layout_path_.value() + " lists no jobs, so there is nothing to compact");
    }
    MoveReader::open_network(invocation, implied);
  }

  void add_to(Experiment& experiment, Invocation& /*invocation*/) override {
    using namespace figures;
    const Topology& network = *experiment.network;
    const Geometry geometry = geometry_of(network);
    if (file_) read_layout(*file_, experiment);
    add_running_jobs(experiment);
    std::optional<Room> room;
    if (waiting_nodes_)
      room = room_for_waiting_job(geometry, layout_, waiting_nodes_->up_to(geometry.node_count()));
    Compaction plan = plan_compaction(network, experiment.config, experiment.options, layout_,
                                      room ? std::optional(room->targets) : std::nullopt, options_);
    const Layout after = moved_to(layout_, plan.targets);
    free_before_ = largest_free_partition(geometry, layout_);
    const std::optional<Partition> free_after = largest_free_partition(geometry, after);
    freed_ = room ? room->freed : free_after;

    Results known;
    known.set(kSchedule, to_string(plan.scheduling)).set(kStrategy, to_string(options_.strategy));
    known.set(kCutBound, plan.bound_cycles).set(kJobsMoved, plan.migration.jobs.size());
    known.set(kLargestFreeBefore, free_before_ ? free_before_->size() : 0);
    known.set(kLargestFree, free_after ? free_after->size() : 0);
    known.set(kLayoutBefore, layout_table(geometry, layout_))
        .set(kLayout, layout_table(geometry, after));
    spec_ = with_transport({std::move(plan.migration), std::move(known), true}, experiment);
    experiment.awaits_recovery = !neighbours_.empty();
    add(move_workload(name, spec_, experiment), experiment);
  }

  Results study(Experiment& experiment, const Runner& run) override {
    return study_move(spec_, experiment, run, program_context());
  }

  void show(const Results& own, Invocation& invocation, Outcome& outcome) override {
    using namespace figures;
    const Topology& network = invocation.topology();
    const Geometry geometry = geometry_of(network);
    const Table& moves = own[kMoves];
    outcome.text = fmt::format(
        "{}: {} of {} nodes are idle.\n\n{}\n{}", network.name(),
        with_commas(idle_nodes(geometry, layout_)), with_commas(geometry.node_count()),
        moves.empty()
            ? "No job needs to move.\n"
            : table_text(moves, {&kJob, &kFromPlace, &kToPlace, &kStart, &kEnd}, kJobsShown),
        lines_text(own));
    if (freed_) outcome.text += fmt::format("\n{} is free.", to_string(geometry, *freed_));
    if (own.ok() && !moves.empty())
      outcome.text += own[kBlockedCycles] == 0 ? " Nothing blocked, and every byte arrived."
                                               : " Every byte arrived.";
    outcome.text += "\n" + reliability_text(own);
    if (const Results* costs = own.find(kBackground)) outcome.text += neighbours_text(*costs);
    outcome.add(own);
    const Migration& migration = spec_.migration;
    if (migration.has_timetable && !migration.live && !migration.promises_no_blocking &&
        !has_company && neighbours_.empty() && own[kBlockedCycles] > 0) {
      outcome.notices.emplace_back(
          "The moves were planned for stock routers and targets that never stall, so some overran "
          "their time and blocked others.");
    }
    outcome.moves_began = own.attached<Moved>()->began;
    if (invocation.shared().html) outcome.detail.update(detail(network, invocation.config));
  }

 private:
  void read_layout(const LayoutFile& file, const Experiment& experiment) {
    const Geometry geometry = geometry_of(*experiment.network);
    layout_ = file.layout(geometry, bytes_);
    std::optional<JobLoad> load;
    if (background_) load = parse_job_load(*background_, "--background");
    neighbours_ = file.neighbours(*experiment.network, layout_, load, experiment.config.seed);
  }

  // A row of the layout may stand for one of them, to give its bytes.
  void add_running_jobs(const Experiment& experiment) {
    const Geometry geometry = geometry_of(*experiment.network);
    const std::vector<JobIndex> owners = owners_of(geometry, layout_);
    for (const Tenant& job : experiment.jobs) {
      const Place& place = experiment.place_of(job.name);
      if (!place.partition) {
        throw InputError(fmt::format("the job {} must be on a subcube or partition to be compacted",
                                     excerpt(job.name)));
      }
      const auto row = std::ranges::find(layout_, job.name, &Job::name);
      if (row != layout_.end() && row->partition == *place.partition) continue;
      if (row != layout_.end() ||
          std::ranges::any_of(place.nodes, [&](NodeId node) { return owners[node] != kNoJob; })) {
        throw InputError(fmt::format("--layout does not agree with the job {}, which is on {}",
                                     excerpt(job.name), to_string(geometry, *place.partition)));
      }
      layout_.push_back({job.name, *place.partition, bytes_});
    }
    if (!file_ && layout_.empty())
      throw InputError("there is nothing to compact: give --layout, or a [job.NAME]");
  }

  // The place that was freed, and the largest that was free before. Also the paths of a stepwise
  // move, since whole images then stop at other jobs' nodes.
  Json detail(const Topology& network, const Config& config) const {
    Json detail{{"places", Json::array()}, {"is_for_waiting_job", waiting_nodes_.has_value()}};
    for (const std::optional<Partition>& free : {freed_, free_before_}) {
      if (free) detail["places"].push_back({{"partition", to_string(geometry_of(network), *free)}});
    }
    if (options_.strategy != Strategy::kStepwise) return detail;
    for (const MovedJob& job : spec_.migration.jobs) {
      detail["plans"].push_back(
          moves_json(network, plan_move(network, job.from, job.to, options_.strategy,
                                        timing_of(network, config), job.bytes)));
    }
    return detail;
  }

  std::optional<std::string> layout_path_;
  ByteCount bytes_ = kDefaultImageBytes;
  CompactionOptions options_;
  std::optional<Count> waiting_nodes_;
  std::optional<std::string> background_;
  std::optional<LayoutFile> file_;
  Layout layout_;
  std::optional<Partition> free_before_;
  std::optional<Partition> freed_;
  MoveSpec spec_;
};

}  // namespace

WorkloadKind compact_kind() {
  return {"compact",
          WorkloadKind::Role::kMove,
          [] { return std::make_unique<CompactReader>(); },
          "Move jobs together to free the largest partition",
          "--topology cube:7 --layout examples/layouts/nasa-waiting-16.csv",
          true};
}

}  // namespace flitcube
