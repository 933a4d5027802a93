#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "app/cli/invocation.h"
#include "app/io/json.h"

namespace flitcube {

// What a command has done. Its files are written, and nothing is printed.
struct Performed {
  // As --json prints it.
  Json json;
  std::string text;
  std::vector<std::string> notices;
  bool ok = true;
  // As in Outcome.
  Json declarations;
  bool asks_for_json = false;
};

// Runs `command`, which is one of `commands`. `prepare` may add to what the options came to.
// Throws InputError and Cancelled.
Performed perform(const std::vector<Command>& commands, const Command& command,
                  const std::vector<std::string>& arguments,
                  const std::function<void(Invocation&)>& prepare);

}  // namespace flitcube
