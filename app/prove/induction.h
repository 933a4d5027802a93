#pragma once

#include <string>

#include "app/prove/circuit.h"

// The two halves of k-induction, as formulas in DIMACS CNF. If neither can be satisfied, no goal
// is ever raised.
namespace flitcube {

// A goal is raised in the first `cycles` cycles.
std::string base_case(const Circuit& circuit, const Question& question, unsigned cycles);

// From some state, a goal is raised after `cycles` cycles without one.
std::string induction_step(const Circuit& circuit, const Question& question, unsigned cycles);

}  // namespace flitcube
