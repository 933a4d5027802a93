#include "app/cli/option_table.h"
#include "app/formats/goal.h"
#include "app/workloads/call_options.h"
#include "app/workloads/common_fields.h"
#include "app/workloads/common_options.h"
#include "app/workloads/reader.h"
#include "sw/base/text.h"
#include "tb/workloads/job/job.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxStepParts = 1000;

// Its files are read once the settings are known.
class GivenPart {
 public:
  GivenPart(const TomlValue& table, const std::filesystem::path& folder) {
    Options options;
    options.add("--compute", compute_, whole_number(0, kMaxTrafficCycles), "Cycles of computing");
    call_.declare(options);
    options.add("--goal", goal_, input_file(), "A GOAL program")
        .excludes({"--op", "--msccl"}, "--goal and {} need a part each");
    const OptionTable given(table, options, folder, "a step");
    if (table.items.empty()) throw table.error("a part of a step needs compute, op, msccl or goal");
    has_call_ = given.locating([&] { return call_.names_collective(); });
  }

  StepPart read(const Config& config, std::size_t nodes, std::vector<std::string>& notices) const {
    StepPart part{.compute = compute_, .schedule = call_.read_schedule()};
    if (has_call_ && !part.schedule) part.call = call_.call();
    if (goal_)
      part.program = std::make_shared<RankProgram>(read_goal(LineReader(*goal_), config.clock.mhz));
    if (const RankProgram* program = part.any_program()) program->require_room(nodes);
    if (part.schedule) call_.notice_padding(*part.schedule, notices);
    return part;
  }

 private:
  Cycle compute_ = 0;
  CallOptions call_;
  std::optional<std::string> goal_;
  bool has_call_ = false;
};

class JobReader final : public WorkloadReader {
 public:
  void declare(Options& options) override {
    options.add("--on", on_, any_text("PLACE"), "The job's place, if it is not the whole network");
    options.add("--steps", spec_.steps, whole_number(1, kMaxJobSteps),
                "How often it takes its step");
    add_routing_option(options, routing, "How messages go between nodes that are no neighbours");
  }

  bool take(const TomlValue& entry) override {
    if (entry.key != "step") return false;
    const bool is_list = entry.kind == TomlValue::Kind::kList;
    if (entry.kind == TomlValue::Kind::kScalar || entry.items.size() > kMaxStepParts) {
      throw entry.error(
          "step must be a list of up to " + with_commas(kMaxStepParts) +
          " parts, such as [{ compute = 2000 }, { op = \"all-reduce\", bytes = \"16KiB\" }]");
    }
    for (const TomlValue& part : is_list ? entry.items : std::vector{entry})
      parts_.emplace_back(part, folder);
    return true;
  }

  std::string implied_topology() override { return on_ ? cube_implied_by("--on", *on_) : ""; }

  void add_to(Experiment& experiment, Invocation& /*invocation*/) override {
    const Topology& network = *experiment.network;
    if (parts_.empty()) throw InputError("a job needs a step, such as step = [{ compute = 2000 }]");
    const Place place = on_ ? place_of("--on", *on_, network) : whole_network(network);
    for_option("--on", [&] { experiment.add_job(name, place); });
    for (const GivenPart& part : parts_) {
      spec_.step.push_back(part.read(experiment.config, place.nodes.size(), notices_));
    }
    spec_.routing = routing.value_or("");
    add(job_workload(name, spec_), experiment);
  }

  void show(const Results& own, Invocation& invocation, Outcome& outcome) override {
    outcome.notices = notices_;
    WorkloadReader::show(own, invocation, outcome);
  }

 private:
  std::vector<GivenPart> parts_;
  std::vector<std::string> notices_;
  std::optional<std::string> on_;
  JobSpec spec_;
};

}  // namespace

WorkloadKind job_kind() {
  return {"job", WorkloadKind::Role::kJob, [] { return std::make_unique<JobReader>(); }};
}

}  // namespace flitcube
