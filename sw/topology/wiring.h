#pragma once

#include <optional>

#include "sw/topology/link_timing.h"
#include "sw/topology/topology.h"

namespace flitcube {

// One channel of a node's router, or of its network interface: an input and an output. A router
// numbers its link ports first, and then its local channels.
struct Terminal {
  NodeId node = 0;
  Port channel = 0;
  bool is_router = true;
};

// Takes flits from one terminal to another, and their credits back. Each has a twin the other way.
struct Wire {
  Terminal from;
  Terminal to;
  // Beyond the registers that the router or the interface at each end has of its own.
  LinkTiming timing;
  // As the topology knows it. Nothing between a router and the interface of the same node.
  std::optional<Channel> link;

  bool is_hop() const { return from.is_router && to.is_router; }
};

// What there is to build for a topology: routers, network interfaces, and the wires between them.
// A switch is a router whose interface has no channels. An endpoint that is plugged in is an
// interface of one channel, wired to a link port of its switch.
//
// It holds no table, and so is cheap to make and to copy. The topology must outlive it.
class Wiring {
 public:
  // The router of an endpoint has `locals` local channels. `link` times the links between routers.
  Wiring(const Topology& topology, unsigned locals, const LinkConfig& link)
      : topology_(topology), link_ports_(topology.port_count()), locals_(locals), link_(link) {}

  const Topology& topology() const { return topology_; }
  NodeId node_count() const { return topology_.node_count(); }
  unsigned link_ports() const { return link_ports_; }
  unsigned locals() const { return locals_; }

  // 0 where there is no router.
  unsigned router_channels(NodeId node) const;
  unsigned interface_channels(NodeId node) const;

  // Nothing for a port without a working link. Throws InputError for traits out of their range.
  std::optional<Wire> wire_from(Terminal from) const;
  // The same, for a port of the topology.
  std::optional<Wire> link_from(Channel channel) const;

  // By node, and its router's before its interface's.
  template <typename Visit>
  void for_each_terminal(Visit&& visit) const {
    for (NodeId node = 0, nodes = node_count(); node < nodes; ++node) {
      for (const bool is_router : {true, false}) {
        const unsigned channels = is_router ? router_channels(node) : interface_channels(node);
        for (Port channel = 0; channel < channels; ++channel) {
          visit(Terminal{node, channel, is_router});
        }
      }
    }
  }

  template <typename Visit>
  void for_each_wire(Visit&& visit) const {
    for_each_terminal([&](Terminal from) {
      if (const std::optional<Wire> wire = wire_from(from)) visit(*wire);
    });
  }

 private:
  const Topology& topology_;
  unsigned link_ports_;
  unsigned locals_;
  LinkConfig link_;
};

}  // namespace flitcube
