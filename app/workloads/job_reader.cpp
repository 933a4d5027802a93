#include "app/cli/option_table.h"
#include "app/workloads/common_fields.h"
#include "app/workloads/common_options.h"
#include "app/workloads/reader.h"
#include "sw/base/text.h"
#include "tb/workloads/job/job.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxStepParts = 1000;

StepPart read_part(const TomlValue& table) {
  StepPart part;
  std::optional<Operation> operation;
  CollectiveCall call;
  Options options;
  options.add("--compute", part.compute, whole_number(0, kMaxTrafficCycles), "Cycles of computing");
  add_call_options(options, operation, call, false);
  const OptionTable given(table, options, {}, "a step");
  if (table.items.empty()) throw table.error("a part of a step needs compute or op");
  if (!operation) return part;
  call.operation = *operation;
  part.call = call;
  return part;
}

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
      spec_.step.push_back(read_part(part));
    return true;
  }

  std::string implied_topology() override { return on_ ? cube_implied_by("--on", *on_) : ""; }

  void add_to(Experiment& experiment, Invocation& /*invocation*/) override {
    const Topology& network = *experiment.network;
    if (spec_.step.empty())
      throw InputError("a job needs a step, such as step = [{ compute = 2000 }]");
    const Place place = on_ ? place_of("--on", *on_, network) : whole_network(network);
    for_option("--on", [&] { experiment.add_job(name, place); });
    spec_.routing = routing.value_or("");
    add(job_workload(name, spec_), experiment);
  }

 private:
  std::optional<std::string> on_;
  JobSpec spec_;
};

}  // namespace

WorkloadKind job_kind() {
  return {"job", WorkloadKind::Role::kJob, [] { return std::make_unique<JobReader>(); }};
}

}  // namespace flitcube
