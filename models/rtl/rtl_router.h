#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/fabric/fabric_options.h"
#include "models/pins/router_pins.h"
#include "models/pins/traced_insides.h"
#include "models/rtl/shim/verilated_router.h"

namespace flitcube {

struct RtlDesign;

// The RTL of one configuration, compiled and loaded.
class RtlLibrary {
 public:
  // Builds it if need be. Throws InputError.
  RtlLibrary(const RouterConfig& config, unsigned link_ports, const FabricOptions& options);

  unsigned link_ports() const { return link_ports_; }
  unsigned channels() const { return channels_; }
  // Words of FlitWires::data that a flit uses.
  unsigned data_words() const { return data_words_; }
  bool is_traced() const { return is_traced_; }
  bool gates_its_clock() const { return gates_its_clock_; }
  std::unique_ptr<VerilatedRouter> instantiate(const char* name) const;

 private:
  RtlLibrary(const RouterConfig& config, unsigned link_ports, const RtlDesign& design);

  unsigned link_ports_;
  unsigned channels_;
  unsigned data_words_;
  bool is_traced_;
  bool gates_its_clock_;
  decltype(&flitcube_make_verilated_router) make_;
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
