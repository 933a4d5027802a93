#include "sw/topology/link_table.h"

#include <utility>

namespace flitcube {
namespace {

// Passes on every question but those about its links' traits.
class NetworkWithTraits final : public Topology {
 public:
  NetworkWithTraits(std::unique_ptr<Topology> network, LinkTable table)
      : network_(std::move(network)), table_(std::move(table)) {
    for_each_channel(*network_, [this](Channel channel) {
      const LinkTraits& link = table_[channel];
      has_unequal_links_ = has_unequal_links_ || link.cycles != 0 || link.cycles_per_flit != 1;
    });
  }

  LinkTraits link_traits(Channel channel) const override { return table_[channel]; }
  bool has_unequal_links() const override { return has_unequal_links_; }

  std::string name() const override { return network_->name(); }
  NodeId node_count() const override { return network_->node_count(); }
  NodeId endpoint_count() const override { return network_->endpoint_count(); }
  unsigned port_count() const override { return network_->port_count(); }
  std::optional<Geometry> geometry() const override { return network_->geometry(); }
  bool has_failed_links() const override { return network_->has_failed_links(); }
  bool routes_take_classes() const override { return network_->routes_take_classes(); }
  std::vector<unsigned> sides() const override { return network_->sides(); }
  bool has_router(NodeId node) const override { return network_->has_router(node); }
  std::optional<Channel> reverse(Channel channel) const override {
    return network_->reverse(channel);
  }
  void append_route(NodeId source, NodeId target, Route& route) const override {
    network_->append_route(source, target, route);
  }

 private:
  std::unique_ptr<Topology> network_;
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
