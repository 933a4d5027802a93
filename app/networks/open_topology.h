#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sw/topology/topology.h"

namespace flitcube {

inline constexpr std::string_view kGraphFilePrefix = "file:";

// What `--topology` names, `file:` included, less the links `A-B` of `--fail-link`.
std::unique_ptr<Topology> open_topology(const std::string& name, unsigned vcs,
                                        const std::vector<std::string>& failed_links);

}  // namespace flitcube
