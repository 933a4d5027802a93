#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>

#include "sw/base/text.h"
#include "tests/support/program.h"

namespace flitcube {

class ExperimentFiles : public testing::Test {
 protected:
  static ProgramResult flitcube(const std::string& line) {
    std::vector<std::string> words;
    for (const std::string_view word : split(line, " ")) words.emplace_back(word);
    return run_flitcube(words);
  }

  static nlohmann::json json_of(const std::string& line, int status = 0) {
    const ProgramResult result = flitcube(line + " --json");
    EXPECT_EQ(result.status, status) << line << ": " << result.err << result.out;
    return nlohmann::json::parse(result.out);
  }

  std::string line_for(const std::string& toml) const {
    return "run " + folder_.write("study.toml", toml) + " ";
  }

  nlohmann::json run(const std::string& toml, const std::string& more = "", int status = 0) const {
    return json_of(line_for(toml) + more, status);
  }

  void expect_refused(const std::string& toml, const std::string& cause,
                      const std::string& more = "") const {
    const ProgramResult result = flitcube(line_for(toml) + more);
    EXPECT_EQ(result.status, 2) << toml;
    EXPECT_THAT(result.err, testing::HasSubstr(cause));
  }

  ScratchFolder folder_;
};

}  // namespace flitcube
