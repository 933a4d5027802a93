#pragma once

#include <string>
#include <vector>

namespace flitcube {

// A command line that a POSIX shell splits into exactly `words`.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace flitcube
