#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/fabric_options.h"

namespace flitcube {

class Network;
class RouterSource;
struct NetworkContext;

// The settings, as `key=value`, for which `fast` steps plain routers. Empty on the other engines.
std::vector<std::string> unaccelerated_settings(const Config& config);

// Whether the options ask for other RTL than the shipped.
bool has_own_rtl(const FabricOptions& options);
// Whether the routers are the shipped ones, which keep the timing contract.
bool has_stock_routers(const Config& config, const FabricOptions& options);

// The RTL at the chosen nodes under `rtl` and `cosim`, and otherwise plain routers.
std::unique_ptr<RouterSource> make_router_source(const NetworkContext& context);
// The network of `context.config.engine`. All engines give the same cycle for every flit, and the
// same counters. `fast` takes the planes for what the lanes cannot run, and otherwise whichever
// planes_pay() expects to be quicker.
std::unique_ptr<Network> make_network(const NetworkContext& context);

}  // namespace flitcube
