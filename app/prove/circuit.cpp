#include "app/prove/circuit.h"

#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "sw/base/input_error.h"

namespace flitcube {
namespace {

constexpr unsigned kMoreFollows = 0x80;

Literal read_difference(std::istream& in) {
  Literal value = 0;
  for (unsigned shift = 0; shift < 32; shift += 7) {
    const Literal byte = in.get();
    value |= byte % kMoreFollows << shift;
    if (byte < kMoreFollows) break;
  }
  return value;
}

void append_difference(std::string& bytes, Literal value) {
  for (; value >= kMoreFollows; value /= kMoreFollows) bytes += char(value | kMoreFollows);
  bytes += char(value);
}

}  // namespace

void Circuit::mark_fan_in(std::vector<bool>& marked) const {
  for (std::size_t gate = gates.size(); gate-- > 0;) {
    if (marked[first_gate() + gate]) marked[gates[gate][0] / 2] = marked[gates[gate][1] / 2] = true;
  }
}

Circuit read_aiger(std::string_view bytes) {
  std::istringstream in{std::string(bytes)};
  const auto require = [&](bool holds) {
    if (!holds || !in) throw InputError("the circuit that Yosys wrote is damaged");
  };
  Circuit circuit;
  std::string line;
  std::size_t last_node = 0, registers = 0, outputs = 0, gates = 0, alarms = 0;
  in >> line >> last_node >> circuit.inputs >> registers >> outputs >> gates;
  // A circuit without assertions leaves their count out.
  if (in.peek() == ' ') in >> alarms;
  require(line == "aig" && last_node == circuit.inputs + registers + gates);

  // Each line of the text part starts with a literal.
  const auto read_literal = [&] {
    Literal literal = 0;
    std::getline(in, line) >> literal;
    require(literal / 2 <= last_node);
    return literal;
  };
  while (circuit.registers.size() < registers) circuit.registers.push_back(read_literal());
  for (; outputs > 0; --outputs) read_literal();
  while (circuit.alarms.size() < alarms) circuit.alarms.push_back(read_literal());
  std::getline(in, line);
  while (circuit.gates.size() < gates) {
    const Literal own = 2 * circuit.nodes();
    const Literal first = own - read_difference(in);
    const Literal second = first - read_difference(in);
    require(second <= first && first < own);
    circuit.gates.push_back({first, second});
  }
  return circuit;
}

std::vector<AigerName> read_aiger_names(const std::string& text) {
  std::vector<AigerName> names;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    AigerName entry;
    long bit = 0;
    words >> entry.kind >> entry.number >> bit;
    if (!std::getline(words >> std::ws, entry.name) || bit < 0) continue;
    entry.bit = bit;
    names.push_back(std::move(entry));
  }
  return names;
}

std::string as_aiger(const Circuit& circuit, const Question& question) {
  std::string bytes = fmt::format("aig {} {} {} 0 {} {} {}\n", circuit.nodes() - 1, circuit.inputs,
                                  circuit.registers.size(), circuit.gates.size(),
                                  question.goals.size(), question.silent.size());
  for (const Literal next : circuit.registers) bytes += fmt::format("{}\n", next);
  for (const Literal goal : question.goals) bytes += fmt::format("{}\n", goal);
  for (const Literal alarm : question.silent) bytes += fmt::format("{}\n", alarm ^ 1);
  Literal own = 2 * circuit.first_gate();
  for (const auto& [first, second] : circuit.gates) {
    append_difference(bytes, own - first);
    append_difference(bytes, first - second);
    own += 2;
  }
  return bytes;
}

}  // namespace flitcube
