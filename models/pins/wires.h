#pragma once

#include <ostream>
#include <string>
#include <systemc>

#include "models/router/wires.h"

// What SystemC needs to put the wires of a channel on signals.
namespace flitcube {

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
