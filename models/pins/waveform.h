#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "models/fabric/fabric_options.h"
#include "models/pins/router_pins.h"
#include "models/pins/traced_insides.h"

namespace flitcube {

// A VCD file of routers' pins, in which cycle N starts at N ns. SystemC's own tracing would follow
// the kernel's time, cut flits to 64 bits and take no notice of a full disk.
class Waveform {
 public:
  // Throws InputError if `options.vcd` cannot be written.
  Waveform(const FabricOptions& options, const RouterConfig& config, unsigned link_ports);
  // Writes the file, unless an exception is ending the run.
  ~Waveform();

  // All routers are added before the first sample. Under `options.vcd_internals`, one that is
  // also TracedInsides shows those.
  void add(const std::string& scope, const RouterPins& router);
  // Records the pins as they are now. `cycle` never decreases.
  void sample(Cycle cycle);

 private:
  // Both directions of one input or output.
  struct Probe {
    const sc_core::sc_signal_in_if<FlitWires>* flit = nullptr;
    const sc_core::sc_signal_in_if<CreditWires>* back = nullptr;
    unsigned first_variable = 0;
    bool is_input = false;
    FlitWires last_flit;
    CreditWires last_back;
  };

  void declare(const std::string& scope, Probe probe);
  void record(Probe& probe, bool everything);
  void publish();

  std::filesystem::path path_;
  std::string* failure_;
  RouterConfig config_;
  unsigned link_ports_;
  // Has no name, so an interrupted run leaves nothing behind.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> draft_;
  bool has_internals_;
  std::vector<Probe> probes_;
  std::vector<InsidesRecorder> insides_;
  unsigned variables_ = 0;
  Cycle cycle_ = kNever;
};

}  // namespace flitcube
