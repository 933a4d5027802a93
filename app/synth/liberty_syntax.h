#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sw/base/input_error.h"

namespace flitcube {

// `kind (name) { ... }` in a Liberty file.
struct LibertyGroup {
  std::string kind;
  std::string name;
  // Without quotes. The values of `key (a, b)` have commas between.
  std::map<std::string, std::string> attributes;
  std::vector<LibertyGroup> groups;
  std::size_t line = 0;
  // Its place in the text.
  std::size_t begin = 0;
  std::size_t end = 0;

  // Empty if there is none.
  std::string text(const std::string& key) const;
  // The first group of that kind, or null.
  const LibertyGroup* find(std::string_view its_kind) const;
};

// The group `library`. Throws InputError, naming `file` and the line.
LibertyGroup parse_liberty(std::string_view text, const std::string& file);

}  // namespace flitcube
