#include "app/batch/matrix.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "app/cli/option_table.h"
#include "app/synth/rtl_options.h"
#include "app/terminal/program_context.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// `rtl-param.DEPTH` is a key of its own, so that each parameter can be an axis.
constexpr std::string_view kRtlParameterPrefix = "rtl-param.";

bool is_among(const std::string& word, const std::vector<std::string>& words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_range(const TomlValue& value) {
  return value.kind == TomlValue::Kind::kTable && value.find("to") != nullptr;
}

// `{from = 0.1, to = 0.5, step = 0.1}`, ends included.
std::vector<std::string> range_values(const TomlValue& range) {
  range.require_keys({"from", "to", "step"});
  const auto number = [&](const char* key, double min) {
    const TomlValue& value = range.at(key);
    return value.located([&] { return parse_real(value.scalar(), key, min, 1e15); });
  };
  const double from = number("from", 0);
  const double step = range.find("step") != nullptr ? number("step", 1e-9) : 1;
  const double count = std::floor((number("to", from) - from) / step + 1e-9) + 1;
  require_sane_size(count, range.origin);
  std::vector<std::string> values(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < values.size(); ++i) {
    // One digit less than a double holds, so that 0.1 + 0.2 is 0.3.
    values[i] = fmt::format("{:.15g}", from + static_cast<double>(i) * step);
  }
  return values;
}

void add_keys(const std::vector<Point>& points, std::vector<std::string>& keys) {
  for (const Point& point : points) {
    for (const Setting& setting : point) {
      if (!is_among(setting.key, keys)) keys.push_back(setting.key);
    }
  }
}

}  // namespace

std::string value_at(const Point& point, const std::string& key) {
  const auto found = std::ranges::find(point, key, &Setting::key);
  return found == point.end() ? "" : found->value;
}

Point only_keys(Point point, const std::vector<std::string>& keys) {
  std::erase_if(point, [&](const Setting& setting) { return !is_among(setting.key, keys); });
  return point;
}

std::string point_label(const Point& point) {
  std::vector<std::string> words;
  for (const Setting& setting : point) words.push_back(setting.key + "=" + setting.value);
  return joined(words, " ");
}

void put(Point& point, const Setting& setting) {
  std::erase_if(point, [&](const Setting& old) { return old.key == setting.key; });
  point.push_back(setting);
}

void drop_repeats(std::vector<Point>& points) {
  std::set<std::string> seen;
  std::erase_if(points,
                [&](const Point& point) { return !seen.insert(point_label(point)).second; });
}

Point rtl_choice(const SharedOptions& options) {
  Point choice;
  if (options.rtl_dir) {
    // Refuses a wrong folder once, not in every run.
    check_rtl_options({.rtl_dir = *options.rtl_dir, .context = &program_context()});
    choice.push_back({"rtl-dir", std::filesystem::absolute(*options.rtl_dir)});
  }
  for (const auto& [name, value] : options.rtl_parameters) {
    put(choice, {std::string(kRtlParameterPrefix) + name, value});
  }
  return choice;
}

Matrix::Matrix(const Command& command, std::filesystem::path folder)
    : command_(&command), folder_(std::move(folder)) {
  for (const Option& option : options_of(command)) options_[option.key()] = option;
  for (const char* key : {"json", "explain", "set", "suite", "scenario", "baseline"})
    options_.erase(key);
}

bool Matrix::takes(const std::string& key) const {
  return options_.contains(key) || is_among(key, setting_keys()) ||
         is_workload_key(key, command_->workload_kinds);
}

std::string Matrix::checked_key(const TomlValue& entry) const {
  std::string key = entry.key;
  if (!takes(key)) std::ranges::replace(key, '_', '-');
  if (key.starts_with(kRtlParameterPrefix) && takes("rtl-param")) {
    const std::string name = entry.spelling.substr(kRtlParameterPrefix.size());
    const auto is_plain = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_';
    };
    if (name.empty() || !std::ranges::all_of(name, is_plain)) {
      throw entry.error(excerpt(name) + " cannot be the name of an RTL parameter");
    }
    return std::string(kRtlParameterPrefix) + name;
  }
  if (!takes(key)) {
    std::vector<std::string> known = setting_keys();
    for (const auto& option : options_) known.push_back(option.first);
    throw entry.error(fmt::format("{} is neither a setting nor an option of {}{}",
                                  excerpt(entry.key), command_->name,
                                  suggestion(entry.key, known)));
  }
  if (options_.contains(key) && options_.at(key).form.file == FileRole::kOutput) {
    throw entry.error(excerpt(key) + " names an output file, which every run would overwrite");
  }
  return key;
}

Setting Matrix::setting_of(const std::string& key, const TomlValue& value) const {
  if (options_.contains(key) && options_.at(key).kind == Option::Kind::kFlag) {
    return {key, value.boolean() ? "true" : "false"};
  }
  return {key, value.scalar()};
}

Matrix::Axis Matrix::cases_of(const TomlValue& list) const {
  Axis axis;
  for (const TomlValue& table : list.tables()) {
    Matrix of_case(*command_, folder_);
    for (const TomlValue& entry : table.items) of_case.add(entry);
    require_sane_size(static_cast<double>(axis.size()) + of_case.size(), table.origin);
    for (Point& point : of_case.points()) axis.push_back(std::move(point));
  }
  return axis;
}

void Matrix::add(const TomlValue& entry) {
  if (entry.key == "case") return add_axis(cases_of(entry));
  // The `to` of [migrate.NAME] is a place, and no end of a range.
  const bool is_workload = is_workload_key(entry.key, command_->workload_kinds) &&
                           std::ranges::count(entry.key, '.') == 1;
  if (entry.kind == TomlValue::Kind::kTable && (is_workload || !is_range(entry))) {
    for (TomlValue item : entry.items) {
      item.key = entry.key + "." + item.key;
      item.spelling = entry.spelling + "." + item.spelling;
      add(item);
    }
    return;
  }
  const std::string key = checked_key(entry);
  Axis axis;
  if (is_range(entry)) {
    for (const std::string& value : range_values(entry)) axis.push_back({{key, value}});
  } else if (entry.kind == TomlValue::Kind::kList) {
    for (const TomlValue& item : entry.items) axis.push_back({setting_of(key, item)});
  } else {
    axis.push_back({setting_of(key, entry)});
  }
  if (axis.empty()) throw entry.error(excerpt(key) + " is an empty list, which leaves no run");
  add_axis(std::move(axis));
}

void Matrix::fix(const Setting& setting) { add_axis({{setting}}); }

void Matrix::add_axis(Axis axis) {
  std::vector<std::string> keys;
  add_keys(axis, keys);
  // A key that only some cases set keeps its old values for the others.
  std::erase_if(keys, [&](const std::string& key) {
    return std::ranges::any_of(axis, [&](const Point& point) {
      return std::ranges::find(point, key, &Setting::key) == point.end();
    });
  });
  for (Axis& earlier : axes_) {
    std::size_t erased = 0;
    for (Point& point : earlier) {
      erased += std::erase_if(point, [&](const Setting& old) { return is_among(old.key, keys); });
    }
    if (erased > 0) drop_repeats(earlier);
  }
  drop_repeats(axis);
  axes_.push_back(std::move(axis));
}

std::vector<std::string> Matrix::keys() const {
  std::vector<std::string> keys;
  for (const Axis& axis : axes_) add_keys(axis, keys);
  return keys;
}

std::vector<std::string> Matrix::varying_keys() const {
  std::vector<std::string> keys;
  for (const Axis& axis : axes_) {
    if (axis.size() > 1) add_keys(axis, keys);
  }
  return keys;
}

double Matrix::size() const {
  double size = 1;
  for (const Axis& axis : axes_) size *= static_cast<double>(axis.size());
  return size;
}

std::vector<Point> Matrix::points() const {
  std::vector<Point> points(1);
  for (const Axis& axis : axes_) {
    std::vector<Point> longer;
    for (const Point& start : points) {
      for (const Point& choice : axis) {
        Point& point = longer.emplace_back(start);
        for (const Setting& setting : choice) put(point, setting);
      }
    }
    points = std::move(longer);
  }
  drop_repeats(points);
  return points;
}

bool Matrix::names_inputs(const Point& point) const {
  return std::ranges::any_of(point, [&](const Setting& setting) {
    const auto found = options_.find(setting.key);
    return found != options_.end() && found->second.form.file == FileRole::kInput &&
           lower_case(setting.value).starts_with(found->second.form.file_prefix);
  });
}

std::vector<std::string> Matrix::arguments(const Point& point) const {
  std::vector<std::string> words{command_->name};
  for (const Setting& setting : point) {
    if (setting.key.starts_with(kRtlParameterPrefix)) {
      if (setting.value.empty()) continue;
      words.insert(words.end(), {"--rtl-param", setting.key.substr(kRtlParameterPrefix.size()) +
                                                    "=" + setting.value});
      continue;
    }
    const auto found = options_.find(setting.key);
    if (found == options_.end()) {
      words.insert(words.end(), {"--set", setting.key + "=" + setting.value});
      continue;
    }
    const Option& option = found->second;
    if (option.kind == Option::Kind::kFlag) {
      if (setting.value == "true") words.push_back(option.name);
    } else if (!setting.value.empty()) {
      const std::string value = located(option.form, setting.value, folder_);
      if (!option.name.starts_with('-')) {
        words.push_back(value.starts_with('-') ? "./" + value : value);
      } else if (value.starts_with('-')) {
        words.push_back(option.name + "=" + value);
      } else {
        words.insert(words.end(), {option.name, value});
      }
    }
  }
  return words;
}

const Command& command_of(const std::vector<Command>& commands, const TomlValue& name) {
  const Command* command = name.located([&] { return &find_command(commands, name.scalar()); });
  if (command->runs_others) {
    throw name.error(command->name + " runs other commands, and cannot be run by one");
  }
  return *command;
}

void require_sane_size(double points, const std::string& file) {
  if (points <= kMaxPoints) return;
  throw InputError(fmt::format("{}: this makes {} runs; the limit is {}", file,
                               points < 0x1p53 ? with_commas(static_cast<std::uint64_t>(points))
                                               : fmt::format("{:.3g}", points),
                               with_commas(kMaxPoints)));
}

}  // namespace flitcube
