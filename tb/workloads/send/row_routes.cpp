#include "tb/workloads/send/row_routes.h"

#include <fmt/format.h>

#include <set>
#include <span>
#include <utility>

#include "models/config/settings.h"
#include "models/config/timing.h"
#include "sw/base/input_error.h"
#include "sw/topology/endpoints.h"
#include "tb/experiment/seat.h"

namespace flitcube {
namespace {

// A hop may be held to fewer virtual channels than its routing allows, but never to others.
void keep_to(VcClass wanted, bool is_free, Route& route) {
  for (Hop& hop : route) {
    const bool is_within = is_free || hop.vc_class == VcClass::kAny || hop.vc_class == wanted ||
                           (hop.vc_class == VcClass::kLower && wanted == VcClass::kFirst);
    if (!is_within) {
      throw InputError(
          "the routing needs another class on this row's way, or it could deadlock; give the row a "
          "route, or no class");
    }
    hop.vc_class = wanted;
  }
}

// Each target is served where the route first reaches it, and the route's end at its end.
std::vector<Branch> along_own_route(const Fabric& fabric, const PacketRow& row, Route route) {
  const std::vector<NodeId> nodes = fabric.topology().nodes_on(row.source, route);
  std::set<NodeId> left(row.targets.begin(), row.targets.end());
  left.erase(nodes.back());
  std::vector<Branch> branches;
  for (std::size_t hop = 0; hop < route.size(); ++hop) {
    if (left.erase(nodes[hop]) == 0) continue;
    route[hop].drops_copy = hop > 0 && fabric.config().router.multicast;
    if (route[hop].drops_copy) continue;
    const auto before = std::span(route).first(hop);
    branches.push_back({nodes[hop], {before.begin(), before.end()}});
  }
  if (!left.empty()) {
    throw InputError(fmt::format("the route does not pass the target {}", *left.begin()));
  }
  branches.push_back({nodes.back(), std::move(route)});
  return branches;
}

Random stream_of(std::uint64_t index, const Fabric& fabric) {
  // Above the streams that other users of the seed take.
  constexpr std::uint64_t kFirstStream = std::uint64_t{1} << 62;
  return Random(fabric.config().seed, kFirstStream + index);
}

}  // namespace

RowRoutes::RowRoutes(Seat& seat) : seat_(seat), spread_(seat.fabric().topology()) {
  for (unsigned vnet = 0; vnet < seat.fabric().config().router.vnets; ++vnet) {
    routings_.push_back(seat.routing(vnet));
  }
}

Route RowRoutes::route_to(NodeId target, const PacketRow& row, std::uint64_t index,
                          Random& random) const {
  Route route;
  routings_[row.vnet.value_or(seat_.entry.vnet)]->append_route(row.source, target, random, route);
  spread_.take(index, row.source, route);
  if (row.vc_class != VcClass::kAny) keep_to(row.vc_class, seat_.needs.vc_class.has_value(), route);
  return route;
}

Route RowRoutes::route_of(const PacketRow& row, std::uint64_t index) const {
  if (row.vnet) require_vnet(seat_.fabric().config().router, *row.vnet);
  if (row.route) return *row.route;
  Random random = stream_of(index, seat_.fabric());
  return route_to(row.target, row, index, random);
}

std::vector<Branch> RowRoutes::branches_of(const PacketRow& row, std::uint64_t index) const {
  if (row.targets.empty()) return {{row.target, route_of(row, index)}};
  if (row.vnet) require_vnet(seat_.fabric().config().router, *row.vnet);
  if (row.route) return along_own_route(seat_.fabric(), row, *row.route);
  Random random = stream_of(index, seat_.fabric());
  std::vector<Branch> direct;
  direct.reserve(row.targets.size());
  for (const NodeId target : row.targets) {
    direct.push_back({target, route_to(target, row, index, random)});
  }
  return direct;
}

std::vector<Branch> RowRoutes::merged_branches_of(const PacketRow& row, std::uint64_t index) const {
  if (row.route) return branches_of(row, index);
  return seat_.multicast_routes(row.source, branches_of(row, index),
                                seat_.fabric().format().payload_flits(row.bytes), row.vnet, true);
}

std::uint32_t piece_flits(const Fabric& fabric, const PacketRow& row, const Route& route) {
  const unsigned header = fabric.format().header_flits(
      PacketFormat::fields_of(hops_in_header(fabric.topology(), row.source, route)));
  if (row.bytes == 0 && header <= fabric.config().packet_limit_flits()) return 0;
  return payload_room(fabric.config(), header);
}

}  // namespace flitcube
