#pragma once

#include <array>
#include <cstdint>

#include "models/config/config.h"

// The wires of one channel, as docs/router.md lists them.
namespace flitcube {

// One bit a virtual channel.
using VcMask = std::uint8_t;

constexpr VcMask vc_bit(unsigned vc) { return static_cast<VcMask>(1U << vc); }
constexpr bool has_vc(VcMask mask, unsigned vc) { return (mask & vc_bit(vc)) != 0; }

// All zero unless `valid`, and `data` is zero past the flit's width.
struct FlitWires {
  bool valid = false;
  bool tail = false;
  std::uint8_t vc = 0;
  std::uint16_t length = 0;
  std::uint32_t tag = 0;
  // Word 0 holds the lowest bits.
  std::array<std::uint64_t, kMaxFlitBytes / 8> data{};

  friend bool operator==(const FlitWires&, const FlitWires&) = default;
};

// A sender reads `credit` and `ack`; the others are for monitors.
struct CreditWires {
  VcMask credit = 0;
  VcMask ack = 0;
  VcMask blocked = 0;
  VcMask starved = 0;

  friend bool operator==(const CreditWires&, const CreditWires&) = default;
};

}  // namespace flitcube
