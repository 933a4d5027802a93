#pragma once

#include <iterator>
#include <map>
#include <sstream>

#include "tests/app/rtl/designer.h"

namespace flitcube {

// A signal's value from each cycle in which it changes.
using Steps = std::map<std::uint64_t, std::string>;
// By the signal's full name.
using Changes = std::map<std::string, Steps>;

inline Changes read_vcd(const std::string& text) {
  std::istringstream in(text);
  const auto next = [&] { return *std::istream_iterator<std::string>(in); };
  Changes changes;
  // Signals that are one wire may share a code.
  std::map<std::string, Words> names;
  Words scopes;
  std::uint64_t cycle = 0;
  const auto set = [&](const std::string& code, const std::string& value) {
    for (const std::string& name : names.at(code)) changes[name][cycle] = value;
  };
  for (std::string word; in >> word;) {
    if (word[0] == '$' && word != "$end") {
      Words parts;
      while (parts.emplace_back(next()) != "$end") {
      }
      if (word == "$scope") scopes.push_back(parts.at(1));
      if (word == "$upscope") scopes.pop_back();
      if (word == "$var") names[parts.at(2)].push_back(joined(scopes, ".") + '.' + parts.at(3));
    } else if (word[0] == '#') {
      cycle = std::stoull(word.substr(1)) / 10;
    } else if (word[0] == 'b') {
      set(next(), word.substr(1));
    } else {
      set(word.substr(1), word.substr(0, 1));
    }
  }
  return changes;
}

inline std::uint64_t value_at(const Steps& steps, std::uint64_t cycle) {
  return std::stoull(std::prev(steps.upper_bound(cycle))->second, nullptr, 2);
}

}  // namespace flitcube
