#include "app/io/bare_rows.h"

#include <algorithm>
#include <array>

#include "sw/base/text.h"

namespace flitcube {
namespace {

// What a spreadsheet shows for a formula that failed.
bool starts_with_cell_error(std::string_view text) {
  constexpr std::array kErrors{"#REF!", "#N/A", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"};
  return text.starts_with('#') &&
         std::ranges::any_of(kErrors, [&](const char* error) { return text.starts_with(error); });
}

std::string_view without_comment(std::string_view line) {
  line = line.substr(0, std::min(line.find('%'), line.find("//")));
  const std::size_t hash = std::min(line.find('#'), line.size());
  return starts_with_cell_error(line.substr(hash)) ? line : line.substr(0, hash);
}

}  // namespace

std::vector<std::string_view> bare_cells(std::string_view line) {
  line = trimmed(without_comment(line));
  const std::size_t first_gap = line.find_first_not_of(' ', line.find_first_of(" \t,;|"));
  const char separator = first_gap == std::string_view::npos ? ' ' : line[first_gap];
  if (separator != ',' && separator != ';' && separator != '|') return split(line, " \t\"");
  std::vector<std::string_view> cells;
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find(separator, start), line.size());
    const std::string_view cell = trimmed(line.substr(start, end - start));
    const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
    cells.push_back(quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell);
    start = end + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool starts_as_number(std::string_view cell) {
  const std::size_t digit = cell.find_first_not_of("+-.");
  return (digit <= 2 && cell[digit] >= '0' && cell[digit] <= '9') || starts_with_cell_error(cell);
}

bool is_title(const std::vector<std::string_view>& cells) {
  if (starts_as_number(cells[0])) return false;
  const std::size_t numbers = std::ranges::count_if(cells, starts_as_number);
  return 2 * numbers < cells.size() || !(cells[0].empty() || starts_as_number(cells[1]));
}

}  // namespace flitcube
