#include "app/energy/rig.h"

#include <algorithm>
#include <vector>

#include "sw/topology/endpoints.h"

namespace flitcube {
namespace {

constexpr unsigned kRigDimensions = 4;
static_assert(Rig::kRouters == 1 << kRigDimensions);

}  // namespace

Rig::Rig(const RouterConfig& router, unsigned links, unsigned cycles_per_flit)
    : plugs_(router.ports == Ports::kNone ? divide_rounding_up(links, 3U) : 0),
      cube_ports_(links - plugs_),
      cycles_per_flit_(cycles_per_flit) {}

std::optional<Channel> Rig::reverse(Channel channel) const {
  if (!has_router(channel.node)) {
    if (channel.port != 0) return std::nullopt;
    return Channel{first_router() + channel.node % kRouters,
                   static_cast<Port>(cube_ports_ + channel.node / kRouters)};
  }
  if (channel.port >= cube_ports_) {
    return Channel{(channel.port - cube_ports_) * kRouters + channel.node % kRouters, 0};
  }
  return Channel{channel.node ^ 1U << channel.port % kRigDimensions, channel.port};
}

LinkTraits Rig::link_traits(Channel channel) const {
  const bool is_narrow = joins_routers(*this, channel) && channel.port % 2 == 0;
  return {.cycles_per_flit = is_narrow ? cycles_per_flit_ : 1};
}

Route Rig::random_route(unsigned hops, Random& random) const {
  Route route;
  while (route.size() + (plugs_ == 0 ? 0 : 1) < hops && cube_ports_ != 0) {
    route.push_back({static_cast<Port>(random.below(cube_ports_))});
  }
  std::ranges::sort(route, {}, &Hop::port);
  route.erase(std::unique(route.begin(), route.end()), route.end());
  if (plugs_ == 0) return route;
  route.insert(route.begin(), Hop{0});
  route.push_back({static_cast<Port>(cube_ports_ + random.below(plugs_))});
  return route;
}

RigTraffic::RigTraffic(Fabric& fabric, const Rig& rig, RigLoad load, std::uint64_t seed)
    : fabric_(fabric), rig_(rig), load_(load), seed_(seed), random_(seed) {
  const std::uint32_t limit = fabric.config().packet_limit_flits();
  load_.shortest_packet = std::min(load.shortest_packet, limit);
  load_.longest_packet = std::min(load.longest_packet, limit);
  const bool has_switches = rig.first_router() != 0;
  load_.adapts = load.adapts && !has_switches && fabric.format().most_adaptive_hops() != 0;
  if (has_switches || load_.adapts) load_.copy_chance = 0;
  fabric.wake_at(0, *this);
}

void RigTraffic::on_wake(Cycle now) {
  const double packets = load_.flits_a_cycle * rig_.port_count() * Rig::kRouters * 2 /
                         (load_.shortest_packet + load_.longest_packet);
  const auto whole = static_cast<unsigned>(packets);
  for (unsigned left = whole + (random_.chance(packets - whole) ? 1 : 0); left > 0; --left) {
    send_from(static_cast<NodeId>(random_.below(rig_.endpoint_count())));
  }
  fabric_.wake_at(now + 1, *this);
}

void RigTraffic::send_from(NodeId source) {
  Random of_source(seed_, source + 1);
  Random& random = load_.keeps_routes ? of_source : random_;
  Route route = rig_.random_route(load_.most_hops, random);
  if (load_.copy_chance > 0) add_copies(source, route, random);
  if (load_.adapts) {
    for (Hop& hop : route) hop.vc_class = VcClass::kAdaptive;
  }
  const unsigned vnets = fabric_.config().router.vnets;
  const auto vnet = static_cast<std::uint8_t>(vnets > 1 ? random.below(vnets) : 0);
  const std::uint32_t header =
      fabric_.format().header_flits(PacketFormat::fields_of(hops_in_header(rig_, source, route)));
  if (header > fabric_.config().packet_limit_flits()) return;
  const auto flits = static_cast<std::uint32_t>(
      load_.shortest_packet + random_.below(load_.longest_packet - load_.shortest_packet + 1));
  fabric_.inject(*this, {.source = source,
                         .target = rig_.nodes_on(source, route).back(),
                         .route = route,
                         .payload_flits = flits - std::min(flits, header),
                         .vnet = vnet});
}

// On a one-port router a copy holds the ejection channel of all links. So there, copies are dropped
// only before the last port, and only by the nodes at one end of its links.
void RigTraffic::add_copies(NodeId source, Route& route, Random& random) const {
  const std::vector<NodeId> nodes = rig_.nodes_on(source, route);
  for (std::size_t step = 1; step < route.size(); ++step) {
    const bool is_safe =
        fabric_.config().router.ports == Ports::kAll ||
        (route[step].port + 1U == rig_.port_count() && nodes[step] < nodes[step + 1]);
    route[step].drops_copy =
        is_safe && std::ranges::count(nodes, nodes[step]) == 1 && random.chance(load_.copy_chance);
  }
}

}  // namespace flitcube
