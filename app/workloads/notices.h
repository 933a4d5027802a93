#pragma once

#include <string>
#include <string_view>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "models/config/config.h"
#include "models/fabric/fabric_options.h"

// Each adds a sentence to the outcome where a result is valid, but likely to mislead.
namespace flitcube {

// `topology` is null if the command has built none.
void notice_short_buffers(Outcome& outcome, const Topology* topology, const Config& config,
                          const FabricOptions& options);

// For runs whose packets are routed by the policy `routing`.
void notice_long_routes(Outcome& outcome, Invocation& invocation, std::string_view routing);

}  // namespace flitcube
