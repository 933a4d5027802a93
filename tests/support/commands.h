#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "sw/base/text.h"
#include "tests/support/program.h"

namespace flitcube {

using Words = std::vector<std::string>;

// Runs flitcube on the words of `line` and then `more`, with `variables` such as "PATH=" set.
inline ProgramResult run_line(const std::string& line, const Words& more = {},
                              const Words& variables = {}) {
  Words words{"env"};
  words.insert(words.end(), variables.begin(), variables.end());
  words.push_back(flitcube_path());
  for (const std::string_view word : split(line, " ")) words.emplace_back(word);
  words.insert(words.end(), more.begin(), more.end());
  return Process(words).wait();
}

// What that run prints with --json. It must end with `status`.
inline nlohmann::json json_of_line(const std::string& line, const Words& more = {},
                                   int status = 0) {
  const ProgramResult result = run_line(line + " --json", more);
  EXPECT_EQ(result.status, status) << line << ": " << result.err << result.out;
  return nlohmann::json::parse(result.out);
}

inline nlohmann::json json_of_words(Words words) {
  words.emplace_back("--json");
  const ProgramResult result = run_flitcube(words);
  EXPECT_EQ(result.status, 0) << joined(words, " ") << ": " << result.err << result.out;
  return nlohmann::json::parse(result.out);
}

// Expects the status of bad input, and a message that holds `part`.
inline void expect_refusal(const ProgramResult& result, const std::string& part) {
  EXPECT_EQ(result.status, 2) << "where the message is to hold: " << part;
  EXPECT_THAT(result.err, testing::HasSubstr(part));
}

}  // namespace flitcube
