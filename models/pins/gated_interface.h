#pragma once

#include "models/node/network_interface.h"
#include "models/pins/gated_block.h"

namespace flitcube {

// A plain network interface on signals. Its wires are those of a router with local channels alone.
class GatedInterface final : public GatedBlock {
 public:
  GatedInterface(const Config& config, unsigned links, unsigned channels, bool has_router)
      : interface_(config, links, channels, has_router) {}

  // The node's side. Once a cycle, the node has it receive and send, which sets its outputs.
  NetworkInterface& interface() { return interface_; }

  RouterWires& wires() override { return interface_; }
  bool is_idle() const override { return interface_.is_idle(); }

 private:
  WireSet on_clock(const WireSet& live) override {
    interface_.clock(live);
    return {};
  }

  NetworkInterface interface_;
};

}  // namespace flitcube
