#include "app/regress/baselines.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/terminal/program_context.h"
#include "sw/base/files.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr int kBaselineSchema = 1;
constexpr std::uint64_t kMaxBaselineBytes = 1 << 28;

Json figures_of(const RunRecord& record) {
  Json figures = Json::object();
  for (const auto& field : record.fields.items()) {
    const std::string& key = field.key();
    if (field.value().is_string() || ("." + key).ends_with(".skipped_cycles") ||
        key.starts_with("config.") || key.starts_with("coverage.")) {
      continue;
    }
    figures[key] = field.value();
  }
  return figures;
}

std::string baselines_text(const std::vector<std::string>& entries) {
  return fmt::format("{{\"schema\": {}, \"baselines\": [\n{}\n]}}\n", kBaselineSchema,
                     joined(entries, ",\n"));
}

bool is_within(double tolerance, const Json& now, const Json& old) {
  if (tolerance == 0 || !now.is_number() || !old.is_number()) return now == old;
  // A hair more, or 110 might be past a tenth above 100.
  return std::abs(now.get<double>() - old.get<double>()) <=
         tolerance * (1 + 1e-9) * std::abs(old.get<double>());
}

}  // namespace

std::filesystem::path baselines_file(const std::filesystem::path& suite) {
  return absolute(suite).replace_extension(".baselines.json");
}

// Less what must change no result, and in an order that rearranging the suite leaves alone.
std::string baseline_label(Point point) {
  const std::set<std::string> neutral{"engine",  "skip",     "no-skip",     "rtl-nodes",
                                      "rtl-dir", "coverage", "port-timeout"};
  std::erase_if(point, [&](const Setting& setting) { return neutral.contains(setting.key); });
  std::ranges::sort(point, {}, &Setting::key);
  return point_label(point);
}

Baselines::Baselines(const std::filesystem::path& file)
    : Baselines(file, std::filesystem::exists(file)
                          ? read_file(file, kMaxBaselineBytes, program_context())
                          : baselines_text({})) {}

Baselines::Baselines(std::filesystem::path file, const std::string& text) : file_(std::move(file)) {
  const Json stored = parse_json(text, file_);
  try {
    if (stored.at("schema") != kBaselineSchema) {
      throw InputError(file_.string() + " is of another version of flitcube");
    }
    for (const Json& entry : stored.at("baselines")) {
      if (!entry.at("result").is_object()) {
        throw InputError(file_.string() + " is no file of baselines: a result is not an object");
      }
      results_[{entry.at("scenario"), entry.at("with")}] = entry.at("result");
    }
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{} is no file of baselines: {}", file_.string(), error.what()));
  }
}

std::vector<Shortfall> Baselines::shortfalls(const Scenario& scenario, const std::string& label,
                                             const RunRecord& record) const {
  const auto stored = results_.find({scenario.name, label});
  if (stored == results_.end() || stored->second.empty()) {
    return {{"baseline",
             fmt::format("{} has no baseline for this run; --update stores one", file_.string())}};
  }
  const double tolerance = scenario.expectation.tolerance;
  // Only stored keys count, so a new key in the JSON breaks no suite.
  std::vector<std::string> changes;
  for (const auto& old : stored->second.items()) {
    const Json now = record.fields.value(old.key(), Json());
    if (is_within(tolerance, now, old.value())) continue;
    changes.push_back(fmt::format("{} is {}; the baseline is {}", old.key(), json_text(now),
                                  json_text(old.value())));
    if (tolerance != 0 && now.is_number())
      changes.back() += fmt::format(", give or take {:g}%", 100 * tolerance);
  }
  if (changes.empty()) return {};
  return {{"baseline", joined(changes, "\n")}};
}

void Baselines::update(const std::string& scenario, const std::string& label,
                       const RunRecord& record) {
  const Key key{scenario, label};
  if (updated_.insert(key).second) results_[key] = figures_of(record);
}

void Baselines::save(const std::set<std::string>& scenarios) const {
  // A line each, for readable diffs.
  std::vector<std::string> lines;
  for (const auto& [key, result] : results_) {
    if (!scenarios.contains(key.first)) continue;
    lines.push_back(json_text({{"scenario", key.first}, {"with", key.second}, {"result", result}}));
  }
  if (lines.empty() && results_.empty()) return;
  write_file(file_, baselines_text(lines));
}

}  // namespace flitcube
