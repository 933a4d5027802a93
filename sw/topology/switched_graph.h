#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sw/topology/make_topology.h"

namespace flitcube {

// What the nodes of a graph are, if not all are endpoints with a router of their own.
struct NodeRoles {
  // The nodes from this number on are switches.
  NodeId endpoints = kMaxNodes;
  // Endpoints without a router, in any order. Each has one link, to a switch.
  std::vector<NodeId> plugged;
  // As Topology::switch_label() gives them; empty if they count from 0.
  std::vector<NodeId> switch_labels;
};

// As make_graph(), but its route table waits until a route is asked for. So `context` must outlive
// the network.
std::unique_ptr<Topology> make_switched_graph(std::string name, const std::vector<Edge>& links,
                                              const NodeRoles& roles,
                                              const Context& context = kNoContext);

}  // namespace flitcube
