#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "models/sources/source_files.h"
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

inline nlohmann::json json_of_line(const std::string& line, const Words& more = {},
                                   int status = 0) {
  const ProgramResult result = run_line(line + " --json", more);
  EXPECT_EQ(result.status, status) << result.err;
  return nlohmann::json::parse(result.out);
}

inline void expect_refusal(const ProgramResult& result, const std::string& part) {
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, testing::HasSubstr(part));
}

struct Edit {
  std::string module, before, after;
};

// Faults that only a router which is built has: without tags, and with clock gates.
inline const Edit kTailLostWithoutTags{"router", "CountBits : 0) + 1 + FlitBits",
                                       "CountBits : 0) + FlitBits"};
inline const Edit kCreditOnASleepingClock{"router", " || credit_o[B] ||", " ||"};

inline SourceFiles with_edits(const std::vector<Edit>& edits,
                              SourceFiles files = shipped_folder("rtl")) {
  for (const auto& [module, before, after] : edits) {
    std::string& text = files.at("flitcube_" + module + ".sv");
    text.replace(text.find(before), before.size(), after);
  }
  return files;
}

// Copies the RTL into `scratch` with one edit, and returns the folder.
inline std::string edited_rtl(const ScratchFolder& scratch, const std::string& file,
                              const std::string& before, const std::string& after) {
  SourceFiles files = shipped_folder("rtl");
  std::string& text = files.at(file);
  text.replace(text.find(before), before.size(), after);
  write_sources(files, scratch.path("my rtl"));
  return scratch.path("my rtl");
}

}  // namespace flitcube
