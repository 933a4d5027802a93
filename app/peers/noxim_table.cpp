#include "app/peers/noxim_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "app/io/bare_rows.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

enum NoximColumn : std::uint8_t { kSrc, kDst, kPir, kPor, kTOn, kTOff, kTPeriod, kNoximColumns };

// Noxim reads values up to the first word, so a note needs no `%`. A word with only numbers after
// it stands in for a value, though, and is left to be refused.
std::vector<std::string_view> without_note(std::vector<std::string_view> cells) {
  const auto is_value = [](std::string_view cell) {
    return cell.empty() || starts_as_number(cell);
  };
  const auto note = std::find_if_not(cells.begin(), cells.end(), is_value);
  const bool is_among_values =
      cells.end() - note > 2 && std::all_of(note + 1, cells.end(), is_value);
  if (note - cells.begin() > kDst && !is_among_values) {
    cells.erase(note, cells.end());
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
  }
  return cells;
}

class NoximRow {
 public:
  explicit NoximRow(const std::vector<std::string_view>& cells) : cells_(cells) {
    if (cells.size() <= kDst || cells.size() > kNoximColumns) {
      throw InputError(
          fmt::format("a row is `src dst [pir [por [t_on [t_off [t_period]]]]]`; this has {} {}",
                      cells.size(), cells.size() == 1 ? "value" : "values"));
    }
  }

  NodeId node(NoximColumn column, const char* name, NodeId nodes) const {
    return static_cast<NodeId>(parse_integer(cells_[column], name, 0, nodes - 1));
  }
  std::optional<double> chance(NoximColumn column, const char* name) const {
    if (!gives(column)) return std::nullopt;
    return parse_real(with_decimal_point(cells_[column]), name, 0, 1);
  }
  std::optional<Cycle> cycle(NoximColumn column, const char* name) const {
    if (!gives(column)) return std::nullopt;
    return parse_integer(cells_[column], name, 0, kMaxCycle);
  }

 private:
  // Noxim takes a negative value for "the default"; tables write -1.
  bool gives(NoximColumn column) const {
    return column < cells_.size() && !cells_[column].empty() && !is_negative(cells_[column]);
  }

  static bool is_negative(std::string_view cell) {
    return cell.starts_with('-') && parse_real(cell, "a value", -1e300, 0) < 0;
  }

  const std::vector<std::string_view>& cells_;
};

void add_noxim_flow(NoximTable& table, const NoximRow& row, NodeId nodes, double default_chance) {
  if (table.flows.size() == kMaxNoximRows) {
    throw InputError(fmt::format("the table is past the limit of {} rows", kMaxNoximRows));
  }
  Flow flow{row.node(kSrc, "src", nodes), row.node(kDst, "dst", nodes)};
  const std::optional<double> chance = row.chance(kPir, "pir");
  table.uses_default |= !chance;
  flow.chance = chance.value_or(default_chance);
  flow.repeat_chance = row.chance(kPor, "por").value_or(flow.chance);
  flow.on = row.cycle(kTOn, "t_on").value_or(0);
  flow.off = row.cycle(kTOff, "t_off").value_or(kNever);
  if (flow.off <= flow.on) throw InputError("t_off must be greater than t_on");
  if (const Cycle period = row.cycle(kTPeriod, "t_period").value_or(0); period > 0) {
    if (flow.off != kNever && period < flow.off)
      throw InputError("t_period must not be less than t_off");
    flow.period = period;
  }
  table.flows.push_back(flow);
}

}  // namespace

NoximTable read_noxim_table(LineReader lines, NodeId nodes, double default_chance) {
  NoximTable table;
  while (const std::optional<std::string_view> line = lines.next()) {
    const auto cells = without_note(bare_cells(*line));
    if (cells.empty() || (table.flows.empty() && is_title(cells))) continue;
    lines.at_line([&] { add_noxim_flow(table, NoximRow(cells), nodes, default_chance); });
  }
  if (table.flows.empty()) {
    throw InputError(lines.name() + ": the table has no row of the form `src dst [pir ...]`");
  }
  return table;
}

}  // namespace flitcube
