#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <string>
#include <systemc>

#include "models/config/config.h"

// The wires of one channel, as docs/router.md lists them.
namespace flitcube {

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

// One bit a virtual channel. A sender reads `credit` and `ack`; the others are for monitors.
struct CreditWires {
  std::uint8_t credit = 0;
  std::uint8_t ack = 0;
  std::uint8_t blocked = 0;
  std::uint8_t starved = 0;

  friend bool operator==(const CreditWires&, const CreditWires&) = default;
};

inline std::ostream& operator<<(std::ostream& out, const FlitWires& wires) {
  return wires.valid ? out << "flit of packet " << wires.tag : out << "no flit";
}

inline std::ostream& operator<<(std::ostream& out, const CreditWires& wires) {
  return out << "credit " << +wires.credit << ", ack " << +wires.ack;
}

// Of the data, the low 64 bits.
inline void sc_trace(sc_core::sc_trace_file* file, const FlitWires& wires,
                     const std::string& name) {
  sc_trace(file, wires.valid, name + ".valid");
  sc_trace(file, wires.tail, name + ".tail");
  sc_trace(file, wires.vc, name + ".vc");
  sc_trace(file, wires.length, name + ".length");
  sc_trace(file, wires.tag, name + ".tag");
  sc_trace(file, wires.data[0], name + ".data");
}

inline void sc_trace(sc_core::sc_trace_file* file, const CreditWires& wires,
                     const std::string& name) {
  sc_trace(file, wires.credit, name + ".credit");
  sc_trace(file, wires.ack, name + ".ack");
  sc_trace(file, wires.blocked, name + ".blocked");
  sc_trace(file, wires.starved, name + ".starved");
}

}  // namespace flitcube
