#pragma once

#include <string>

#include "tb/base/progress.h"

namespace flitcube {

// A bar on the status line, until its last copy goes.
Progress progress_bar(std::string label);

}  // namespace flitcube
