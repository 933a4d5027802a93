#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace flitcube {

// Twice a node's number, plus 1 for its inverse. Node 0 is false.
using Literal = std::uint32_t;

// An and-inverter graph, as in the AIGER format. Its nodes are the constant, the inputs, the
// registers and the gates, in that order. Every register starts at 0.
struct Circuit {
  std::size_t inputs = 0;
  // What each register holds in the next cycle.
  std::vector<Literal> registers;
  std::vector<std::array<Literal, 2>> gates;
  // Each is true in a cycle in which its assertion fails.
  std::vector<Literal> alarms;

  std::size_t first_register() const { return 1 + inputs; }
  std::size_t first_gate() const { return first_register() + registers.size(); }
  std::size_t nodes() const { return first_gate() + gates.size(); }

  // Adds to `marked` the nodes that those in it depend on within a cycle.
  void mark_fan_in(std::vector<bool>& marked) const;
};

// Two registers that hold the same in every cycle.
struct Twin {
  Literal built, tagged;
};

// The alarms that a solver is asked to raise, and those that are known never to ring.
struct Question {
  std::vector<Literal> goals;
  std::vector<Literal> silent;
  // For induction: that two of these differ is one more goal.
  std::vector<Twin> twins;
};

// Binary AIGER. Throws InputError if it is damaged.
Circuit read_aiger(std::string_view bytes);

// A line of the map that Yosys writes beside a circuit, such as `wire 8 1 valid_i`.
struct AigerName {
  std::string kind;
  std::size_t number = 0;
  std::size_t bit = 0;
  std::string name;
};

// Passes over lines of other shapes, which differ between versions.
std::vector<AigerName> read_aiger_names(const std::string& text);
std::string as_aiger(const Circuit& circuit, const Question& question);

}  // namespace flitcube
