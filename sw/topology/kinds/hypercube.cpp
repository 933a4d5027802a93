#include "sw/topology/kinds/hypercube.h"

#include <fmt/format.h>

#include <memory>

#include "sw/base/input_error.h"
#include "sw/topology/numbers.h"

namespace flitcube {

Hypercube::Hypercube(unsigned dimensions) : dimensions_(dimensions) {
  if (dimensions > kMaxDimensions) {
    throw InputError(
        fmt::format("a {}-cube is past the limit of {} dimensions", dimensions, kMaxDimensions));
  }
}

std::unique_ptr<Topology> make_hypercube(std::string_view arguments, unsigned /*vcs*/) {
  const std::vector<unsigned> sizes = numbers_in(arguments, ',');
  if (sizes.size() != 1) return nullptr;
  return std::make_unique<Hypercube>(sizes[0]);
}

}  // namespace flitcube
