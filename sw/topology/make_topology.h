#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sw/base/context.h"
#include "sw/topology/topology.h"

namespace flitcube {

using Edge = std::pair<NodeId, NodeId>;

// Such as `cube:7`, `bh:4,3,2` or `mesh:8x8`. Throws InputError with the rule that `name` breaks.
// A torus has shortest routes only if `vcs`, the fabric's `router.vcs`, is 2 or more.
std::unique_ptr<Topology> make_topology(std::string_view name, unsigned vcs = 1);

// Its route table takes two bytes for each pair of nodes.
inline constexpr NodeId kMaxGraphNodes = 16'384;

// The network with these links, between nodes numbered from 0. A pair that is given again is a
// parallel link, but {a, b} and {b, a} are the two ends of one. Throws InputError naming a node
// that is cut off or has too many links.
std::unique_ptr<Topology> make_graph(std::string name, const std::vector<Edge>& links,
                                     const Context& context = kNoContext);

// Each entry of `failed` takes one more of any parallel links. Throws InputError for a link that
// does not exist, or naming a node that is cut off.
std::unique_ptr<Topology> without_links(std::unique_ptr<Topology> topology,
                                        const std::vector<Edge>& failed,
                                        const Context& context = kNoContext);

}  // namespace flitcube
