#pragma once

#include <string>

#include "app/io/json.h"
#include "models/fabric/observations.h"
#include "sw/topology/topology.h"

namespace flitcube {

// A page plays whole packets until they have crossed this many links.
inline constexpr std::size_t kMaxPageChannelUses = 60'000;

// One self-contained page for `command`. `result` is what --json prints, and `detail` what only
// pages need. `topology` is null for a sweep.
std::string html_report(const std::string& command, const Json& result, const Json& detail,
                        const Trace& trace, const Topology* topology);

}  // namespace flitcube
