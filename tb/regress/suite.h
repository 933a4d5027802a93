#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tb/batch/matrix.h"
#include "tb/regress/expectation.h"
#include "tb/regress/random_packets.h"

namespace flitcube {

struct Scenario {
  std::string name;
  Matrix matrix;
  Expectation expectation;
  // If set, the command is `send`, and each run's packets follow from its seed.
  std::optional<RandomTraffic> random;
};

// `overrides` take the place of the file's values.
std::vector<Scenario> read_suite(LineReader lines, const std::vector<Command>& commands,
                                 const std::vector<Setting>& overrides);

}  // namespace flitcube
