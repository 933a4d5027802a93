#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "models/pins/router_pins.h"
#include "models/pins/traced_insides.h"
#include "models/rtl/shim/verilated_router.h"

namespace flitcube {

// The RTL of one configuration, compiled and loaded.
struct RtlLibrary {
  // Builds it if need be. Throws InputError.
  RtlLibrary(const RouterConfig& its_config, unsigned its_links, const FabricOptions& options);

  unsigned channels() const { return link_ports + config.local_channels(link_ports); }

  RouterConfig config;
  unsigned link_ports;
  // It is traced or has clock gates, and so must see its inputs before the edge.
  bool follows_inputs = false;
  decltype(&flitcube_make_verilated_router) make = nullptr;
};

// One router of the RTL, with the model's ports. Checkers need tags, which hardware lacks. So the
// router as it is built runs beside the tagged one, and stops the simulation if an output differs.
class RtlRouter final : public RouterPins, public TracedInsides {
 public:
  RtlRouter(const sc_core::sc_module_name& module_name, const RtlLibrary& library);

  void clock_alone(RouterWires& wires) override;
  std::string take_trace() const override { return verilated_->take_trace(); }

 private:
  using SC_CURRENT_USER_MODULE = RtlRouter;
  void on_inputs();
  void on_outputs();
  void check_and_clock_built(bool reset_n);

  unsigned link_ports_;
  // Words of FlitWires::data that a flit uses.
  unsigned data_words_;
  std::unique_ptr<VerilatedRouter> verilated_;
  std::vector<std::uint32_t> bus_;
  bool follows_inputs_;
  bool was_clocked_ = false;
  bool is_off_its_wires_ = false;
  // Only if it follows its inputs.
  sc_core::sc_event after_edge_;
  sc_dt::uint64 last_driving_delta_ = UINT64_MAX;
};

}  // namespace flitcube
