#pragma once

#include <string>

#include "models/fabric/observations.h"

namespace flitcube {

// `trace` in the JSON trace event format. Each node is a process, with a track for the packets that
// it sends and one for each virtual channel that leaves it. A nanosecond stands for a cycle.
std::string perfetto_trace(const Trace& trace);

}  // namespace flitcube
