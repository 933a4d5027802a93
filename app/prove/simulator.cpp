#include "app/prove/simulator.h"

namespace flitcube {

Simulator::Simulator(const Circuit& circuit, const std::vector<Literal>& observed)
    : inputs_(circuit.inputs), values_(circuit.nodes()) {
  std::vector<bool> needed(circuit.nodes());
  for (std::vector<Literal> open = observed; !open.empty();) {
    const std::size_t node = open.back() / 2;
    open.pop_back();
    if (needed[node] || node < circuit.first_register()) continue;
    needed[node] = true;
    if (node < circuit.first_gate()) {
      open.push_back(circuit.registers[node - circuit.first_register()]);
      registers_.push_back({node, open.back(), 0});
    } else {
      for (const Literal source : circuit.gates[node - circuit.first_gate()])
        open.push_back(source);
    }
  }
  std::uint32_t node = circuit.first_gate();
  for (const auto& [first, second] : circuit.gates) {
    if (needed[node]) gates_.push_back({node, first, second});
    ++node;
  }
}

Simulator::State Simulator::state() const {
  State state;
  state.reserve(registers_.size());
  for (const Register& each : registers_) state.push_back(each.next);
  return state;
}

void Simulator::restore(const State& state) {
  for (std::size_t index = 0; index < state.size(); ++index) registers_[index].next = state[index];
}

void Simulator::restart() {
  for (Register& each : registers_) each.next = 0;
}

void Simulator::step() {
  for (const Register& each : registers_) values_[each.node] = each.next;
  for (const Gate& gate : gates_) values_[gate.node] = value(gate.first) & value(gate.second);
  for (Register& each : registers_) each.next = value(each.source);
}

void Simulator::step(const std::vector<bool>& inputs) {
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    input(index) = -std::uint64_t{inputs[index]};
  }
  step();
}

std::optional<std::size_t> Simulator::replay(const Stimulus& stimulus, Literal alarm) {
  restart();
  for (std::size_t cycle = 0; cycle < stimulus.size(); ++cycle) {
    step(stimulus[cycle]);
    if (value(alarm) != 0) return cycle;
  }
  return std::nullopt;
}

}  // namespace flitcube
