#pragma once

#include <cstdint>
#include <memory>

#include "models/fabric/fabric.h"
#include "sw/routing/routing.h"
#include "sw/topology/parallel_links.h"
#include "tb/workloads/send/packet_rows.h"

namespace flitcube {

// Each row draws from a stream of its own, so a random route depends on no timing.
class RowRoutes {
 public:
  // `fabric` must outlive this. If `routing` keeps to a class, a row's own class overrides that.
  RowRoutes(const Fabric& fabric, std::unique_ptr<Routing> routing, bool keeps_to_class);

  // The row's own route, or else the policy's. `index` counts rows from 0. Throws InputError if the
  // policy needs another class than the row's.
  Route route_of(const PacketRow& row, std::uint64_t index) const;

 private:
  std::unique_ptr<Routing> routing_;
  LinkSpread spread_;
  std::uint64_t seed_;
  bool keeps_to_class_;
};

// The payload flits of each packet that `row` is split into, but for the last. Throws InputError
// if none fits.
std::uint32_t piece_flits(const Fabric& fabric, const PacketRow& row, const Route& route);

}  // namespace flitcube
