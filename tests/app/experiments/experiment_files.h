#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>

#include "tests/support/commands.h"

namespace flitcube {

class ExperimentFiles : public testing::Test {
 protected:
  static nlohmann::json json_of(const std::string& line, int status = 0) {
    return json_of_line(line, {}, status);
  }

  std::string line_for(const std::string& toml) const {
    return "run " + folder_.write("study.toml", toml) + " ";
  }

  nlohmann::json run(const std::string& toml, const std::string& more = "", int status = 0) const {
    return json_of(line_for(toml) + more, status);
  }

  void expect_refused(const std::string& toml, const std::string& cause,
                      const std::string& more = "") const {
    SCOPED_TRACE(toml);
    expect_refusal(run_line(line_for(toml) + more), cause);
  }

  ScratchFolder folder_;
};

}  // namespace flitcube
