#pragma once

#include <memory>

#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "models/pins/router_source.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The routers of `config.engine`. Called with the fabric's kernel current.
std::unique_ptr<RouterSource> make_router_source(const Topology& topology, const Config& config,
                                                 const FabricOptions& options);

}  // namespace flitcube
