#include "models/fast/stepped_network.h"

#include <memory>
#include <optional>
#include <vector>

#include "models/monitor/watched_network.h"
#include "models/node/link.h"
#include "models/router/router.h"

namespace flitcube {
namespace {

class SteppedNetwork final : public WatchedNetwork {
 public:
  explicit SteppedNetwork(const NetworkContext& context) : WatchedNetwork(context) {
    const Wiring wiring = context.wiring();
    for (NodeId node = 0; node < wiring.node_count(); ++node) {
      routers_.emplace_back();
      if (wiring.router_channels(node) != 0) {
        routers_.back().emplace(router_at(context.topology, node, context.config.router),
                                wiring.link_ports());
      }
      interfaces_.emplace_back(context.config, wiring.link_ports(), wiring.interface_channels(node),
                               routers_.back().has_value());
    }
    wiring.for_each_wire([&](const Wire& wire) {
      joints_.push_back({end_of(wire.from), end_of(wire.to)});
      if (!wire.link) return;
      joints_.back().link = std::make_unique<LinkPipeline>(
          wire.timing.wire, wire.timing.cycles_per_flit, broken_links().breaker_of(*wire.link));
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

  struct Joint {
    End from;
    End to;
    // Null within a node.
    std::unique_ptr<LinkPipeline> link;
  };

  End end_of(Terminal terminal) {
    const auto of = [port = terminal.channel](auto& block) {
      return End{block.flit_i[port], block.credit_o[port], block.flit_o[port],
                 block.credit_i[port]};
    };
    return terminal.is_router ? of(routers_[terminal.node].value())
                              : of(interfaces_[terminal.node]);
  }

  NetworkInterface& interface(NodeId node) override { return interfaces_[node]; }

  void end_cycle(Cycle cycle) override {
    for (const auto& [from, to, link] : joints_) {
      to.flit_i = link ? link->forward(from.flit_o) : from.flit_o;
      from.credit_i = link ? link->back(to.credit_o) : to.credit_o;
    }
    for (NodeId node = 0; node < routers_.size(); ++node) clock(node, cycle);
  }

  void clock_alone(NodeId node, RouterWires& wires) override {
    clock_with(wires, routers_[node].value());
  }

  void clock(NodeId node, Cycle cycle) {
    interfaces_[node].clock();
    if (!routers_[node]) return;
    Router& router = *routers_[node];
    router.clock();
    for (unsigned channel = 0; channel < router.flit_i.size(); ++channel) {
      monitor().on_inputs(node, channel, router.flit_i[channel], router.credit_i[channel], cycle);
    }
    for (unsigned channel = 0; channel < router.flit_o.size(); ++channel) {
      monitor().on_outputs(node, channel, router.flit_o[channel], router.credit_o[channel], cycle);
    }
    monitor().end_edge(node, cycle);
  }

  std::vector<std::optional<Router>> routers_;
  std::vector<NetworkInterface> interfaces_;
  std::vector<Joint> joints_;
};

}  // namespace

std::unique_ptr<Network> make_stepped_network(const NetworkContext& context) {
  return std::make_unique<SteppedNetwork>(context);
}

}  // namespace flitcube
