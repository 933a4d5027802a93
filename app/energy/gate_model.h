#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/energy/pricing.h"
#include "app/prove/circuit.h"
#include "app/synth/standard_cells.h"

namespace flitcube {

// A router's cells as a circuit that can be simulated, with the cost of a change on each net.
// One step of the circuit is half a cycle of `clk_i`.
struct GateModel {
  struct PricedNet {
    Literal value = 0;
    Energy toggle;
  };

  // Throws InputError if a tool fails, or the library has no figures for power.
  explicit GateModel(const CellRouter& router);

  Circuit circuit;
  std::vector<PricedNet> nets;
  // The router's ports, lowest bit first.
  std::map<std::string, std::vector<Literal>> ports;
};

}  // namespace flitcube
