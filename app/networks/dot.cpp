#include "app/networks/dot.h"

#include <fmt/format.h>

#include "sw/topology/channel_table.h"

namespace flitcube {
namespace {

std::string dot_level(const Geometry& geometry, unsigned level) {
  std::string text = geometry.is_hypercube() ? "" : "  { rank=same;\n";
  for (NodeId address = 0; address < NodeId{1} << geometry.address_bits(); ++address) {
    text +=
        fmt::format("  {0} [label=\"{0}\\n{1}\"];\n", (level << geometry.address_bits()) + address,
                    to_string(geometry, Partition{Subcube(address, 0), level}));
  }
  return geometry.is_hypercube() ? text : text + "  }\n";
}

}  // namespace

std::string dot_text(const Topology& topology) {
  std::string text = "graph network {\n";
  if (const auto geometry = topology.geometry()) {
    for (unsigned level = 0; level < geometry->levels; ++level) text += dot_level(*geometry, level);
  }
  for (NodeId node = topology.endpoint_count(); node < topology.node_count(); ++node) {
    text += fmt::format("  {} [shape=box];\n", node);
  }
  const ChannelTable wiring(topology);
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    wiring.for_each_link(node, [&](ChannelId, NodeId far) {
      if (node < far) text += fmt::format("  {} -- {};\n", node, far);
    });
  }
  return text + "}\n";
}

}  // namespace flitcube
