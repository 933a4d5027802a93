#include "sw/topology/make_topology.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/topology_kinds.h"

namespace flitcube {

#define FLITCUBE_TOPOLOGY(name, arguments, make, help) \
  std::unique_ptr<Topology> make(std::string_view, unsigned);
#include "sw/topology/topologies.inc"
#undef FLITCUBE_TOPOLOGY

std::span<const TopologyKind> topology_kinds() {
  static constexpr std::array kKinds{
#define FLITCUBE_TOPOLOGY(...) TopologyKind{__VA_ARGS__},
#include "sw/topology/topologies.inc"
#undef FLITCUBE_TOPOLOGY
  };
  return kKinds;
}

std::unique_ptr<Topology> make_topology(std::string_view name, unsigned vcs) {
  const std::size_t colon = std::min(name.find(':'), name.size());
  const std::string wanted = lower_case(trimmed(name.substr(0, colon)));
  std::vector<std::string> usages;
  for (const TopologyKind& kind : topology_kinds()) {
    usages.push_back(fmt::format("{}{}", kind.name, kind.arguments));
    if (kind.name != wanted) continue;
    if (auto made = kind.make(name.substr(std::min(colon + 1, name.size())), vcs)) return made;
  }
  throw InputError(
      fmt::format("'{:.80}' is not a topology: write {} or file:EDGES.csv, such as cube:7", name,
                  joined(usages, ", ")));
}

}  // namespace flitcube
