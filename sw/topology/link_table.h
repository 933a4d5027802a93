#pragma once

#include <memory>
#include <vector>

#include "sw/topology/link_timing.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The traits of every channel of a network. The two directions of a link may differ.
class LinkTable {
 public:
  // As `topology` has them now.
  explicit LinkTable(const Topology& topology);

  LinkTraits& operator[](Channel channel) { return traits_[index(channel)]; }
  const LinkTraits& operator[](Channel channel) const { return traits_[index(channel)]; }
  const std::vector<LinkTraits>& all() const { return traits_; }

 private:
  std::size_t index(Channel channel) const {
    return std::size_t{channel.node} * ports_ + channel.port;
  }

  unsigned ports_;
  std::vector<LinkTraits> traits_;
};

// What has_unequal_links() should say, by a look at each link.
bool any_link_is_unequal(const Topology& topology);

// `topology` with the links of `table`, which was made for a network with the same ports.
std::unique_ptr<Topology> with_link_traits(std::unique_ptr<Topology> topology, LinkTable table);

// Calls `visit(channel)` for each direction of each working link.
template <typename Visit>
void for_each_channel(const Topology& topology, Visit&& visit) {
  const NodeId nodes = topology.node_count();
  const unsigned ports = topology.port_count();
  for (NodeId node = 0; node < nodes; ++node) {
    for (unsigned port = 0; port < ports; ++port) {
      const Channel channel{node, static_cast<Port>(port)};
      if (topology.reverse(channel)) visit(channel);
    }
  }
}

}  // namespace flitcube
