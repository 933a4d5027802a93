#pragma once

#include <string>
#include <vector>

#include "tb/measure/flows.h"

namespace flitcube {

// `flows` are in order of source, and were tallied for `cycles`.
std::string flows_csv(const std::vector<FlowService>& flows, Cycle cycles);
// The same columns less `target`, with a row for all the flows of each source.
std::string sources_csv(const std::vector<FlowService>& flows, Cycle cycles);

}  // namespace flitcube
