#pragma once

#include <string>

#include "app/cli/outcome.h"
#include "sw/topology/place.h"
#include "tb/checkers/verdict.h"

// What several commands share.
namespace flitcube {

// InputError if the network has no partitions.
Geometry geometry_of(const Topology& topology);

// `cube:N` for a subcube of N bits; empty for any other place.
std::string cube_implied_by(const std::string& option, const std::string& text);
Place place_of(const std::string& option, const std::string& text, const Topology& topology);

// For a command that drives a fabric itself: the counters, `deadlock`, `failed_checks` and `ok`.
void add_verdict(Outcome& outcome, const Verdict& verdict);

// A table of the workload's virtual networks; empty unless it used several.
std::string vnets_text(const Results& own);

}  // namespace flitcube
