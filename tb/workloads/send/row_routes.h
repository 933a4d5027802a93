#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/routing/multicast.h"
#include "sw/routing/routing.h"
#include "sw/topology/parallel_links.h"
#include "tb/workloads/send/packet_rows.h"

namespace flitcube {

class Seat;

// Each row draws from a stream of its own, so a random route depends on no timing.
class RowRoutes {
 public:
  // `seat` must outlive this. If its routing keeps to a class, a row's own class overrides that.
  explicit RowRoutes(Seat& seat);

  // For a row with one target: its own route, or else the policy's. `index` counts rows from 0.
  // Throws InputError if the policy needs another class than the row's.
  Route route_of(const PacketRow& row, std::uint64_t index) const;
  // For any row. Those of the policy are one to each target, and have yet to be merged.
  std::vector<Branch> branches_of(const PacketRow& row, std::uint64_t index) const;
  // Those that a multicast row is sent by.
  std::vector<Branch> merged_branches_of(const PacketRow& row, std::uint64_t index) const;

 private:
  Route route_to(NodeId target, const PacketRow& row, std::uint64_t index, Random& random) const;

  Seat& seat_;
  // By virtual network.
  std::vector<std::unique_ptr<Routing>> routings_;
  LinkSpread spread_;
};

// The payload flits of each packet that `row` is split into, but for the last. Throws InputError
// if none fits.
std::uint32_t piece_flits(const Fabric& fabric, const PacketRow& row, const Route& route);

}  // namespace flitcube
