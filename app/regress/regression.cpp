#include "app/regress/regression.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/cli/arguments.h"
#include "app/cli/invocation.h"
#include "app/regress/baselines.h"
#include "app/terminal/program_context.h"
#include "sw/base/digest.h"
#include "sw/base/files.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// Shrinking takes hundreds of runs, and one broken router fails every seed.
constexpr unsigned kMaxShrunkRuns = 10;

struct PlannedRun {
  const Scenario* scenario = nullptr;
  Point point;
  std::string baseline_label;
  // Where a random run's packets go if it fails. Until then no file holds them.
  std::filesystem::path packet_file;

  Arguments arguments(const std::string& packets_path = "/dev/stdin") const {
    Arguments words = scenario->matrix.arguments(point);
    if (scenario->random) words.insert(words.end(), {"--packets", packets_path});
    return words;
  }

  RandomPackets packets() const {
    const Arguments words = arguments();
    try {
      Invocation invocation(
          *parse_arguments(scenario->matrix.command(), {words.begin() + 1, words.end()}).shared);
      return random_packets(*scenario->random, invocation.topology(), invocation.config.seed);
    } catch (const InputError& cause) {
      throw InputError(fmt::format("scenario {}: {}", excerpt(scenario->name), cause.what()));
    }
  }
};

bool can_use_rtl(const Matrix& matrix, const Point& point) {
  // A stream of jobs moves no flit unless its compactions are simulated.
  const std::string compaction = lower_case(value_at(point, "compaction"));
  return matrix.takes("rtl-dir") &&
         (!matrix.takes("compaction") ||
          !(compaction.empty() || compaction == "none" || compaction == "free"));
}

// The runs that the suite gives to a model go to the RTL instead, or they would pass without it.
std::vector<Point> points_on(const Point& rtl, const Matrix& matrix) {
  std::vector<Point> points = matrix.points();
  if (rtl.empty()) return points;
  for (Point& point : points) {
    if (!can_use_rtl(matrix, point)) continue;
    put(point, {"engine", lower_case(value_at(point, "engine")) == "cosim" ? "cosim" : "rtl"});
    for (const Setting& setting : rtl) put(point, setting);
  }
  drop_repeats(points);
  return points;
}

std::vector<PlannedRun> plan_runs(const std::vector<Scenario>& suite,
                                  const RegressionOptions& options) {
  std::vector<PlannedRun> plan;
  for (const Scenario& scenario : suite) {
    const std::size_t first = plan.size();
    const std::vector<std::string> own_keys = scenario.matrix.keys();
    for (const Point& point : points_on(options.rtl, scenario.matrix)) {
      const std::string name = text_digest(scenario.name + '\n' + point_label(point));
      // Another design is held to the suite's baselines, so its parameters are no part of the
      // label.
      plan.push_back({&scenario, point, baseline_label(only_keys(point, own_keys)),
                      absolute(options.runner.folder / ("packets-" + name + ".csv"))});
    }
    // So that a slip in the scenario is refused before anything runs.
    if (scenario.random) plan[first].packets();
  }
  const auto uses_rtl = [](const PlannedRun& run) {
    return can_use_rtl(run.scenario->matrix, run.point);
  };
  if (!options.rtl.empty() && std::ranges::none_of(plan, uses_rtl)) {
    throw InputError("no scenario of the suite simulates, so none can use the RTL");
  }
  return plan;
}

// Shrinks `packets` for as long as they fail in the way of the first of `shortfalls`. The trials
// run on this machine, even under --slurm. Gives those of `shortfalls` that the few still have, in
// their own figures.
std::vector<Shortfall> shrink_run(const PlannedRun& run, const std::vector<Shortfall>& shortfalls,
                                  RandomPackets& packets) {
  const WorkPhase phase(program_context(), "shrinking a failure");
  const auto try_packets = [&](const RandomPackets& trial) {
    return shortfalls_of(run.scenario->expectation,
                         RunProcess(run.arguments(), random_packets_csv(trial)).wait());
  };
  packets = shrink(packets, [&](const RandomPackets& trial) {
    return std::ranges::count(try_packets(trial), shortfalls[0].kind, &Shortfall::kind) > 0;
  });
  std::vector<Shortfall> left = try_packets(packets);
  std::erase_if(left, [&](const Shortfall& own) {
    return std::ranges::count(shortfalls, own.kind, &Shortfall::kind) == 0;
  });
  return left.empty() ? shortfalls : left;
}

// The run's own command, so that the user can add --vcd and the like.
std::string reproducing_line(const PlannedRun& run, const RunRecord& record,
                             const std::vector<Shortfall>& shortfalls,
                             const std::filesystem::path& suite_file) {
  Arguments words = run.arguments(run.packet_file);
  words.insert(words.begin(), own_program());
  if (record.fields.contains("booksim.seed_from")) {
    words.insert(words.end(), {"--seed", json_text(record.fields.at("config.seed"))});
  }
  // A file may name others, from the working directory.
  if (run.scenario->matrix.names_inputs(run.point)) {
    words.insert(words.begin(), {"env", "-C", std::filesystem::current_path()});
  }
  if (std::ranges::all_of(shortfalls, &Shortfall::is_own)) return shell_line(words);
  const auto add = [&](const std::string& option, const std::string& value) {
    if (value.starts_with('-')) return words.push_back(option + "=" + value);
    words.insert(words.end(), {option, value});
  };
  add("--suite", absolute(suite_file));
  add("--scenario", run.scenario->name);
  if (run.scenario->expectation.baseline) add("--baseline", run.baseline_label);
  return shell_line(words);
}

class Examiner {
 public:
  explicit Examiner(const RegressionOptions& options)
      : options_(options), baselines_(baselines_file(options.suite_file)) {}

  JudgedRun examine(const PlannedRun& run, const RunRecord& record) {
    const Scenario& scenario = *run.scenario;
    JudgedRun judged{.scenario = scenario.name,
                     .label = point_label(only_keys(run.point, scenario.matrix.varying_keys())),
                     .seconds = record.seconds};
    std::vector<Shortfall> shortfalls = shortfalls_of(scenario.expectation, record);
    if (shortfalls.empty() && scenario.expectation.baseline) {
      if (options_.update) baselines_.update(scenario.name, run.baseline_label, record);
      shortfalls = baselines_.shortfalls(scenario, run.baseline_label, record);
    }
    if (shortfalls.empty()) {
      // That of an earlier failure.
      if (scenario.random) std::filesystem::remove(run.packet_file);
      return judged;
    }
    if (scenario.random) keep_packets(run, shortfalls, judged);
    for (const Shortfall& shortfall : shortfalls) judged.failures.push_back(shortfall.message);
    judged.reproduce = reproducing_line(run, record, shortfalls, options_.suite_file);
    return judged;
  }

  void finish(const std::vector<Scenario>& suite) const {
    std::set<std::string> names;
    for (const Scenario& scenario : suite) {
      if (scenario.expectation.baseline) names.insert(scenario.name);
    }
    if (options_.update) baselines_.save(names);
  }

 private:
  void keep_packets(const PlannedRun& run, std::vector<Shortfall>& shortfalls, JudgedRun& judged) {
    RandomPackets packets = run.packets();
    if (shortfalls[0].shrinks && shrunk_runs_++ < kMaxShrunkRuns) {
      judged.packets = packets.size();
      shortfalls = shrink_run(run, shortfalls, packets);
      judged.shrunk_packets = packets.size();
    }
    make_folder(run.packet_file.parent_path());
    write_file(run.packet_file, random_packets_csv(packets));
  }

  const RegressionOptions& options_;
  Baselines baselines_;
  unsigned shrunk_runs_ = 0;
};

// Without making the folder, which only a failure needs.
void require_room_for_files(const std::filesystem::path& folder) {
  std::filesystem::path first_new = absolute(folder / "packets.csv");
  while (!exists(first_new.parent_path())) first_new = first_new.parent_path();
  require_writable(first_new);
}

std::vector<RunRecord> carry_out(const std::vector<PlannedRun>& plan,
                                 const RunnerOptions& options) {
  std::vector<Run> runs;
  for (const PlannedRun& run : plan) {
    runs.push_back({run.arguments()});
    if (run.scenario->random)
      runs.back().input = [&run] { return random_packets_csv(run.packets()); };
  }
  if (!options.slurm) return run_all(runs, options, "regress");
  const bool folder_is_new = !exists(options.folder);
  std::vector<RunRecord> records;
  {
    const FileLock lock = lock_results(options.folder);
    records = run_all(runs, options, "regress");
  }
  std::error_code still_holds_logs;
  if (folder_is_new) std::filesystem::remove(options.folder, still_holds_logs);
  return records;
}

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
  if (options.update) require_writable(baselines_file(options.suite_file));
  Examiner examiner(options);
  const std::vector<PlannedRun> plan = plan_runs(suite, options);
  if (std::ranges::any_of(suite,
                          [](const Scenario& scenario) { return scenario.random.has_value(); })) {
    require_room_for_files(options.runner.folder);
  }
  const std::vector<RunRecord> records = carry_out(plan, options.runner);

  Regression regression;
  for (std::size_t run = 0; run < plan.size(); ++run) {
    regression.runs.push_back(examiner.examine(plan[run], records[run]));
    add_hits(records[run], regression.coverage);
  }
  examiner.finish(suite);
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
