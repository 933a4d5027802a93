#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/config/config.h"

namespace flitcube {

class RouterSource;
struct NetworkContext;

// The settings, as `key=value`, for which `fast` steps plain routers. Empty on the other engines.
std::vector<std::string> unaccelerated_settings(const Config& config);

// The RTL at the chosen nodes under `rtl` and `cosim`, and otherwise plain routers.
std::unique_ptr<RouterSource> make_router_source(const NetworkContext& context);

}  // namespace flitcube
