#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/config/config.h"

// The wires of one channel, as docs/reference/router.md lists them.
namespace flitcube {

// One bit a virtual channel.
using VcMask = std::uint16_t;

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

// All wires of a router. One element a channel: the links, then the local channels.
struct RouterWires {
  explicit RouterWires(std::size_t channels)
      : flit_i(channels), credit_o(channels), flit_o(channels), credit_i(channels) {}

  std::vector<FlitWires> flit_i;
  std::vector<CreditWires> credit_o;
  std::vector<FlitWires> flit_o;
  std::vector<CreditWires> credit_i;
};

// One edge of a plain router, which has members of the same names.
template <typename Model>
void clock_with(RouterWires& wires, Model& model) {
  model.flit_i = wires.flit_i;
  model.credit_i = wires.credit_i;
  model.clock();
  wires.flit_o = model.flit_o;
  wires.credit_o = model.credit_o;
}

}  // namespace flitcube
