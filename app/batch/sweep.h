#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/batch/matrix.h"
#include "app/batch/runner.h"

namespace flitcube {

struct Sweep {
  Matrix matrix;
  // If rows gain the router's area and frequency: `synth`, with the options that all points share.
  std::optional<Arguments> synth;
};

// `overrides` and `rtl` take the place of the file's values.
Sweep read_sweep(LineReader lines, const std::vector<Command>& commands,
                 const std::vector<Setting>& overrides, const Point& rtl = {});

struct SweepTable {
  std::vector<std::string> columns;
  // The columns that were swept.
  std::vector<std::string> axes;
  // A list for each point, with a value or null for each column.
  Json rows = Json::array();
  // A line for each point that failed.
  std::vector<std::string> failures;
  // For each key of the file and each setting: the values that the points ran with.
  Json settings = Json::object();
  // As Outcome::declarations, from all the runs.
  Json declarations = Json::object();
};

// `save` gets the finished rows now and then, on an interruption, and at the end.
// Throws InputError if every point is refused as bad input.
SweepTable run_sweep(const Sweep& sweep, const RunnerOptions& options,
                     const std::function<void(const SweepTable&)>& save);

std::string sweep_csv(const SweepTable& table);

}  // namespace flitcube
