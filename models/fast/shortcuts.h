#pragma once

#include <string>
#include <vector>

#include "models/config/config.h"

namespace flitcube {

// The settings of `config`, as `key=value`, that the accelerator does not know. It lists what it
// does know, so a new setting or policy is among these until someone gives it a shortcut.
std::vector<std::string> unknown_settings(const Config& config);
// Those, and any that it knows but leaves to plain routers, always or beside some others.
std::vector<std::string> settings_without_shortcut(const Config& config);

bool has_separable_allocator(const RouterConfig& router);

}  // namespace flitcube
