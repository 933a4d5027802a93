#pragma once

#include <cstdint>

namespace flitcube {

using NodeId = std::uint32_t;
using Port = std::uint8_t;
using Cycle = std::uint64_t;
using ByteCount = std::uint32_t;

inline constexpr unsigned kMaxDimensions = 16;
inline constexpr NodeId kMaxNodes = NodeId{1} << kMaxDimensions;
// A set of ports is one word of bits.
inline constexpr unsigned kMaxPorts = 64;
inline constexpr ByteCount kMaxImageBytes = ByteCount{1} << 30;
inline constexpr Cycle kMaxCycle = 1'000'000'000'000'000;
inline constexpr Cycle kNever = ~Cycle{0};

// The virtual channels that a hop may use. `kFirst` is channel 0 alone, which keeps packets in
// order. A route of `kAdaptive` hops lets the routers choose their order, and their channels.
enum class VcClass : std::uint8_t { kAny, kLower, kUpper, kFirst, kAdaptive };

struct Hop {
  Port port = 0;
  VcClass vc_class = VcClass::kAny;
  // Of a multicast: the node that this hop leaves gets a copy.
  bool drops_copy = false;

  friend bool operator==(const Hop&, const Hop&) = default;
};

// One direction of a link: what leaves `node` by `port`.
struct Channel {
  NodeId node = 0;
  Port port = 0;

  friend bool operator==(const Channel&, const Channel&) = default;
};

template <typename T>
constexpr T divide_rounding_up(T total, T part) {
  return (total + part - 1) / part;
}

}  // namespace flitcube
