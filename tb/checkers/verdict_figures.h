#pragma once

#include <vector>

#include "tb/checkers/verdict.h"
#include "tb/results/results.h"

namespace flitcube {

// Sets the counters, `deadlock` and `ok`. The verdict's failures go before any that `results` has.
void report_verdict(const Verdict& verdict, Results& results);

// Sets `routes_acyclic` and `dependency_cycle`. Returns a sentence on the cycle, if there is one.
std::string report_dependencies(const Topology& topology, const std::vector<Channel>& cycle,
                                Results& results);

}  // namespace flitcube
