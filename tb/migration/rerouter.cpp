#include "tb/migration/rerouter.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/firmware/sending.h"
#include "sw/planner/toll_search.h"
#include "sw/topology/port_between.h"
#include "tb/migration/timing_of.h"

namespace flitcube {

Rerouter::Rerouter(const Fabric& fabric)
    : fabric_(fabric),
      wiring_(fabric.topology()),
      rates_(timing_of(fabric.topology(), fabric.config()).rates) {
  rates_.resize(wiring_.id_count(), 1);
}

void Rerouter::ask_the_links() {
  for (const LinkDeath& death : fabric_.options().link_deaths) {
    if (death.cycle > fabric_.now()) continue;
    if (const auto port = port_between(wiring_, death.a, death.b)) {
      wiring_.disconnect({death.a, *port});
    }
  }
}

std::vector<Route> Rerouter::routes_of(const Leg& leg) const {
  if (const auto detour = detours_.find(&leg); detour != detours_.end()) return {detour->second};
  if (leg.bytes == 0) return {};
  // In frames, only steps of one hop are left to the nodes.
  if (leg.sends.empty()) return {fabric_.topology().route_through({leg.from, leg.to})};
  std::vector<Route> routes;
  for (const PlannedSend& send : leg.sends) {
    if (send.bytes != 0) routes.push_back(send.route);
  }
  return routes;
}

bool Rerouter::works(NodeId source, const Route& route) const {
  return wiring_.working_hops(source, route) == route.size();
}

bool Rerouter::is_cut_off(const Leg& leg) const {
  const std::vector<Route> routes = routes_of(leg);
  return !routes.empty() &&
         std::ranges::none_of(routes, [&](const Route& route) { return works(leg.from, route); });
}

unsigned Rerouter::distance_of(const Leg& leg) const {
  return wiring_.distances_from(leg.from)[leg.to];
}

Route Rerouter::detour_for(const Wave& wave, const Leg& leg) {
  if (distance_of(leg) > kMaxFirmwareHops) return {};
  std::vector<double> tolls(wiring_.id_count(), 1);
  for (const Leg& other : wave.legs) {
    for (const Route& route : routes_of(other)) {
      if (!works(other.from, route)) continue;
      wiring_.for_each_hop(other.from, route, [&](ChannelId id) { ++tolls[id]; });
    }
  }
  RatedPath path = TollSearch(wiring_, rates_).cheapest(leg.from, leg.to, tolls);
  if (path.channels.size() > kMaxFirmwareHops) {
    const std::vector<double> ones(wiring_.id_count(), 1);
    path = TollSearch(wiring_, ones).cheapest(leg.from, leg.to, ones);
  }
  Route route;
  for (const ChannelId id : path.channels) route.push_back({wiring_.channel(id).port});
  return detours_[&leg] = route;
}

std::string Rerouter::why_stranded(const Leg& leg) const {
  const unsigned distance = distance_of(leg);
  if (distance == ChannelTable::kUnreachable) return "dead links have cut the network between them";
  if (distance <= kMaxFirmwareHops) return "no frame was acknowledged, though the links work";
  return fmt::format("the way round has {} hops, and the firmware takes {}", distance,
                     kMaxFirmwareHops);
}

}  // namespace flitcube
