#pragma once

#include <string>

#include "tb/coverage/coverage.h"

namespace flitcube {

// A row for each group, naming its bins that were never hit.
std::string coverage_table(const Coverage& coverage);

}  // namespace flitcube
