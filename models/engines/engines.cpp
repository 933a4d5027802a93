#include "models/engines/engines.h"

#include "models/engines/planes_pay.h"
#include "models/fabric/network.h"
#include "models/fast/lanes/lane_network.h"
#include "models/fast/shortcuts.h"
#include "models/fast/sliced/slicings.h"
#include "models/fast/stepped_network.h"
#include "models/pins/own_kernel_network.h"
#include "models/rtl/rtl_source.h"
#include "sw/base/input_error.h"

namespace flitcube {

std::vector<std::string> unaccelerated_settings(const Config& config) {
  if (config.engine != Engine::kFast) return {};
  return unknown_settings(config);
}

bool has_own_rtl(const FabricOptions& options) {
  return !options.rtl_dir.empty() || !options.rtl_parameters.empty();
}

bool has_stock_routers(const Config& config, const FabricOptions& options) {
  return !has_own_rtl(options) && unknown_settings(config).empty();
}

std::unique_ptr<RouterSource> make_router_source(const NetworkContext& context) {
  const Config& config = context.config;
  if (config.engine == Engine::kRtl || config.engine == Engine::kCosim) {
    return std::make_unique<RtlSource>(context.topology, config, context.options);
  }
  if (context.options.vcd_internals) {
    throw InputError("only the engines rtl and cosim have signals inside their routers to record");
  }
  return std::make_unique<RouterSource>(context.topology, config.router);
}

std::unique_ptr<Network> make_network(const NetworkContext& context) {
  const WorkPhase phase(*context.options.context, "building the fabric");
  if (context.config.engine != Engine::kFast) {
    return make_own_kernel_network(context, [](const NetworkContext& same) {
      std::unique_ptr<RouterSource> source = make_router_source(same);
      // In a kernel of its own, only a waveform looks at them.
      if (same.options.vcd.empty()) source->leave_out_ports();
      return source;
    });
  }
  if (context.options.fault || !context.options.vcd.empty()) {
    throw InputError("the fast engine has no wires to watch or to break: use pins, rtl or cosim");
  }
  if (!unaccelerated_settings(context.config).empty() || context.options.trace_pins) {
    return make_stepped_network(context);
  }
  const sliced::Slicing slicing = sliced::available_slicings().back();
  if (lanes_can_run(context.config, context.options) &&
      !planes_pay(context.topology, context.config.router, context.options.expected, slicing)) {
    return std::make_unique<LaneNetwork>(context);
  }
  return std::make_unique<sliced::SlicedNetwork>(context, slicing);
}

// The only member that chooses an engine, and so it stands here, above them all.
Fabric::Fabric(const Topology& topology, const Config& config, const FabricOptions& options)
    : Fabric(topology, config, options, {make_network}) {}

}  // namespace flitcube
