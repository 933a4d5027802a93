#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/prove/circuit.h"
#include "app/prove/deadline.h"
#include "models/rtl/rtl_design.h"

namespace flitcube {

// A design with the properties of rtl/formal/, as Yosys has reduced it to a circuit.
struct ProofModel {
  Circuit circuit;
  bool has_lemmas = false;
  // By label. A cover's alarm is raised when it is reached.
  std::map<std::string, Literal> assertions;
  std::map<std::string, Literal> covers;
  // The circuit's inputs, by port. The rest stand for values at power-up, and for undefined ones.
  std::vector<std::vector<std::size_t>> ports;
  // By their full names, lowest bit first. A bit on which nothing depends has no literal.
  std::map<std::string, std::vector<std::optional<Literal>>> signals;
};

// Both keep their work in the cache.

// With the lemmas, if the design has the registers that they name. Throws InputError if Yosys
// cannot read the design, or not in time.
ProofModel router_model(const RtlDesign& design, const RouterConfig& router, unsigned link_ports,
                        unsigned quiet_cycles, Deadline deadline);

// The arbiter of a link, unless the design has none like ours or the time runs out.
std::optional<ProofModel> arbiter_model(const RtlDesign& design, unsigned requesters,
                                        Deadline deadline);

}  // namespace flitcube
