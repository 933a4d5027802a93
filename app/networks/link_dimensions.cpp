#include "app/networks/link_dimensions.h"

#include <algorithm>

#include "sw/topology/endpoints.h"
#include "sw/topology/irregular/dimensions.h"
#include "sw/topology/link_table.h"

namespace flitcube {

LinkDimensions::LinkDimensions(const Topology& topology)
    : ports_(topology.port_count()), dimensions_(std::size_t{topology.node_count()} * ports_) {
  const auto geometry = topology.geometry();
  const bool is_grid = !topology.sides().empty();
  if (!geometry && !is_grid) dimensions_ = find_dimensions(links_between_routers(topology));
  for_each_channel(topology, [&](Channel channel) {
    unsigned& dimension = dimensions_[channel.node * ports_ + channel.port];
    if (geometry) dimension = std::min<unsigned>(channel.port, geometry->address_bits());
    if (is_grid) dimension = channel.port / 2;
    count_ = std::max(count_, dimension + 1);
  });
}

}  // namespace flitcube
