#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/prove/proof_model.h"
#include "app/prove/properties.h"
#include "app/prove/simulator.h"

namespace flitcube {

// What became of an assertion or a cover.
struct Finding {
  std::string name;
  Literal alarm = 0;
  // Null for a cover.
  const Property* property = nullptr;
  // The alarm is never raised: an assertion holds for all time.
  bool never = false;
  // Nor, in any case, within this many cycles of the reset.
  unsigned depth = 0;
  // If it is not empty, it raises the alarm in its last cycle: it refutes, or reaches.
  Stimulus witness;

  bool is_open() const { return !never && witness.empty(); }
  bool is(Property::Kind kind) const { return property != nullptr && property->kind == kind; }
  bool is_at_ports() const { return property != nullptr && !is(Property::Kind::kLemma); }
};

struct Findings {
  std::vector<Finding> all;
  std::uint64_t random_runs = 0;
  // In cycles.
  std::uint64_t longest_run = 0;
};

struct ProofEffort {
  std::uint64_t seed = 0;
  Deadline deadline;
  // What induction leaves open is seldom proved at all, so the search gets no more than this.
  double search_seconds = 0;
};

// Ends when all is settled, when a port property is refuted, or when the time is up. In turn:
//
// 1. Short random runs refute most faulty designs, and reach the covers. With a bound on waiting,
//    a climb then looks for traffic that keeps a flit waiting, or a head losing its channel.
// 2. Induction takes proof_steps() in order. A lemma is proved like any property, and helps later
//    steps only once it is. So one that a design breaks can never make a proof wrong.
// 3. What is still open gets long random runs, for faults that show late; a bounded search, which
//    finds the rarest fault within its depth; more random runs; and last property-directed
//    reachability, which finishes only on small routers.
//
// A solver's counterexample is replayed before it is believed.
Findings prove(const ProofModel& model, const ProofSubject& subject, const ProofEffort& effort);

}  // namespace flitcube
