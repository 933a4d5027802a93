#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sw/base/named.h"
#include "sw/base/types.h"

namespace flitcube {

enum class FileRole : std::uint8_t { kNone, kInput, kOutput, kOutputFolder };

// What the help, a sweep and the check on outputs know of an option's values.
struct ValueForm {
  // Such as `N` or `FILE`.
  std::string placeholder;
  // The range, or a line for each choice.
  std::vector<std::string> lines;
  FileRole file = FileRole::kNone;
  // Only a value that starts with this names a file.
  std::string file_prefix;
  // The default; empty for none.
  std::string fallback;
};

// The values that an option takes.
template <typename T>
struct Values {
  ValueForm form;
  // Throws InputError, naming the option.
  std::function<T(const std::string& text, const std::string& option)> parse;
  // For the help, if the option has a default.
  std::function<std::string(const T&)> show;
};

// A whole number from 1, whose limit depends on other input.
struct Count {
  std::string text;
  std::string option;

  // Throws InputError, naming the option.
  std::uint64_t up_to(std::uint64_t max) const;
};

Values<std::uint64_t> whole_number(std::uint64_t min, std::uint64_t max);
Values<Count> count_up_to(const std::string& limit);
Values<double> real_number(double min, double max);
Values<ByteCount> byte_size(ByteCount max);
Values<std::vector<NodeId>> node_list();

// Text that can be read only once the network is known.
Values<std::string> any_text(std::string placeholder, std::vector<std::string> lines = {});
Values<std::string> input_file();
Values<std::string> input_folder();
Values<std::string> output_file();
Values<std::string> output_folder();

// A value and its meaning, for the help.
std::string usage_line(std::string_view value, std::string_view help);

// A line of help for each row of a table.
template <typename Table>
std::vector<std::string> usages_in(const Table& table) {
  std::vector<std::string> lines;
  for (const auto& row : table) {
    std::string usage(row.name);
    if constexpr (requires { row.arguments; }) usage += row.arguments;
    if constexpr (requires { row.help; }) usage = usage_line(usage, row.help);
    lines.push_back(std::move(usage));
  }
  return lines;
}

// One of `names` in any letter case; the member gets it as it is spelt there.
Values<std::string> name_among(std::vector<std::string> names, std::vector<std::string> lines);

template <typename Table>
Values<std::string> name_among(const Table& table) {
  return name_among(names_in(table), usages_in(table));
}

// The value of one of the Named rows of `table`, which must outlive the option.
template <typename Table>
auto value_among(const Table& table) {
  using T = decltype(table[0].value);
  return Values<T>{{"NAME", usages_in(table)},
                   [&table](const std::string& text, const std::string& option) {
                     return row_named(table, text, option).value;
                   },
                   [&table](const T& value) { return name_in(table, value); }};
}

}  // namespace flitcube
