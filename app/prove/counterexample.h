#pragma once

#include <optional>
#include <string>

#include "app/prove/proof_model.h"
#include "app/prove/simulator.h"

// A stimulus of router_model(), told in the names of the router's ports.
namespace flitcube {

struct WatchedFlit {
  // Such as `injection0` and `output_link1`.
  std::string input;
  std::string output;
  // Of the input.
  unsigned vc = 0;
};

// None if the stimulus ends before it has picked one.
std::optional<WatchedFlit> watched_flit(const ProofModel& model, const Stimulus& stimulus,
                                        const RouterConfig& router, unsigned link_ports);

// A Value Change Dump of the router's ports, named as in a simulation's, and of its insides. Cycle
// N starts at N ns, and cycle 0 is the reset.
std::string counterexample_vcd(const ProofModel& model, const Stimulus& stimulus,
                               const RouterConfig& router, unsigned link_ports);

}  // namespace flitcube
