#pragma once

#include <cstdint>

namespace flitcube {

// The scoreboard's number for a packet in flight. Its flits carry it on a wire that hardware lacks.
using Tag = std::uint32_t;
inline constexpr Tag kNoTag = ~Tag{0};

}  // namespace flitcube
