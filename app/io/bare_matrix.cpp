#include "app/io/bare_matrix.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/io/bare_rows.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// As pandas numbers its columns.
bool counts_from_zero(const BareRows::Cells& cells) {
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (cells[at] != std::to_string(at)) return false;
  }
  return true;
}

}  // namespace

BareRows::BareRows(std::string name, const std::string& text)
    : name_(std::move(name)), text_(text) {
  bool has_corner = false;
  bool starts_by_counting = false;
  for_each([&](const Cells& cells, const LineReader&) {
    if (count_++ == 0) {
      first_width_ = cells.size();
      // Labels differ, and the entries after an empty one seldom do.
      has_corner = cells[0].empty() && std::set(cells.begin(), cells.end()).size() == cells.size();
      starts_by_counting = counts_from_zero(cells);
    }
    width_ = cells.size();
    has_row_labels_ = !starts_as_number(cells[0]);
    ends_in_numbers_ = std::all_of(cells.begin() + 1, cells.end(), starts_as_number);
  });
  // Between blanks, the empty corner cannot be seen.
  has_corner |= starts_by_counting && first_width_ > 2 && first_width_ + 1 == width_;
  has_row_labels_ |= has_corner;
  has_column_labels_ = has_corner || (starts_by_counting && width_ > 3 && count_ == width_ + 1);
}

void BareRows::for_each(const Visitor& visit) const {
  LineReader lines = LineReader::from_text(name_, text_);
  bool has_begun = false;
  while (const auto line = lines.next()) {
    const Cells cells = bare_cells(*line);
    if (cells.empty() || (!has_begun && is_title(cells))) continue;
    has_begun = true;
    lines.at_line([&] { visit(cells, lines); });
  }
}

void BareRows::for_each_entry(
    const std::function<void(std::size_t, std::size_t, double, std::uint64_t)>& visit) const {
  const std::size_t skipped = has_column_labels_ ? 1 : 0;
  const std::size_t label = width_ - size();
  std::size_t rows = 0;
  std::vector<std::string> labels;
  for_each([&](const Cells& cells, const LineReader& lines) {
    if (++rows <= skipped)
      return labels.assign(cells.end() - std::min(cells.size(), size()), cells.end());
    if (cells.size() != width_) {
      throw InputError(
          fmt::format("this row of the matrix has {} cells, and the last has {}; write "
                      "0 for an empty one",
                      cells.size(), width_));
    }
    if (!is_square()) {
      throw InputError(fmt::format("a matrix must be square, and this has {} rows of {} numbers",
                                   count_ - skipped, size()));
    }
    if (label != 0 && rows - 2 < labels.size() && cells[0] != labels[rows - 2]) {
      throw InputError(
          fmt::format("this row has the label {}, and its column {}; put them in one order",
                      excerpt(cells[0]), excerpt(labels[rows - 2])));
    }
    for (std::size_t column = 0; column < size(); ++column) {
      const std::string_view cell = cells[label + column];
      const double value =
          cell == "0" ? 0 : parse_real(with_decimal_point(cell), "an entry", 0, 1e18);
      if (value != 0) visit(rows - 1 - skipped, column, value, lines.line());
    }
  });
}

}  // namespace flitcube
