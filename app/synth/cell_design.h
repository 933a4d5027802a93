#pragma once

#include <algorithm>

#include "models/rtl/own_parameters.h"
#include "models/rtl/rtl_design.h"

namespace flitcube {

// In standard cells a router that can gate its clock does, unless `options` say otherwise.
inline RtlDesign cell_design(const RouterConfig& router, unsigned link_ports,
                             FabricOptions options) {
  if (std::ranges::count(declared_parameters(router_sources(options.rtl_dir)), kClockGating) != 0) {
    options.rtl_parameters.try_emplace(kClockGating, "1");
  }
  return {router, link_ports, options};
}

}  // namespace flitcube
