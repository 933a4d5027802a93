#include "sw/topology/link_table.h"

#include <utility>

#include "sw/topology/wrapped_network.h"

namespace flitcube {
namespace {

class NetworkWithTraits final : public WrappedNetwork {
 public:
  NetworkWithTraits(std::unique_ptr<Topology> network, LinkTable table)
      : WrappedNetwork(std::move(network)), table_(std::move(table)) {}

  LinkTraits link_traits(Channel channel) const override { return table_[channel]; }
  bool has_unequal_links() const override { return has_unequal_links_; }

 private:
  LinkTable table_;
  bool has_unequal_links_ = any_link_is_unequal(*this);
};

}  // namespace

LinkTable::LinkTable(const Topology& topology)
    : ports_(topology.port_count()), traits_(std::size_t{topology.node_count()} * ports_) {
  for_each_channel(topology,
                   [&](Channel channel) { (*this)[channel] = topology.link_traits(channel); });
}

bool any_link_is_unequal(const Topology& topology) {
  bool found = false;
  for_each_channel(topology, [&](Channel channel) {
    const LinkTraits link = topology.link_traits(channel);
    found = found || link.cycles != 0 || link.cycles_per_flit != 1;
  });
  return found;
}

std::unique_ptr<Topology> with_link_traits(std::unique_ptr<Topology> topology, LinkTable table) {
  if (table.all() == LinkTable(*topology).all()) return topology;
  return std::make_unique<NetworkWithTraits>(std::move(topology), std::move(table));
}

}  // namespace flitcube
