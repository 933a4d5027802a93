#include "models/fast/stepped_network.h"

#include <optional>
#include <vector>

#include "models/config/interface_channels.h"
#include "models/config/link_timing.h"
#include "models/monitor/watched_network.h"
#include "models/node/link.h"
#include "models/router/router.h"
#include "sw/topology/link_table.h"

namespace flitcube {
namespace {

class SteppedNetwork final : public WatchedNetwork {
 public:
  explicit SteppedNetwork(const NetworkContext& context)
      : WatchedNetwork(context), links_(context.topology.port_count()) {
    const Topology& topology = context.topology;
    const Config& config = context.config;
    for (NodeId node = 0; node < topology.node_count(); ++node) {
      routers_.emplace_back();
      if (topology.has_router(node)) {
        routers_.back().emplace(router_at(topology, node, config.router), links_);
      }
      interfaces_.emplace_back(config, links_, interface_channels(config.router, topology, node));
    }
    for_each_channel(topology, [&](Channel channel) {
      const LinkTiming link = link_timing(config, topology, channel);
      wires_.push_back(
          {end_of(channel), end_of(topology.reverse(channel).value()),
           LinkPipeline(link.wire, link.cycles_per_flit, broken_links().breaker_of(channel))});
    });
  }

 private:
  // One channel of a router or an interface.
  struct End {
    FlitWires& flit_i;
    CreditWires& credit_o;
    FlitWires& flit_o;
    CreditWires& credit_i;
  };

  struct Wire {
    End from;
    End to;
    LinkPipeline link;
  };

  End end_of(Channel channel) {
    const auto of = [port = channel.port](auto& block) {
      return End{block.flit_i[port], block.credit_o[port], block.flit_o[port],
                 block.credit_i[port]};
    };
    std::optional<Router>& router = routers_[channel.node];
    return router ? of(*router) : of(interfaces_[channel.node]);
  }

  NetworkInterface& interface(NodeId node) override { return interfaces_[node]; }

  void end_cycle(Cycle cycle) override {
    for (Wire& wire : wires_) {
      wire.to.flit_i = wire.link.forward(wire.from.flit_o);
      wire.from.credit_i = wire.link.back(wire.to.credit_o);
    }
    for (NodeId node = 0; node < routers_.size(); ++node) clock(node, cycle);
  }

  void clock_alone(NodeId node, RouterWires& wires) override {
    clock_with(wires, routers_[node].value());
  }

  void clock(NodeId node, Cycle cycle) {
    NetworkInterface& local = interfaces_[node];
    if (!routers_[node]) return local.clock();
    Router& router = *routers_[node];
    for (unsigned channel = 0; channel < local.flit_i.size(); ++channel) {
      router.flit_i[links_ + channel] = local.flit_o[channel];
      router.credit_i[links_ + channel] = local.credit_o[channel];
      local.flit_i[channel] = router.flit_o[links_ + channel];
      local.credit_i[channel] = router.credit_o[links_ + channel];
    }
    local.clock();
    router.clock();
    for (unsigned channel = 0; channel < router.flit_i.size(); ++channel) {
      monitor().on_inputs(node, channel, router.flit_i[channel], router.credit_i[channel], cycle);
    }
    for (unsigned channel = 0; channel < router.flit_o.size(); ++channel) {
      monitor().on_outputs(node, channel, router.flit_o[channel], router.credit_o[channel], cycle);
    }
    monitor().end_edge(node, cycle);
  }

  unsigned links_;
  std::vector<std::optional<Router>> routers_;
  std::vector<NetworkInterface> interfaces_;
  std::vector<Wire> wires_;
};

}  // namespace

std::unique_ptr<Network> make_stepped_network(const NetworkContext& context) {
  return std::make_unique<SteppedNetwork>(context);
}

}  // namespace flitcube
