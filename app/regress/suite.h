#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/batch/matrix.h"
#include "app/regress/expectation.h"
#include "app/regress/random_packets.h"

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
