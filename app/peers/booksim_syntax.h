#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/line_reader.h"

// The grammar of BookSim's configuration files.
namespace flitcube {

// `key = value;`, as written.
struct BookSimStatement {
  std::string text;
  // Where it starts.
  std::uint64_t line = 0;

  // Both are empty unless the text is of that form.
  std::string_view key() const;
  std::string_view value() const;
};

// A statement may span lines. More kindly than in BookSim, one that is whole may end with its line.
void for_each_statement(LineReader& lines,
                        const std::function<void(const BookSimStatement&)>& visit);

// `{a,{b,c}}` has the items `a` and `{b,c}`. A value without braces is one item, commas and all.
std::vector<std::string> booksim_items(std::string_view value);

// `name` or `name(arguments)`, in lower case.
struct BookSimCall {
  explicit BookSimCall(std::string_view value);

  std::string name;
  std::vector<std::string> arguments;
  // As in `on_off(0.1,0.2)`: without braces, BookSim reads up to the first comma.
  bool drops_arguments = false;
};

}  // namespace flitcube
