#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tb/io/line_reader.h"

namespace flitcube {

struct CsvColumn {
  std::string name;
  bool required = true;
};

// Streams a table however a spreadsheet saved it: commas, semicolons or tabs, quotes, any letter
// case and order of columns, title lines, empty rows. An unknown column is an InputError.
class CsvReader {
 public:
  CsvReader(LineReader lines, std::vector<CsvColumn> columns);

  // Moves to the next row; false at the end.
  bool next();
  // The trimmed cell of `columns[column]`; empty if an optional column or its cell is absent.
  std::string_view cell(std::size_t column) const;
  // For error() and at_line().
  const LineReader& lines() const { return lines_; }

 private:
  LineReader lines_;
};

// Users' text as one cell that no spreadsheet runs as a formula.
std::string csv_text(std::string_view text);

}  // namespace flitcube
