#include "sw/topology/hypercube.h"

#include <fmt/core.h>

#include "sw/base/input_error.h"

namespace flitcube {

Hypercube::Hypercube(unsigned dimensions) : dimensions_(dimensions) {
  if (dimensions > kMaxDimensions) {
    throw InputError(
        fmt::format("a {}-cube is past the limit of {} dimensions", dimensions, kMaxDimensions));
  }
}

}  // namespace flitcube
