#pragma once

#include <string>

#include "tb/base/progress.h"

namespace flitcube {

// Draws on stderr, only if that is a terminal, and is erased when its last copy goes.
Progress progress_bar(std::string label);

}  // namespace flitcube
