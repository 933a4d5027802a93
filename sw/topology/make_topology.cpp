#include "sw/topology/make_topology.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "sw/base/input_error.h"
#include "sw/topology/banyan_hypercube.h"
#include "sw/topology/hypercube.h"
#include "sw/topology/numbers.h"

namespace flitcube {

std::unique_ptr<Topology> make_topology(std::string_view name) {
  const std::size_t colon = std::min(name.find(':'), name.size());
  std::string kind(without_blanks(name.substr(0, colon)));
  for (char& letter : kind) letter = std::tolower(static_cast<unsigned char>(letter));
  const std::vector<unsigned> sizes =
      numbers_in(name.substr(std::min(colon + 1, name.size())), ',');
  if (kind == "cube" && sizes.size() == 1) return std::make_unique<Hypercube>(sizes[0]);
  if (kind == "bh" && sizes.size() == 3) {
    return std::make_unique<BanyanHypercube>(sizes[0], sizes[1], sizes[2]);
  }
  throw InputError(fmt::format(
      "'{:.80}' is not a topology: write cube:N, bh:H,K,S or file:EDGES.csv, such as cube:7",
      name));
}

}  // namespace flitcube
