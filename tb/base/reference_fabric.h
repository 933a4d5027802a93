#pragma once

#include <memory>

#include "models/engines/engines.h"
#include "models/fabric/fabric.h"

namespace flitcube {

// A deadlock or an unfair arbiter can hold a move up for as long as other traffic lasts. So that
// ends after this many times the move's reference run.
inline constexpr Cycle kLongestSlowdown = 100;

// For a run to compare with: the routers of `fabric` on the quickest engine that has them,
// unwatched and with no link that dies.
inline std::unique_ptr<Fabric> reference_fabric(const Fabric& fabric) {
  Config config = fabric.config();
  const FabricOptions& options = fabric.options();
  if (config.engine != Engine::kRtl || !has_own_rtl(options)) config.engine = Engine::kFast;
  return std::make_unique<Fabric>(fabric.topology(), config,
                                  FabricOptions{.rtl_nodes = options.rtl_nodes,
                                                .rtl_dir = options.rtl_dir,
                                                .eject_stall = options.eject_stall,
                                                .rtl_parameters = options.rtl_parameters,
                                                .port_timeout = options.port_timeout});
}

}  // namespace flitcube
