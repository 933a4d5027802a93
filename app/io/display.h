#pragma once

#include <string>
#include <vector>

namespace flitcube {

// Such as `36.0 ms`.
std::string format_seconds(double seconds);
// Aligned columns; numbers to the right.
std::string format_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace flitcube
