#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "models/fabric/observations.h"
#include "sw/base/types.h"

namespace flitcube {

// Of an experiment, which tb/experiment/scope.h and tb/results/results.h describe.
struct Needs;
class Scope;
class Results;

// Something that gives a fabric packets. The calls of one cycle come in a fixed order, deliveries
// first, and a packet injected from one can leave in that cycle.
class Workload {
 public:
  virtual ~Workload() = default;
  virtual void on_wake(Cycle /*now*/) {}
  virtual void on_delivery(const Delivery& /*delivery*/) {}
  // For a packet that asks: its tail leaves `source` in `cycle`. An engine may tell of that ahead
  // of time, so the call should only take note, and ask to be woken after that cycle.
  virtual void on_tail_leaves(NodeId /*source*/, Cycle /*cycle*/) {}

  // Only an experiment calls the rest. It calls the first two before cycle 0, and then wakes the
  // workload in its first cycle.
  virtual void declare(Needs& /*needs*/) const {}
  virtual void start(Scope& /*scope*/) {}
  // A finite workload has ended once this holds, and its Scope owes it no wake-up or delivery.
  virtual bool done() const { return true; }
  virtual void report(Results& /*results*/) const {}
};

// A packet whose payload is a pattern that the target's interface checks.
struct Packet {
  NodeId source = 0;
  NodeId target = 0;
  // Must follow working links to `target`. It is copied. Its owner hears of each copy that it
  // drops, too.
  std::span<const Hop> route;
  std::uint32_t payload_flits = 0;
  std::uint64_t label = 0;
  // Cycles since it was made, if its workload has held it back.
  Cycle waited = 0;
  // Asks for Workload::on_tail_leaves().
  bool tells_of_tail = false;
  // Below FabricOptions::accounts.
  Account account = 0;
  // Its virtual network, if not that of its account.
  std::optional<std::uint8_t> vnet;
};

}  // namespace flitcube
