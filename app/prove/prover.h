#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/prove/properties.h"
#include "app/prove/random_search.h"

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
  bool is_at_ports() const {
    return property != nullptr && property->kind != Property::Kind::kLemma;
  }
};

struct Findings {
  std::vector<Finding> all;
  std::uint64_t random_runs = 0;
};

struct ProofEffort {
  RunShape shape;
  // How many cycles a flit takes from the front of its buffer to the wires.
  unsigned stages = 1;
  std::uint64_t seed = 0;
};

// Ends when all is settled, when a port property is refuted, or when the time is up.
Findings prove(const ProofModel& model, const ProofEffort& effort, Deadline deadline);

}  // namespace flitcube
