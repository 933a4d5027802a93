#pragma once

#include <cstdint>
#include <string>
#include <systemc>

namespace flitcube {

// What a shared object built from the RTL offers. It is kept this thin because the code behind it
// is compiled again for each configuration. rtl/wrappers/flitcube_sim_top.sv lays out the buses.
class VerilatedRouter {
 public:
  virtual ~VerilatedRouter() = default;

  virtual void set_inputs(bool reset_n, const std::uint32_t* bus) = 0;
  virtual void set_clock(bool level) = 0;
  virtual const sc_core::sc_event& outputs_changed() const = 0;
  virtual void get_outputs(std::uint32_t* bus) const = 0;
  // A copy of the router as synthesis reads it, with no tags, takes a whole cycle at once.
  virtual void clock_built(bool reset_n, const std::uint32_t* bus) = 0;
  virtual const std::uint32_t* built_outputs() const = 0;
  // Only in a build that traces. The first call gives a VCD file's header, and each later one the
  // values that have changed.
  virtual std::string take_trace() = 0;
};

// Called during elaboration; the caller owns the result.
extern "C" VerilatedRouter* flitcube_make_verilated_router(const char* name);

}  // namespace flitcube
