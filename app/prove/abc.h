#pragma once

#include <string>

#include "app/prove/deadline.h"
#include "app/prove/simulator.h"

// The solvers of ABC. Each throws InputError if the tool breaks down.
namespace flitcube {

struct Answer {
  // No goal is ever raised.
  bool never = false;
  // None is in this many cycles after the reset.
  unsigned depth = 0;
  // If it is not empty, it raises one.
  Stimulus stimulus;
};

// False if the formula, in DIMACS CNF, can be satisfied, or if the time runs out.
bool is_unsatisfiable(const std::string& formula, Deadline deadline);

// Tries every stimulus of one length, then of the next, until the time runs out.
Answer bounded_search(const Circuit& circuit, const Question& question, Deadline deadline);

// Property-directed reachability, which looks for an invariant of its own.
Answer reachability(const Circuit& circuit, const Question& question, Deadline deadline);

}  // namespace flitcube
