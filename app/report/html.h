#pragma once

#include <string>
#include <vector>

#include "app/cli/outcome.h"
#include "models/fabric/fabric_options.h"
#include "sw/topology/topology.h"

namespace flitcube {

// One self-contained page. The build joins app/report/page and Plotly into a template, this fills
// in the run's data as JSON, and the scripts draw from that when the page is opened. Names from
// users' files enter it only as text, and its content security policy forbids every request.
//
// `result` is what --json prints. `topology` is null for a sweep. A link that was missing from the
// start has the cycle kNever.
std::string html_report(const Json& result, const Outcome& outcome, const Topology* topology,
                        const std::vector<LinkDeath>& failed_links);

// False if the build could not get the plotting library.
bool pages_have_charts();

}  // namespace flitcube
