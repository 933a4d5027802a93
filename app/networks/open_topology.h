#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sw/topology/make_topology.h"

namespace flitcube {

struct FileGraph;

inline constexpr std::string_view kGraphFilePrefix = "file:";

// `A-B`, where either may name a switch of `topology`.
Edge parse_failed_link(std::string_view text, const Topology& topology);

// The network `file:PATH`, of which `graph` is the content.
std::unique_ptr<Topology> open_graph(const std::string& path, FileGraph graph);

// What `--topology` names, `file:` included, or else what `make` gives, less the links `A-B` of
// `--fail-link`.
std::unique_ptr<Topology> open_topology(
    const std::string& name, unsigned vcs, const std::vector<std::string>& failed_links,
    const std::string& links_file = "",
    const std::function<std::unique_ptr<Topology>()>& make = {});

}  // namespace flitcube
