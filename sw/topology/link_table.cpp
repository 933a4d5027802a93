#include "sw/topology/link_table.h"

#include <utility>

#include "sw/topology/wrapped_network.h"

namespace flitcube {
namespace {

class NetworkWithTraits final : public WrappedNetwork {
 public:
  NetworkWithTraits(std::unique_ptr<Topology> network, LinkTable table)
      : WrappedNetwork(std::move(network)), table_(std::move(table)) {
    for_each_channel(inner(), [this](Channel channel) {
      const LinkTraits& link = table_[channel];
      has_unequal_links_ = has_unequal_links_ || link.cycles != 0 || link.cycles_per_flit != 1;
    });
  }

  LinkTraits link_traits(Channel channel) const override { return table_[channel]; }
  bool has_unequal_links() const override { return has_unequal_links_; }

 private:
  LinkTable table_;
  bool has_unequal_links_ = false;
};

}  // namespace

LinkTable::LinkTable(const Topology& topology)
    : ports_(topology.port_count()), traits_(std::size_t{topology.node_count()} * ports_) {
  for_each_channel(topology,
                   [&](Channel channel) { (*this)[channel] = topology.link_traits(channel); });
}

std::unique_ptr<Topology> with_link_traits(std::unique_ptr<Topology> topology, LinkTable table) {
  if (table.all() == LinkTable(*topology).all()) return topology;
  return std::make_unique<NetworkWithTraits>(std::move(topology), std::move(table));
}

}  // namespace flitcube
