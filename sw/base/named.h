#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "sw/base/text.h"

// Tables whose rows have a `name`, by which users choose one.
namespace flitcube {

// A row for one value of an enumeration.
template <typename T>
struct Named {
  std::string_view name;
  T value;
  std::string_view help;
};

template <typename Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

// In any letter case. Throws InputError, calling the text `what`, if no row has that name.
template <typename Table>
const auto& row_named(const Table& table, std::string_view text, std::string_view what) {
  return table[parse_choice(text, what, names_in(table))];
}

// `table` must have a row for `value`.
template <typename Table, typename T>
std::string name_in(const Table& table, T value) {
  return std::string(std::ranges::find(table, value, &Named<T>::value)->name);
}

}  // namespace flitcube
