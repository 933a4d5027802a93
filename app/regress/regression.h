#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/batch/runner.h"
#include "app/regress/suite.h"
#include "tb/coverage/coverage.h"

namespace flitcube {

struct RegressionOptions {
  // Its folder also keeps the packet files of random runs that fail.
  RunnerOptions runner;
  // The baselines are beside it.
  std::filesystem::path suite_file;
  // From rtl_choice(): for every run that can use it.
  Point rtl;
  bool update = false;
};

struct JudgedRun {
  std::string scenario;
  // The values that set it apart from the scenario's other runs.
  std::string label;
  // Empty if it passed.
  std::vector<std::string> failures;
  // The command line that shows the failure again.
  std::string reproduce;
  // Of a random run that was shrunk, the packets before and after.
  std::size_t packets = 0;
  std::size_t shrunk_packets = 0;
  double seconds = 0;
};

struct Regression {
  std::vector<JudgedRun> runs;
  Coverage coverage;

  std::size_t failed() const;
};

Regression run_regression(const std::vector<Scenario>& suite, const RegressionOptions& options);

// What went wrong, and the command that reproduces it.
std::string failure_report(const JudgedRun& run);

std::string junit_xml(const std::string& suite_name, const Regression& regression);

}  // namespace flitcube
