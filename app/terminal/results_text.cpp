#include "app/terminal/results_text.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "app/terminal/display.h"
#include "sw/base/text.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace {

using Entry = Results::Entry;

bool has_value(const Entry* entry) { return entry != nullptr && entry->value.index() != 0; }

// Without its unit, unless that scales it.
std::string value_text(const Entry* entry) {
  if (!has_value(entry)) return "-";
  const auto& value = entry->value;
  const Unit unit = entry->figure->unit;
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  if (const auto* whole = std::get_if<std::uint64_t>(&value)) return with_commas(*whole);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    return (*whole < 0 ? "-" : "") + with_commas(std::abs(*whole));
  }
  const auto* real = std::get_if<double>(&value);
  if (real == nullptr) return "see the JSON";
  if (unit.name == units::kSeconds.name) return format_seconds(*real);
  if (unit.name == units::kPicojoules.name) return format_joules(*real);
  if (unit.name == units::kArea.name) return with_commas(std::llround(*real));
  if (unit.name == units::kShare.name) return fmt::format("{:.{}f}%", 100 * *real, unit.decimals);
  return fmt::format("{:.{}f}", *real, unit.decimals);
}

std::string entry_text(const Entry* entry, const Results& owner, bool with_unit) {
  if (entry == nullptr) return "-";
  const FigureInfo& figure = *entry->figure;
  if (const auto* group = std::get_if<Results>(&entry->value)) {
    const bool is_empty = group->entries().empty() || !has_value(&group->entries().front());
    return is_empty ? "-" : worded(figure.wording, *group);
  }
  if (!figure.wording.empty()) return worded(figure.wording, owner);
  const std::string_view unit = figure.unit.name;
  const bool says_unit = unit == units::kSeconds.name || unit == units::kShare.name ||
                         unit == units::kPicojoules.name ||
                         figure.label.find(unit) != std::string_view::npos;
  return value_text(entry) + (with_unit && !says_unit ? " " + std::string(unit) : "");
}

}  // namespace

std::string worded(std::string_view wording, const Results& figures) {
  std::string text;
  std::size_t part_start = 0;
  bool keeps_part = true;
  for (std::size_t at = 0; at < wording.size(); ++at) {
    if (wording[at] == '[') {
      part_start = text.size();
      keeps_part = true;
    } else if (wording[at] == ']') {
      if (!keeps_part) text.resize(part_start);
    } else if (wording[at] == '{') {
      const std::size_t end = std::min(wording.find('}', at), wording.size());
      const std::string value = value_text(figures.find(wording.substr(at + 1, end - at - 1)));
      keeps_part = keeps_part && value.find_first_not_of("-0.") != std::string::npos;
      text += value;
      at = end;
    } else {
      text += wording[at];
    }
  }
  return text;
}

std::string lines_text(const Results& results) {
  std::vector<std::vector<std::string>> rows;
  for (const Entry& entry : results.entries()) {
    if (entry.figure->label.empty() || !has_value(&entry)) continue;
    rows.push_back({std::string(entry.figure->label), entry_text(&entry, results, true)});
  }
  return format_table(rows);
}

std::string firmware_text(const Results& results) {
  using namespace figures;
  if (const Results* work = results.find(kFirmware)) {
    return worded("The busiest core ran {instructions} instructions, in {cycles} cycles.", *work) +
           '\n';
  }
  return results.find(kCore) == nullptr
             ? ""
             : "Firmware time is not counted; --set node.core=rv32 counts it.\n";
}

std::string table_text(const Table& rows, const Columns& columns, std::size_t most) {
  if (rows.empty()) return "";
  std::vector<std::vector<std::string>> cells(1 + std::min(rows.size(), most));
  for (const FigureInfo* column : columns) {
    if (rows.front().find(column->key) == nullptr) continue;
    cells[0].emplace_back(column->label);
    for (std::size_t row = 0; row + 1 < cells.size(); ++row) {
      cells[row + 1].push_back(entry_text(rows[row].find(column->key), rows[row], false));
    }
  }
  if (rows.size() <= most) return format_table(cells);
  return format_table(cells) +
         fmt::format("and {} more; --json lists them all\n", with_commas(rows.size() - most));
}

std::string differences_text(const Results& first, const Results& second,
                             const std::vector<std::string>& headings) {
  std::vector<std::vector<std::string>> rows{headings};
  const auto compare = [&](const std::string& label, const Entry& one, const Entry* other) {
    if (one.figure->better == Better::kNeither || value_text(&one) == value_text(other)) return;
    rows.push_back({label, value_text(&one), value_text(other)});
  };
  for (const Entry& entry : first.entries()) {
    const Entry* const other = second.find(entry.key);
    const std::string label(entry.figure->label);
    if (label.empty() || other == nullptr) continue;
    const auto* group = std::get_if<Results>(&entry.value);
    if (group == nullptr) compare(label, entry, other);
    if (group == nullptr || entry.figure->better == Better::kNeither) continue;
    for (const Entry& part : group->entries()) {
      compare(label + ", " + part.key, part, std::get<Results>(other->value).find(part.key));
    }
  }
  return rows.size() == 1 ? "" : format_table(rows);
}

}  // namespace flitcube
