#pragma once

#include <span>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/observations.h"
#include "models/fabric/tag.h"
#include "sw/base/receipt.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The last receipts of every source. They follow from the cycles of packets, and so are the same on
// every engine. They return as fast as an empty network would carry them, and take no flit.
// Transfers from memory get none.
class Receipts {
 public:
  // `topology` must outlive this.
  Receipts(const Topology& topology, const Config& config);

  void on_queued(Tag tag, std::span<const Hop> route);
  void on_delivery(Tag tag, const Delivery& delivery);
  // Oldest first. Any call invalidates them.
  std::span<const Receipt> known_to(NodeId source, unsigned vnet, Cycle now);

 private:
  const Topology& topology_;
  unsigned link_cycles_;
  unsigned router_cycles_;
  unsigned vnets_;
  // By tag; empty for a packet that was queued before this existed.
  std::vector<Route> routes_;
  // By source and virtual network, and each in the order of their return.
  std::vector<std::vector<Receipt>> receipts_;
};

}  // namespace flitcube
