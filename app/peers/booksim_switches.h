#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "app/peers/booksim_keys.h"
#include "sw/routing/routing.h"
#include "sw/topology/kinds/switch_network.h"

// BookSim's networks whose nodes share routers, with its numbers, latencies and routing functions.
namespace flitcube {

// Takes a walk from the switch of a source to the endpoint `target`.
using Steering = std::function<void(SwitchWalk&, NodeId target, Random&)>;

struct BookSimRoutes {
  std::string_view function;
  // Null for the rule of the network's plan.
  Steering steer;
  // Whether a pair always has the same route.
  bool is_fixed = false;
  bool takes_classes = false;
  // It keeps to virtual channels 0 and 1, however many there are, and ejects in them.
  bool takes_two_vcs = false;
  // For a function that looks at the credits of routers on the way: the function that --nearest
  // takes, or else our policy.
  std::string_view nearest_function;
  std::string_view nearest_policy;
  // Why BookSim itself cannot run it on this network.
  std::string_view fault;
};

struct BookSimSwitches {
  std::string name;
  SwitchPlan plan;
  // Of the link between two switches, and of that of an endpoint. Null leaves them to the settings.
  std::function<unsigned(NodeId, NodeId)> link_cycles;
  std::function<unsigned(NodeId)> plug_cycles;
  std::vector<BookSimRoutes> routes;
  // That a header names, under any of those.
  std::size_t most_hops = 0;
  // Its links stand for channels that go one way, so only BookSim's routes mean anything.
  bool is_one_way = false;

  std::unique_ptr<Topology> make(unsigned vcs) const;
};

struct BookSimSwitchKind {
  std::string_view topology;
  // Throws InputError for a network past our limits. Other causes go to the keys.
  BookSimSwitches (*read)(BookSimKeys&);
};

const std::vector<BookSimSwitchKind>& booksim_switch_kinds();

// `topology` is what make() gave, with all its links.
std::shared_ptr<const Routing> steered_routing(const Topology& topology,
                                               const BookSimRoutes& routes);

}  // namespace flitcube
