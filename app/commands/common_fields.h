#pragma once

#include <string>
#include <vector>

#include "app/cli/command.h"
#include "sw/firmware/cube_paths.h"
#include "tb/checkers/verdict.h"

// Options and results that several commands share.
namespace flitcube {

Option strategy_option();
Strategy strategy_of(const Invocation& invocation);
std::string to_string(Strategy strategy);

// Every strategy, in the order of the enumeration.
std::vector<std::string> strategy_names();

Option bytes_option(const std::string& fallback = "64KiB");
ByteCount bytes_of(const Invocation& invocation);

// InputError if the network has no partitions.
Geometry geometry_of(const Topology& topology);

// Adds the counters, `deadlock`, `failed_checks` and `ok` to the fields, and failures to the text.
void add_verdict(Outcome& outcome, const Verdict& verdict);

// Adds `cycles` and `seconds` for all of the paper's four phases, and `phases` for each apart.
// Returns `cycles`.
Cycle add_phases(Outcome& outcome, const Config& config, Cycle plan_cycles, Cycle migrate_cycles);

}  // namespace flitcube
