#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/fabric/fabric.h"

namespace flitcube {

struct Link {
  NodeId from = 0;
  NodeId to = 0;

  friend bool operator==(const Link&, const Link&) = default;
};

// What the checkers make of a run.
struct Verdict {
  Counters counters;
  // One sentence for each failed check.
  std::vector<std::string> failures;
  // A cycle of channels, each waiting for the next; empty without a deadlock.
  std::vector<Link> deadlock;
  std::optional<Mismatch> mismatch;

  bool ok() const { return failures.empty(); }
};

// Checks for wrong flits, lost flits and credits, deadlock, and a mismatch with the RTL, after a
// run that ended with `end`.
Verdict judge(const Fabric& fabric, RunEnd end);

// When a fabric has had its last run: if `verdict` is good so far, adds what Fabric::audit() finds.
void audit_credits(Fabric& fabric, Verdict& verdict);

// Adds a failure if any cycle was blocked.
void require_no_blocking(Verdict& verdict);

}  // namespace flitcube
