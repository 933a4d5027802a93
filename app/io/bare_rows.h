#pragma once

#include <string_view>
#include <vector>

// Formats of numbers between blanks, whose columns are known by their place.
namespace flitcube {

// A spreadsheet puts commas or semicolons for the blanks, and may quote a cell or leave it empty.
// Empty cells at the end are dropped, and so is a comment that starts with `#`, `%` or `//`.
std::vector<std::string_view> bare_cells(std::string_view line);

// Whether the writer meant a number, even if it is a bad one.
bool starts_as_number(std::string_view cell);

// Whether some cells before the first row are words for people, not a row with a slip in it.
bool is_title(const std::vector<std::string_view>& cells);

}  // namespace flitcube
