#pragma once

#include <string>

#include "app/cli/outcome.h"
#include "app/prove/counterexample.h"
#include "app/prove/prover.h"

namespace flitcube {

struct ProofReport {
  Findings router;
  // Lemmas and covers only.
  Findings arbiter;
  // In the counterexample.
  std::optional<WatchedFlit> watched;
  // Lemmas bind only the RTL that they were written for.
  bool is_shipped_rtl = false;
  bool has_our_registers = false;
  unsigned link_ports = 0;
  unsigned quiet_cycles = 0;
};

// The port property that is refuted soonest; null if none is.
Finding* first_refuted(Findings& findings);

Outcome outcome_of(ProofReport report);

}  // namespace flitcube
