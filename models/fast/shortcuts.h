#pragma once

#include <string>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/fabric_options.h"

namespace flitcube {

// The settings of `config`, as `key=value`, that the accelerator does not know. It lists what it
// does know, so a new setting or policy is among these until someone gives it a shortcut.
std::vector<std::string> unknown_settings(const Config& config);

bool has_separable_allocator(const RouterConfig& router);

// Of settings that the accelerator knows. Its planes run them all.
bool lanes_can_run(const Config& config, const FabricOptions& options);

}  // namespace flitcube
