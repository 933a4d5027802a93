#include "app/regress/regression.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/arguments.h"
#include "app/cli/invocation.h"
#include "app/regress/baselines.h"
#include "sw/base/files.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// Shrinking takes hundreds of runs, and one broken router fails every seed.
constexpr unsigned kMaxShrunkRuns = 10;

struct PlannedRun {
  const Scenario* scenario = nullptr;
  Point point;
  // Of a random run.
  std::filesystem::path packet_file;

  Arguments arguments(bool with_coverage) const {
    Point full = point;
    if (!with_coverage)
      std::erase_if(full, [](const Setting& old) { return old.key == "coverage"; });
    Arguments words = scenario->matrix.arguments(full);
    if (scenario->random) words.insert(words.end(), {"--packets", packet_file});
    return words;
  }

  RandomPackets packets() const {
    const Arguments words = arguments(false);
    Invocation invocation(
        *parse_arguments(scenario->matrix.command(), {words.begin() + 1, words.end()}).shared);
    return random_packets(*scenario->random, invocation.topology(), invocation.config.seed);
  }
};

std::vector<PlannedRun> plan_runs(const std::vector<Scenario>& suite,
                                  const std::filesystem::path& folder) {
  std::vector<PlannedRun> plan;
  for (const Scenario& scenario : suite) {
    for (Point& point : scenario.matrix.points()) {
      const std::string name = text_digest(scenario.name + '\n' + point_label(point));
      plan.push_back({&scenario, std::move(point), folder / ("packets-" + name + ".csv")});
    }
  }
  return plan;
}

void write_packet_file(const PlannedRun& run) {
  try {
    const std::string csv = random_packets_csv(run.packets());
    make_folder(run.packet_file.parent_path());
    write_file(run.packet_file, csv);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("scenario {}: {}", excerpt(run.scenario->name), cause.what()));
  }
}

// Returns the record of the small run, whose packets take the place of the first ones.
RunRecord shrink_run(const PlannedRun& run, const std::string& kind, JudgedRun& judged) {
  const auto try_packets = [&](const RandomPackets& packets) {
    write_file(run.packet_file, random_packets_csv(packets));
    return record_of(Process(json_command(run.arguments(true))).wait());
  };
  const RandomPackets packets = run.packets();
  const RandomPackets few = shrink(packets, [&](const RandomPackets& trial) {
    const auto shortfalls = shortfalls_of(run.scenario->expectation, try_packets(trial));
    return std::ranges::count(shortfalls, kind, &Shortfall::kind) > 0;
  });
  judged.packets = packets.size();
  judged.shrunk_packets = few.size();
  return try_packets(few);
}

class Examiner {
 public:
  explicit Examiner(const RegressionOptions& options)
      : update_(options.update), baselines_(options.baselines) {}

  JudgedRun examine(const PlannedRun& run, const RunRecord& record) {
    const Scenario& scenario = *run.scenario;
    JudgedRun judged{scenario.name,
                     point_label(only_keys(run.point, scenario.matrix.varying_keys()))};
    std::vector<Shortfall> shortfalls = shortfalls_of(scenario.expectation, record);
    if (shortfalls.empty() && scenario.expectation.baseline) {
      if (update_) baselines_.update(scenario.name, run.point, record);
      const auto difference = baselines_.difference(scenario.name, run.point, record);
      if (difference) shortfalls.push_back({"baseline", *difference});
    }
    if (shortfalls.empty()) {
      if (scenario.random) std::filesystem::remove(run.packet_file);
      return judged;
    }
    if (scenario.random && shortfalls[0].shrinks && shrunk_runs_++ < kMaxShrunkRuns) {
      const std::string kind = shortfalls[0].kind;
      auto of_small_run = shortfalls_of(scenario.expectation, shrink_run(run, kind, judged));
      std::erase_if(of_small_run, [&](const Shortfall& other) { return other.kind != kind; });
      if (!of_small_run.empty()) shortfalls[0] = of_small_run[0];
    }
    for (const Shortfall& shortfall : shortfalls) judged.failures.push_back(shortfall.message);
    judged.reproduce = shell_line({own_program()}) + " " + shell_line(run.arguments(false));
    return judged;
  }

  void finish(const std::vector<Scenario>& suite) const {
    std::set<std::string> names;
    for (const Scenario& scenario : suite) {
      if (scenario.expectation.baseline) names.insert(scenario.name);
    }
    if (update_) baselines_.save(names);
  }

 private:
  bool update_;
  Baselines baselines_;
  unsigned shrunk_runs_ = 0;
};

void add_hits(const RunRecord& record, Coverage& coverage) {
  constexpr std::string_view kPrefix = "coverage.";
  for (const auto& field : record.fields.items()) {
    if (!field.key().starts_with(kPrefix)) continue;
    coverage[field.key().substr(kPrefix.size())] += field.value().get<std::uint64_t>();
  }
}

}  // namespace

std::size_t Regression::failed() const {
  return std::ranges::count_if(runs, [](const JudgedRun& run) { return !run.failures.empty(); });
}

Regression run_regression(const std::vector<Scenario>& suite, const RegressionOptions& options) {
  if (options.update) require_writable(options.baselines);
  Examiner examiner(options);
  const bool folder_is_new = !std::filesystem::exists(options.runner.folder);
  const std::vector<PlannedRun> plan = plan_runs(suite, options.runner.folder);
  std::vector<Arguments> runs;
  for (const PlannedRun& run : plan) {
    if (run.scenario->random) write_packet_file(run);
    runs.push_back(run.arguments(true));
  }
  const std::vector<RunRecord> records = run_all(runs, options.runner, "regress");

  Regression regression;
  for (std::size_t run = 0; run < plan.size(); ++run) {
    regression.runs.push_back(examiner.examine(plan[run], records[run]));
    add_hits(records[run], regression.coverage);
  }
  examiner.finish(suite);
  std::error_code still_holds_failures;
  if (folder_is_new) std::filesystem::remove(options.runner.folder, still_holds_failures);
  return regression;
}

std::string failure_report(const JudgedRun& run) {
  std::string report = joined(run.failures, "\n") + '\n';
  if (run.packets != 0) {
    report += fmt::format("shrunk from {} packets to {}\n", with_commas(run.packets),
                          with_commas(run.shrunk_packets));
  }
  return report + "reproduce: " + run.reproduce + '\n';
}

}  // namespace flitcube
