#include "app/batch/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/cli/arguments.h"
#include "app/cli/clock.h"
#include "app/cli/exit_status.h"
#include "app/cli/outcome.h"
#include "app/io/csv.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// Before the key of a setting, among the fields of a run.
constexpr std::string_view kSettingPrefix = "config.";

constexpr Figure<double> kLatencyNs{
    "latency_ns", {"ns"}, "latency.mean, or else cycles, at fmax_mhz", Better::kLower};

void add_declarations(const std::vector<RunRecord>& records, Json& declarations) {
  std::set<std::string_view> texts;
  for (const RunRecord& record : records) {
    if (!texts.insert(record.declarations).second) continue;
    const Json more = json_or_discarded(record.declarations);
    if (more.is_object()) declarations.update(more);
  }
}

// What stands before the keys of the whole run, and of each of its workloads.
std::vector<std::string> result_prefixes(const Json& fields) {
  std::vector<std::string> prefixes{""};
  for (const auto& field : fields.items()) {
    const std::string& key = field.key();
    if (key.ends_with(".ok")) prefixes.push_back(key.substr(0, key.rfind('.') + 1));
  }
  return prefixes;
}

// The rest of its command line comes from each point.
std::vector<std::string> synth_keys(const Command& synth) {
  std::vector<std::string> keys;
  for (const Option& option : options_of(synth)) {
    if (option.is_shared || option.form.file == FileRole::kOutput) continue;
    std::string key = keys.emplace_back(option.key());
    std::ranges::replace(key, '-', '_');
    if (key != keys.back()) keys.push_back(key);
  }
  keys.emplace_back("seed");
  return keys;
}

// `true`, or a table of options.
std::optional<Arguments> read_synth(const TomlValue& entry, const Command& synth) {
  Matrix options(synth, {});
  if (entry.kind == TomlValue::Kind::kTable) {
    entry.require_keys(synth_keys(synth));
    for (const TomlValue& option : entry.items) options.add(option);
  } else if (!entry.boolean()) {
    return std::nullopt;
  }
  if (options.size() != 1) throw entry.error("each option of synth takes a single value");
  return options.arguments(options.points().front());
}

// Points whose routers are the same share one synthesis.
Arguments synth_arguments(Arguments words, const Arguments& run, const Json& fields) {
  words.insert(words.end(), {"--topology", fields.value("config.topology", "")});
  for (auto word = run.begin(); word != run.end() - 1; ++word) {
    if (*word == "--rtl-dir" || *word == "--rtl-param") words.insert(words.end(), word, word + 2);
  }
  for (const std::string& key : setting_keys()) {
    if (!key.starts_with("router.")) continue;
    words.insert(words.end(), {"--set", key + "=" + plain_text(fields.at("config." + key))});
  }
  return words;
}

// Of the slower of the router and the switch; 0 if either has none.
double fmax_of(const Json& fields) {
  const double mhz = fields.value("fmax_mhz", 0.0);
  return fields.contains("switch.device") ? std::min(mhz, fields.value("switch.fmax_mhz", 0.0))
                                          : mhz;
}

void add_synthesis(RunRecord& point, const RunRecord& synthesis, Json& declarations) {
  if (!point.has_result()) return;
  if (synthesis.status != 0 && point.status == 0) {
    point.status = kCheckFailed;
    point.failures = {"synth: " + synthesis.error()};
  }
  for (const std::string kind : {"", "switch."}) {
    for (const char* name : {"luts", "area_um2", "estimated_area_um2", "estimate_error.mean",
                             "estimate_error.worst", "flip_flops", "fmax_mhz", "no_fmax_reason"}) {
      const std::string key = kind + name;
      if (synthesis.fields.contains(key)) point.fields[key] = synthesis.fields[key];
    }
  }
  point.notices.insert(point.notices.end(), synthesis.notices.begin(), synthesis.notices.end());
  const double mhz = fmax_of(synthesis.fields);
  for (const std::string& prefix : result_prefixes(point.fields)) {
    const std::string latency = prefix + "latency.mean";
    const std::string cycles = point.fields.contains(latency) ? latency : prefix + "cycles";
    if (mhz == 0 || !point.fields.contains(cycles)) continue;
    const std::string key = prefix + std::string(kLatencyNs.key);
    point.fields[key] = point.fields[cycles].get<double>() * 1000 / mhz;
    declarations[key] = declaration_of(kLatencyNs);
  }
}

// Leakage, and compactions that hold up jobs, make more than `seconds` depend on the clock.
bool depends_on_clock(const Json& fields) {
  return fields.contains("energy.power_mw") || fields.contains("compactions");
}

// The router is known only once a point has run, so its clock is put right afterwards. Cells that
// --energy has priced have brought their own.
void run_at_fmax(const Command& command, const std::vector<Run>& runs,
                 const std::vector<double>& fmax_mhz, const RunnerOptions& options,
                 std::vector<RunRecord>& points) {
  std::vector<Run> again;
  std::vector<std::size_t> places;
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (fmax_mhz[point] == 0) continue;
    Arguments words = runs[point].arguments;
    Json& fields = points[point].fields;
    Json& clock = fields.at(std::string("config.") + kClockKey);
    const double mhz = clock;
    const BoundCommand bound = parse_arguments(command, {words.begin() + 1, words.end()});
    if (sets(bound.shared->overrides(), kClockKey)) {
      if (mhz <= fmax_mhz[point]) continue;
      points[point] = {kBadInput, {too_fast_a_clock(mhz, fmax_mhz[point])}};
    } else if (!depends_on_clock(fields)) {
      clock = fmax_mhz[point];
      for (const std::string& prefix : result_prefixes(fields)) {
        const auto seconds = fields.find(prefix + "seconds");
        if (seconds != fields.end()) *seconds = seconds->get<double>() * mhz / fmax_mhz[point];
      }
    } else if (!fields.contains("energy.fmax_mhz")) {
      words.insert(words.begin() + 1, {"--set", fmt::format("{}={}", kClockKey, fmax_mhz[point])});
      again.push_back({words});
      places.push_back(point);
    }
  }
  if (again.empty()) return;
  const std::vector<RunRecord> records = run_all(again, options, "at fmax");
  for (std::size_t run = 0; run < places.size(); ++run) points[places[run]] = records[run];
}

std::vector<RunRecord> with_synthesis(const Sweep& sweep, const std::vector<Run>& runs,
                                      std::vector<RunRecord> points, const RunnerOptions& options,
                                      const Checkpoint& checkpoint, Json& declarations) {
  const Arguments& synth = sweep.synth.value();
  std::map<Arguments, std::vector<std::size_t>> users;
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (!points[point].has_result()) continue;
    users[synth_arguments(synth, runs[point].arguments, points[point].fields)].push_back(point);
  }
  std::vector<Run> routers;
  routers.reserve(users.size());
  for (const auto& entry : users) routers.push_back({entry.first});
  const auto combined = [&](const std::vector<RunRecord>& syntheses) {
    std::vector<RunRecord> rows = points;
    for (std::size_t router = 0; router < routers.size(); ++router) {
      for (const std::size_t point : users[routers[router].arguments])
        add_synthesis(rows[point], syntheses[router], declarations);
    }
    return rows;
  };
  const std::vector<RunRecord> syntheses =
      run_all(routers, options, "synthesis",
              [&](const std::vector<RunRecord>& so_far) { checkpoint(combined(so_far)); });
  add_declarations(syntheses, declarations);
  std::vector<double> fmax_mhz(points.size());
  for (std::size_t router = 0; router < routers.size(); ++router) {
    for (const std::size_t point : users[routers[router].arguments])
      fmax_mhz[point] = fmax_of(syntheses[router].fields);
  }
  run_at_fmax(sweep.matrix.command(), runs, fmax_mhz, options, points);
  return combined(syntheses);
}

// A number if that loses nothing, as it would of the subcube `0110`.
Json typed(const std::string& text) {
  if (text.empty()) return nullptr;
  if (text.find_first_of("[{") != std::string::npos) return text;
  const Json value = json_or_discarded(text);
  return (value.is_number() || value.is_boolean()) && json_text(value) == text ? value : Json(text);
}

std::string status_name(const RunRecord& record) {
  if (record.has_result()) return record.status == 0 ? "ok" : "failed";
  return record.status == kBadInput ? "refused" : "crashed";
}

// The fields of any record, less whatever only repeats a key of the sweep. Settings are left out
// too, unless the runs chose them differently, as they do the virtual channels of their networks.
std::vector<std::string> result_keys(const std::vector<Point>& points,
                                     const std::vector<RunRecord>& records) {
  Json seen = Json::object();
  std::map<std::string, Json> first_values;
  for (std::size_t row = 0; row < points.size(); ++row) {
    for (const auto& field : records[row].fields.items()) {
      if (field.key() == "ok") continue;
      if (field.key().starts_with(kSettingPrefix)) {
        const Json& first = first_values.try_emplace(field.key(), field.value()).first->second;
        if (first == field.value()) continue;
        if (!value_at(points[row], field.key().substr(kSettingPrefix.size())).empty()) continue;
      }
      const Json given = typed(value_at(points[row], field.key()));
      if (given != field.value()) seen[field.key()] = true;
    }
  }
  std::vector<std::string> keys;
  for (const auto& entry : seen.items()) keys.push_back(entry.key());
  return keys;
}

Json settings_that_ran(const std::vector<Point>& points, const std::vector<RunRecord>& records) {
  Json settings = Json::object();
  std::set<std::pair<std::string, std::string>> seen;
  const auto add = [&](const std::string& key, const std::string& value) {
    if (seen.emplace(key, value).second) settings[key].push_back(value);
  };
  for (std::size_t row = 0; row < points.size(); ++row) {
    const Json& fields = records[row].fields;
    for (const auto& [key, value] : points[row]) {
      if (!fields.contains(std::string(kSettingPrefix) + key)) add(key, value);
    }
    for (const auto& field : fields.items()) {
      if (!field.key().starts_with(kSettingPrefix)) continue;
      add(field.key().substr(kSettingPrefix.size()), plain_text(field.value()));
    }
  }
  return settings;
}

SweepTable tabulate(const Matrix& matrix, const std::vector<Point>& points,
                    const std::vector<RunRecord>& records) {
  const std::vector<std::string> inputs = matrix.keys();
  const std::vector<std::string> results = result_keys(points, records);
  SweepTable table{inputs, matrix.varying_keys()};
  table.columns.emplace_back("status");
  for (const std::string& key : results) {
    table.columns.push_back(std::ranges::count(inputs, key) > 0 ? "result." + key : key);
  }
  const bool has_notices =
      std::ranges::any_of(records, [](const RunRecord& run) { return !run.notices.empty(); });
  if (has_notices) table.columns.emplace_back("notices");
  table.columns.emplace_back("error");

  for (std::size_t index = 0; index < points.size(); ++index) {
    const RunRecord& record = records[index];
    if (!record.has_ended()) continue;
    Json& row = table.rows.emplace_back(Json::array());
    for (const std::string& key : inputs) row.push_back(typed(value_at(points[index], key)));
    row.push_back(status_name(record));
    for (const std::string& key : results) row.push_back(record.fields.value(key, Json()));
    if (has_notices) row.push_back(joined(record.notices, " "));
    row.push_back(record.error());
    if (status_name(record) == "ok") continue;
    table.failures.push_back(point_label(only_keys(points[index], table.axes)) + ": " +
                             record.error());
  }
  return table;
}

}  // namespace

Sweep read_sweep(LineReader lines, const std::vector<Command>& commands,
                 const std::vector<Setting>& overrides, const Point& rtl) {
  const std::filesystem::path file = lines.name();
  const TomlValue root = read_toml(std::move(lines));
  Sweep sweep{Matrix(command_of(commands, root.at("command")), file.parent_path())};
  for (const TomlValue& entry : root.items) {
    if (entry.key == "synth") {
      sweep.synth = read_synth(entry, find_command(commands, "synth"));
    } else if (entry.key != "command") {
      sweep.matrix.add(entry);
    }
  }
  for (const Setting& setting : overrides) sweep.matrix.fix(setting);
  if (!rtl.empty() && !sweep.matrix.takes("rtl-dir")) {
    throw InputError(fmt::format("{} runs {}, which has no use for RTL", file.string(),
                                 sweep.matrix.command().name));
  }
  for (const Setting& setting : rtl) sweep.matrix.fix(setting);
  require_sane_size(sweep.matrix.size(), file);
  return sweep;
}

SweepTable run_sweep(const Sweep& sweep, const RunnerOptions& options,
                     const std::function<void(const SweepTable&)>& save) {
  const std::vector<Point> points = sweep.matrix.points();
  std::vector<Run> runs;
  runs.reserve(points.size());
  for (const Point& point : points) runs.push_back({sweep.matrix.arguments(point)});
  // An earlier table is worth more than one without a result.
  const Checkpoint checkpoint = [&](const std::vector<RunRecord>& so_far) {
    if (std::ranges::any_of(so_far, &RunRecord::has_result))
      save(tabulate(sweep.matrix, points, so_far));
  };
  std::vector<RunRecord> records = run_all(runs, options, "sweep", checkpoint);
  Json declarations = Json::object();
  add_declarations(records, declarations);
  if (sweep.synth)
    records = with_synthesis(sweep, runs, records, options, checkpoint, declarations);
  if (std::ranges::all_of(records, [](const RunRecord& run) { return run.status == kBadInput; })) {
    throw InputError("every point was refused; the first: " + records.front().error());
  }
  SweepTable table = tabulate(sweep.matrix, points, records);
  save(table);
  table.settings = settings_that_ran(points, records);
  table.declarations = std::move(declarations);
  return table;
}

std::string sweep_csv(const SweepTable& table) {
  std::string csv = joined(table.columns, ",") + '\n';
  for (const Json& row : table.rows) {
    std::vector<std::string> cells;
    for (const Json& value : row) {
      cells.push_back(value.is_string() ? csv_text(plain_text(value)) : plain_text(value));
    }
    csv += joined(cells, ",") + '\n';
  }
  return csv;
}

}  // namespace flitcube
