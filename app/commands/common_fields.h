#pragma once

#include "app/cli/outcome.h"
#include "models/config/config.h"
#include "sw/topology/topology.h"
#include "tb/checkers/verdict.h"

// Results that several commands share.
namespace flitcube {

// InputError if the network has no partitions.
Geometry geometry_of(const Topology& topology);

// Adds the counters, `deadlock`, `failed_checks` and `ok` to the fields, and failures to the text.
void add_verdict(Outcome& outcome, const Verdict& verdict);

// Keeps the trace and the activity of a run that took `cycles`. If it failed, it may have gone on
// for longer. Call after add_verdict().
void add_observations(Outcome& outcome, const Fabric& fabric, Cycle cycles);

// For --compare: lists `rival`'s fields in `runs`, and lets its failures fail `outcome`.
void add_rival(Outcome& outcome, Json& runs, std::string_view name, const Outcome& rival);

// Adds `cycles` and `seconds` for all of the paper's four phases, and `phases` for each apart.
// Returns `cycles`.
Cycle add_phases(Outcome& outcome, const Config& config, Cycle plan_cycles, Cycle migrate_cycles);

}  // namespace flitcube
