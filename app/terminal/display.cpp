#include "app/terminal/display.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace flitcube {
namespace {

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

// A number, with at most a short unit after it.
bool is_figure(std::string_view cell) {
  const std::size_t end = std::min(cell.find_first_not_of("0123456789.,+-e"), cell.size());
  const std::string_view unit = cell.substr(end);
  return end > 0 && (unit.size() <= 1 || (unit[0] == ' ' && unit.size() <= 4));
}

}  // namespace

std::string format_seconds(double seconds) {
  if (seconds == 0) return "0 s";
  constexpr std::array kUnits{"s", "ms", "us", "ns"};
  std::size_t unit = 0;
  for (; seconds < 0.9995 && unit + 1 < kUnits.size(); ++unit) seconds *= 1000;
  const int decimals = seconds < 9.995 ? 2 : seconds < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}", seconds, decimals, kUnits[unit]);
}

std::string format_joules(double picojoules) {
  for (const char* unit : {"pJ", "nJ", "uJ", "mJ"}) {
    if (picojoules < 999.5) return fmt::format("{:.3g} {}", picojoules, unit);
    picojoules /= 1000;
  }
  return fmt::format("{:.3g} J", picojoules);
}

std::string format_table(const std::vector<std::vector<std::string>>& rows) {
  struct Column {
    std::size_t width = 0;
    bool figures = true;
  };
  std::vector<Column> columns;
  for (const auto& row : rows) {
    columns.resize(std::max(columns.size(), row.size()));
    const bool may_be_heading = &row == &rows.front() && rows.size() > 1;
    for (std::size_t i = 0; i < row.size(); ++i) {
      columns[i].width = std::max(columns[i].width, width_of(row[i]));
      if (!may_be_heading && !row[i].empty() && !is_figure(row[i])) columns[i].figures = false;
    }
  }
  std::string table;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(columns[i].width - width_of(row[i]), ' ');
      line += (columns[i].figures ? padding + row[i] : row[i] + padding) + "  ";
    }
    table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return table;
}

}  // namespace flitcube
