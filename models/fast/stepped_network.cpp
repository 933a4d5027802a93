#include "models/fast/stepped_network.h"

#include <vector>

#include "models/config/link_timing.h"
#include "models/monitor/watched_network.h"
#include "models/node/link.h"
#include "models/router/router.h"

namespace flitcube {
namespace {

class SteppedNetwork final : public WatchedNetwork {
 public:
  explicit SteppedNetwork(const NetworkContext& context)
      : WatchedNetwork(context), links_(context.topology.port_count()) {
    for (NodeId node = 0; node < context.topology.node_count(); ++node) {
      routers_.emplace_back(context.config.router, links_);
      interfaces_.emplace_back(context.config, links_);
      for (Port port = 0; port < static_cast<Port>(links_); ++port) {
        const auto far = context.topology.reverse({node, port});
        if (!far) continue;
        const LinkTiming link = link_timing(context.config, context.topology, {node, port});
        wires_.push_back({{node, port}, *far, LinkPipeline(link.wire, link.cycles_per_flit)});
      }
    }
  }

 private:
  struct Wire {
    Channel from;
    Channel to;
    LinkPipeline link;
  };

  NetworkInterface& interface(NodeId node) override { return interfaces_[node]; }

  void end_cycle(Cycle cycle) override {
    for (Wire& wire : wires_) {
      Router& from = routers_[wire.from.node];
      Router& to = routers_[wire.to.node];
      to.flit_i[wire.to.port] = wire.link.forward(from.flit_o[wire.from.port]);
      from.credit_i[wire.from.port] = wire.link.back(to.credit_o[wire.to.port]);
    }
    for (NodeId node = 0; node < routers_.size(); ++node) clock(node, cycle);
  }

  void clock_alone(NodeId node, RouterWires& wires) override { clock_with(wires, routers_[node]); }

  void clock(NodeId node, Cycle cycle) {
    Router& router = routers_[node];
    NetworkInterface& local = interfaces_[node];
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
  }

  unsigned links_;
  std::vector<Router> routers_;
  std::vector<NetworkInterface> interfaces_;
  std::vector<Wire> wires_;
};

}  // namespace

std::unique_ptr<Network> make_stepped_network(const NetworkContext& context) {
  return std::make_unique<SteppedNetwork>(context);
}

}  // namespace flitcube
