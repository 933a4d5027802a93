#include "models/fast/stepped_network.h"

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "models/monitor/watched_network.h"
#include "models/node/link.h"
#include "models/router/router.h"

namespace flitcube {
namespace {

// Steps only the nodes that are awake, and the wires that carry something.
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
    driven_.resize(wiring.node_count());
    wiring.for_each_wire([&](const Wire& wire) {
      const unsigned index = joints_.size();
      const Joint& joint = joints_.emplace_back(Joint{end_of(wire.from), end_of(wire.to)});
      busy_joints_.add(index);
      driven_[wire.from.node].flits.emplace_back(&joint.from.flit_o, index);
      driven_[wire.to.node].credits.emplace_back(&joint.to.credit_o, index);
      if (!wire.link) return;
      joints_.back().link = std::make_unique<LinkPipeline>(
          wire.timing.wire, wire.timing.cycles_per_flit, broken_links().breaker_of(*wire.link));
    });
  }

 private:
  // One channel of a router or an interface.
  struct End {
    NodeId node;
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

  // The outputs of one node, each with its joint.
  struct Driven {
    std::vector<std::pair<const FlitWires*, unsigned>> flits;
    std::vector<std::pair<const CreditWires*, unsigned>> credits;
  };

  End end_of(Terminal terminal) {
    const auto of = [node = terminal.node, port = terminal.channel](auto& block) {
      return End{node, block.flit_i[port], block.credit_o[port], block.flit_o[port],
                 block.credit_i[port]};
    };
    return terminal.is_router ? of(routers_[terminal.node].value())
                              : of(interfaces_[terminal.node]);
  }

  NetworkInterface& interface(NodeId node) override { return interfaces_[node]; }

  void end_cycle(Cycle cycle) override {
    IndexSet& awake = awake_interfaces();
    awake.for_each([&](NodeId node) {
      for (const auto& [wires, joint] : driven_[node].flits) {
        if (is_live(*wires)) busy_joints_.insert(joint);
      }
      for (const auto& [wires, joint] : driven_[node].credits) {
        if (is_live(*wires)) busy_joints_.insert(joint);
      }
    });
    busy_joints_.for_each([&](unsigned joint) { carry(joint); });
    awake.for_each([&](NodeId node) {
      clock(node, cycle);
      const bool is_busy =
          routers_[node] && (!routers_[node]->is_idle() || monitor().expects_more(node));
      if (!is_busy && interfaces_[node].is_idle()) awake.erase(node);
    });
  }

  // A joint rests once it has silenced its far ends.
  void carry(unsigned joint) {
    const auto& [from, to, link] = joints_[joint];
    to.flit_i = link ? link->forward(from.flit_o) : from.flit_o;
    from.credit_i = link ? link->back(to.credit_o) : to.credit_o;
    if (is_live(to.flit_i)) awake_interfaces().insert(to.node);
    if (is_live(from.credit_i)) awake_interfaces().insert(from.node);
    if (is_live(to.flit_i) || is_live(from.credit_i) || (link && !link->is_idle())) return;
    busy_joints_.erase(joint);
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
  std::vector<Driven> driven_;
  IndexSet busy_joints_;
};

}  // namespace

std::unique_ptr<Network> make_stepped_network(const NetworkContext& context) {
  return std::make_unique<SteppedNetwork>(context);
}

}  // namespace flitcube
