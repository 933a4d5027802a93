#pragma once

#include "app/cli/outcome.h"
#include "models/config/config.h"
#include "sw/topology/topology.h"
#include "tb/traffic/diagnosis.h"

namespace flitcube {

// Adds `diagnosis` to the fields, and its sentences to the text.
void add_diagnosis(Outcome& outcome, const Diagnosis& diagnosis, const Topology& topology,
                   const Config& config);

}  // namespace flitcube
