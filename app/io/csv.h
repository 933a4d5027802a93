#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/line_reader.h"

namespace flitcube {

struct CsvColumn {
  std::string name;
  bool required = true;
  // Its cells are names, and so stay as they are even if they look like numbers.
  bool is_text = false;
};

// Streams a table however a spreadsheet saved it: commas, semicolons, tabs or bars, quotes, any
// letter case, spacing and order of headings, decimal commas, title lines, empty rows. An unknown
// column is an InputError, unless it is one of remarks.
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
  void find_header();
  // These two return the complaint, or "" if there is none.
  std::string place_columns();
  std::string unknown_heading() const;
  void check_headings() const;
  bool is_comment(std::string_view line);
  // False if the line ends inside quotes.
  bool split_row(std::string_view line);
  void read_row(std::string_view line);
  void replace_decimal_commas();

  LineReader lines_;
  std::vector<CsvColumn> columns_;
  char separator_ = ',';
  // Where in a row each of `columns_` is.
  std::vector<std::size_t> places_;
  // Cells from here on must be empty.
  std::size_t width_ = 0;
  std::vector<std::string_view> cells_;
  // Vectors, since moving them leaves the views of `cells_` valid.
  std::vector<char> long_row_;
  std::vector<char> unquoted_;
  // By column.
  std::vector<std::string> numbers_;
};

// Whether `line` could be the header of a table with these two columns, which are in lower case.
bool names_columns(std::string_view line, std::string_view one, std::string_view other);

// Users' text as one cell that no spreadsheet runs as a formula.
std::string csv_text(std::string_view text);

}  // namespace flitcube
