#pragma once

#include <string>
#include <vector>

#include "app/io/line_reader.h"
#include "tb/measure/flows.h"
#include "tb/patterns/pattern.h"

namespace flitcube {

// `flows` are in order of source, and were tallied for `cycles`.
std::string flows_csv(const std::vector<FlowService>& flows, Cycle cycles);
// The same columns less `target`, with a row for all the flows of each source.
std::string sources_csv(const std::vector<FlowService>& flows, Cycle cycles);

// A table with the columns `source`, `target` and `weight`, for so many `nodes`. Rows of weight 0
// are left out. Throws InputError, naming the file and the line.
std::vector<FlowWeight> read_flow_weights(LineReader lines, NodeId nodes);

}  // namespace flitcube
