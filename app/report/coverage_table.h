#pragma once

#include <string>

#include "tb/coverage/coverage.h"
#include "tb/results/run_figures.h"

namespace flitcube {

namespace figures {
inline constexpr Group kCoverage{"coverage", units::kNone, "the hits of each bin, by its name"};
}  // namespace figures

// A row for each group, naming its bins that were never hit.
std::string coverage_table(const Coverage& coverage);

}  // namespace flitcube
