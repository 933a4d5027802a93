#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/line_reader.h"

namespace flitcube {

// A file of bare rows, which may be a square matrix. Its rows and columns may then have labels, as
// pandas and spreadsheets write them.
class BareRows {
 public:
  using Cells = std::vector<std::string_view>;
  using Visitor = std::function<void(const Cells&, const LineReader&)>;

  // `text` must outlive this.
  BareRows(std::string name, const std::string& text);

  // All but titles, comments and empty rows. An InputError of `visit` gets its file and line.
  void for_each(const Visitor& visit) const;

  std::size_t count() const { return count_; }
  // The cells of the first row, and of the last.
  std::size_t first_width() const { return first_width_; }
  std::size_t width() const { return width_; }
  // The last row is all numbers, but for a label.
  bool ends_in_numbers() const { return ends_in_numbers_; }

  // Of its matrix, without labels.
  std::size_t size() const { return width_ - (has_row_labels_ ? 1 : 0); }
  bool is_square() const { return count_ - (has_column_labels_ ? 1 : 0) == size(); }
  // Visits the entries that are not 0. Throws InputError unless it is square, and all are numbers.
  void for_each_entry(const std::function<void(std::size_t row, std::size_t column, double value,
                                               std::uint64_t line)>& visit) const;

 private:
  std::string name_;
  const std::string& text_;
  std::size_t count_ = 0;
  std::size_t first_width_ = 0;
  std::size_t width_ = 0;
  bool ends_in_numbers_ = false;
  bool has_row_labels_ = false;
  bool has_column_labels_ = false;
};

}  // namespace flitcube
