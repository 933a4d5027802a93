#pragma once

#include <string>
#include <vector>

#include "app/cli/command.h"
#include "app/cli/outcome.h"

namespace flitcube {

// For --suite: judges one run of `command` as `regress` would, by the scenario that `options` name.
void recheck(const std::vector<Command>& commands, const std::string& command,
             const SharedOptions& options, const Json& config, Outcome& outcome);

}  // namespace flitcube
