#include "tb/send/row_routes.h"

#include "models/config/timing.h"
#include "sw/topology/endpoints.h"
#include "tb/base/routing_for.h"

namespace flitcube {

RowRoutes::RowRoutes(const Fabric& fabric, const SendOptions& options)
    : routing_(routing_for(fabric, options.routing, options.route_memo)),
      seed_(fabric.config().seed) {}

Route RowRoutes::route_of(const PacketRow& row, std::uint64_t index) const {
  // Above the streams that other users of the seed take.
  constexpr std::uint64_t kFirstStream = std::uint64_t{1} << 62;
  if (row.route) return *row.route;
  Random random(seed_, kFirstStream + index);
  Route route;
  routing_->append_route(row.source, row.target, random, route);
  return route;
}

std::uint32_t piece_flits(const Fabric& fabric, const PacketRow& row, const Route& route) {
  const unsigned header =
      fabric.format().header_flits(hops_in_header(fabric.topology(), row.source, route).size());
  if (row.bytes == 0 && header <= fabric.config().packet_limit_flits()) return 0;
  return payload_room(fabric.config(), header);
}

}  // namespace flitcube
