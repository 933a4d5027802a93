#pragma once

#include <string>

#include "app/io/json.h"

namespace flitcube {

// For --explain: a line for each key of `result`, with its value, unit and meaning. `declarations`
// is as in Outcome. The keys of a list's rows read `list[].key`, and show the first value.
std::string explanation(const Json& result, const Json& declarations);

}  // namespace flitcube
