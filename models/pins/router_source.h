#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/observations.h"
#include "models/pins/router_pins.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Supplies the routers of the engines whose flits cross SystemC signals, and outlives them. This
// one supplies plain routers.
class RouterSource {
 public:
  RouterSource(const Topology& topology, const RouterConfig& config)
      : topology_(topology), config_(config) {}
  virtual ~RouterSource() = default;

  // A plain router's signals reach its wires directly, so its channels' ports are only for
  // onlookers, and they take longer to elaborate than all else.
  void leave_out_ports() { has_ports_ = false; }

  // Called during elaboration, once a node.
  virtual std::unique_ptr<RouterPins> make_router(const char* name, NodeId node);

  // Called after each clock edge, once the outputs for `cycle` have settled.
  virtual std::optional<Mismatch> compare(Cycle /*cycle*/) { return std::nullopt; }

  // A second router that reads the inputs of `node` and drives nothing, if there is one.
  virtual const RouterPins* shadow(NodeId /*node*/) const { return nullptr; }

 protected:
  const Topology& topology_;
  RouterConfig config_;

 private:
  bool has_ports_ = true;
};

// For each node, whether `list` names it; an empty list names all. InputError if one is missing.
std::vector<bool> chosen_nodes(const std::vector<NodeId>& list, NodeId node_count);

}  // namespace flitcube
