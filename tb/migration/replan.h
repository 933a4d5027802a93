#pragma once

#include <memory>

#include "sw/routing/routing.h"
#include "sw/topology/channel_dependencies.h"
#include "tb/migration/migration.h"

namespace flitcube {

// The packets that a move may meet.
struct Company {
  // Null if they cannot deadlock with any path.
  std::shared_ptr<ChannelDependencies> routes;
  // Whether the move adds its own to those, for other moves to see.
  bool keeps_routes = false;
  // Its routes close no cycle with theirs. Null for the network's own.
  std::unique_ptr<Routing> routing;

  // Such a route, in the classes that the firmware takes.
  Route safe_route(const Topology& topology, NodeId source, NodeId target) const;
};

// Whether replan() would change no route.
bool keeps_paths(const Topology& topology, const Schedule& schedule,
                 const ChannelDependencies& company);

// Makes a schedule safe if its sends may run at any time: in frames, in company, or off their
// timetable, as in a live move, which also has its routes written out. No image then relies on
// finding its place free. A send whose route would close a cycle of channel dependencies takes a
// safe one instead, and sends that share a channel are booked one after another. Throws InputError
// if even that route is unsafe.
void replan(const Fabric& fabric, Migration& migration, const Company& company = {});

}  // namespace flitcube
