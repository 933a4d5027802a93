#pragma once

#include "models/config/config.h"
#include "sw/topology/topology.h"
#include "tb/diagnosis/diagnosis.h"
#include "tb/results/results.h"

namespace flitcube {

// Sets `diagnosis`, and attaches the whole of it, since the lists of figures are cut short.
void report_diagnosis(const Diagnosis& diagnosis, const Topology& topology, const Config& config,
                      Results& results);

}  // namespace flitcube
