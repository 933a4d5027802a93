#pragma once

#include "app/cli/outcome.h"
#include "app/prove/counterexample.h"
#include "app/prove/prover.h"

namespace flitcube {

struct ProofReport {
  ProofSubject subject;
  Findings findings;
  // In the counterexample.
  std::optional<WatchedFlit> watched;
  // Lemmas bind only the RTL that they were written for.
  bool is_shipped_rtl = false;
  bool has_our_registers = false;
  bool gates_its_clock = false;
  // Properties that hold for some cycles, but are not proved for all time, are enough.
  bool allows_bounded = false;
};

// The port property that is refuted soonest; null if none is.
Finding* first_refuted(Findings& findings);

Outcome outcome_of(ProofReport report);

}  // namespace flitcube
