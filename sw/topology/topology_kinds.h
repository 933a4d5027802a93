#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "sw/topology/topology.h"

namespace flitcube {

// A row of topologies.inc.
struct TopologyKind {
  std::string_view name;
  // Such as `:H,K,S`.
  std::string_view arguments;
  // From the text after the colon; null if that has another form. Throws InputError for a network
  // that cannot be built. Its routes may count on `vcs` virtual channels.
  std::unique_ptr<Topology> (*make)(std::string_view arguments, unsigned vcs);
  std::string_view help;
};

std::span<const TopologyKind> topology_kinds();

}  // namespace flitcube
