#include "app/synth/rtl_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/rtl/own_parameters.h"
#include "models/rtl/rtl_design.h"
#include "sw/base/input_error.h"

namespace flitcube {

void check_rtl_options(const FabricOptions& options) {
  if (options.vcd_internals && !options.vcd_nodes.empty() && !options.rtl_nodes.empty() &&
      std::ranges::find_first_of(options.vcd_nodes, options.rtl_nodes) == options.vcd_nodes.end()) {
    throw InputError("--vcd-internals needs one of --vcd-nodes to be among --rtl-nodes");
  }
  if (options.rtl_dir.empty() && options.rtl_parameters.empty()) return;
  SourceFiles sources;
  try {
    sources = router_sources(options.rtl_dir, *options.context);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("--rtl-dir {}", cause.what()));
  }
  for (const auto& [name, value] : options.rtl_parameters) {
    try {
      own_parameter(sources, name, value);
    } catch (const InputError& cause) {
      const bool is_new = std::ranges::count(declared_parameters(sources), name) == 0;
      throw InputError(fmt::format("--rtl-param: {}{}", cause.what(),
                                   is_new ? ", and name that with --rtl-dir" : ""));
    }
  }
}

}  // namespace flitcube
