#pragma once

#include <vector>

#include "models/fast/planes/sliced_network.h"

namespace flitcube::sliced {

// The logic is written once, over a vector type, and compiled for AVX-512, for AVX2 and for any
// processor. These are all that this one can run, the quickest last. They give the same results.
std::vector<Slicing> available_slicings();

}  // namespace flitcube::sliced
