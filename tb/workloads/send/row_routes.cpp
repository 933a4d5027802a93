#include "tb/workloads/send/row_routes.h"

#include "models/config/timing.h"
#include "sw/base/input_error.h"
#include "sw/topology/endpoints.h"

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

}  // namespace

RowRoutes::RowRoutes(const Fabric& fabric, std::unique_ptr<Routing> routing, bool keeps_to_class)
    : routing_(std::move(routing)),
      spread_(fabric.topology()),
      seed_(fabric.config().seed),
      keeps_to_class_(keeps_to_class) {}

Route RowRoutes::route_of(const PacketRow& row, std::uint64_t index) const {
  // Above the streams that other users of the seed take.
  constexpr std::uint64_t kFirstStream = std::uint64_t{1} << 62;
  if (row.route) return *row.route;
  Random random(seed_, kFirstStream + index);
  Route route;
  routing_->append_route(row.source, row.target, random, route);
  spread_.take(index, row.source, route);
  if (row.vc_class != VcClass::kAny) keep_to(row.vc_class, keeps_to_class_, route);
  return route;
}

std::uint32_t piece_flits(const Fabric& fabric, const PacketRow& row, const Route& route) {
  const unsigned header =
      fabric.format().header_flits(hops_in_header(fabric.topology(), row.source, route).size());
  if (row.bytes == 0 && header <= fabric.config().packet_limit_flits()) return 0;
  return payload_room(fabric.config(), header);
}

}  // namespace flitcube
