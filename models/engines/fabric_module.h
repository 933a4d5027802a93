#pragma once

#include <systemc>

#include "models/fabric/fabric.h"
#include "models/pins/router_pins.h"

namespace flitcube {

// A whole fabric as one module of the user's SystemC design: a router, a network interface and
// links for each node, on signals and on the user's clock.
//
// The first rising edge resets it and starts cycle 0. Workloads and firmware are called at each
// falling edge, and what the fabric has been given by then can leave in that cycle.
class FabricModule final : public sc_core::sc_module {
 public:
  // The routers are plain ones, unless the engine is `rtl` or `cosim`. `topology` must outlive the
  // module. Throws InputError for what cannot be built.
  FabricModule(const sc_core::sc_module_name& module_name, const Topology& topology,
               const Config& config = {}, const FabricOptions& options = {});
  ~FabricModule() override;

  // For packets, a Machine and the checkers. The clock runs it, so do not call its run().
  Fabric& fabric() { return fabric_; }
  // To trace or watch its signals.
  const RouterPins& router(NodeId node) const;

  // For an SC_THREAD: waits until Fabric::run() would return, and returns the same. After a failure
  // the fabric stays in reset.
  RunEnd wait_for_end();

  sc_core::sc_in<bool> clk_i{"clk_i"};

 private:
  class ClockedNetwork;

  using SC_CURRENT_USER_MODULE = FabricModule;
  void on_rising_edge();
  void on_falling_edge();

  sc_core::sc_signal<bool> reset_n_{"rst_n"};
  // The fabric owns it.
  ClockedNetwork* network_ = nullptr;
  Fabric fabric_;
  Workload clock_keeper_;
  RunEnd end_ = RunEnd::kReachedCycle;
  sc_core::sc_event ended_;
};

}  // namespace flitcube
