#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/fabric/fabric_options.h"
#include "models/pins/router_pins.h"
#include "models/rtl/shim/verilated_router.h"

namespace flitcube {

// The RTL of one configuration, compiled and loaded.
class RtlLibrary {
 public:
  // Builds it if need be. Throws InputError.
  RtlLibrary(const RouterConfig& config, unsigned link_ports, const FabricOptions& options);

  unsigned channels() const { return channels_; }
  // Words of FlitWires::data that a flit uses.
  unsigned data_words() const { return data_words_; }
  std::unique_ptr<VerilatedRouter> instantiate(const char* name) const;

 private:
  unsigned channels_;
  unsigned data_words_;
  decltype(&flitcube_make_verilated_router) make_;
};

// One router of the RTL, with the model's ports.
class RtlRouter final : public RouterPins {
 public:
  RtlRouter(const sc_core::sc_module_name& module_name, const RtlLibrary& library);

  void clock_alone(RouterWires& wires) override;

 private:
  SC_HAS_PROCESS(RtlRouter);
  void on_clock();
  void on_outputs();

  unsigned data_words_;
  std::unique_ptr<VerilatedRouter> verilated_;
  std::vector<std::uint32_t> bus_;
  bool was_clocked_ = false;
};

}  // namespace flitcube
