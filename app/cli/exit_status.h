#pragma once

namespace flitcube {

inline constexpr int kCheckFailed = 1;
inline constexpr int kBadInput = 2;

}  // namespace flitcube
