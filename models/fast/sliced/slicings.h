#pragma once

#include <vector>

#include "models/fast/planes/sliced_network.h"

namespace flitcube::sliced {

// All that this processor can run, the quickest last. They give the same results.
std::vector<Slicing> available_slicings();

}  // namespace flitcube::sliced
