#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sw/base/types.h"
#include "sw/topology/partition.h"

namespace flitcube {

using Route = std::vector<Hop>;

// What may set one link apart from the others.
struct LinkTraits {
  // Cycles that a flit or credit takes over it; 0 leaves that to `link.cycles`.
  unsigned cycles = 0;
  // A narrow link takes several cycles over each flit.
  unsigned cycles_per_flit = 1;
  // Nothing if it is not known.
  std::optional<double> length_mm;

  friend bool operator==(const LinkTraits&, const LinkTraits&) = default;
};

// Nodes joined by full-duplex links, and a deadlock-free route between any two.
class Topology {
 public:
  virtual ~Topology() = default;

  // As make_topology() spells it.
  virtual std::string name() const = 0;
  virtual NodeId node_count() const = 0;
  // Link ports of a router: at least 1, and enough for the node with most links.
  virtual unsigned port_count() const = 0;

  // The channel that runs against `channel`: its node is the neighbour, and its port the one by
  // which flits enter there. Nothing if the port has no working link.
  virtual std::optional<Channel> reverse(Channel channel) const = 0;

  // Adds the hops from `source` to `target` to `route`, all of class kAny unless the routes take
  // classes.
  virtual void append_route(NodeId source, NodeId target, Route& route) const = 0;
  // Whether those routes can deadlock unless the lower and the upper virtual channels are theirs.
  virtual bool routes_take_classes() const { return false; }
  // If they do: the same links with routes that are safe in one class, and may be longer. Null if
  // there are none.
  virtual const Topology* in_one_class() const { return nullptr; }
  // Whether they are the minimal routes of a named network of switches, which need no planning.
  virtual bool has_minimal_rule() const { return false; }
  // Whether they are those of build_route_table(), so that the first may take seconds.
  virtual bool has_route_table() const { return false; }

  // Nothing if the network has no partitions for jobs.
  virtual std::optional<Geometry> geometry() const { return std::nullopt; }
  virtual bool has_failed_links() const { return false; }
  // Of a mesh or torus, lowest dimension first; ports 2d and 2d+1 run along dimension d. Otherwise
  // empty.
  virtual std::vector<unsigned> sides() const { return {}; }

  // Of a channel with a working link.
  virtual LinkTraits link_traits(Channel /*channel*/) const { return {}; }
  // Whether any link has a delay or a rate of its own.
  virtual bool has_unequal_links() const { return false; }

  // The nodes below this number send and receive packets. The others are switches, which only pass
  // them on.
  virtual NodeId endpoint_count() const { return node_count(); }
  // An endpoint without a router is plugged into a switch by its one link, on port 0. Routes name
  // that link like any other, but only to start or end there. It is timed as a local channel is,
  // and counts as no hop.
  virtual bool has_router(NodeId /*node*/) const { return true; }
  // The number by which users know a switch: 7 for the `s7` of a graph file.
  virtual NodeId switch_label(NodeId node) const { return node - endpoint_count(); }

  // The node itself, or the switch that it is plugged into.
  NodeId router_of(NodeId node) const {
    return has_router(node) ? node : reverse({node, 0}).value().node;
  }

  Route route(NodeId source, NodeId target) const;
  // The nodes visited, ends included. The route must follow working links.
  std::vector<NodeId> nodes_on(NodeId source, const Route& hops) const;
  // The route that visits `nodes`, by the first of any parallel links. Throws InputError, naming
  // the first missing node or link.
  Route route_through(const std::vector<NodeId>& nodes) const;
};

}  // namespace flitcube
