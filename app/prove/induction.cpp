#include "app/prove/induction.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <utility>

namespace flitcube {
namespace {

constexpr int kFalseVariable = 1;

// For each cycle, the nodes that the question depends on.
std::vector<std::vector<bool>> needed_nodes(const Circuit& circuit, const Question& question,
                                            unsigned cycles) {
  std::vector needed(cycles, std::vector<bool>(circuit.nodes()));
  for (unsigned cycle = cycles; cycle-- > 0;) {
    for (const Literal goal : question.goals) needed[cycle][goal / 2] = true;
    for (const Literal alarm : question.silent) needed[cycle][alarm / 2] = true;
    for (const auto [built, tagged] : question.twins) {
      needed[cycle][built / 2] = needed[cycle][tagged / 2] = true;
    }
    circuit.mark_fan_in(needed[cycle]);
    for (std::size_t index = 0; cycle > 0 && index < circuit.registers.size(); ++index) {
      if (!needed[cycle][circuit.first_register() + index]) continue;
      needed[cycle - 1][circuit.registers[index] / 2] = true;
    }
  }
  return needed;
}

class Formula {
 public:
  int new_variable() { return ++variables_; }

  // Equal gates share a variable, so that what two routers do alike costs the solver nothing.
  int both(int first, int second) {
    if (first == kFalseVariable || second == kFalseVariable || first == -second) {
      return kFalseVariable;
    }
    if (first == -kFalseVariable || first == second) return second;
    if (second == -kFalseVariable) return first;
    int& result = gates_[std::int64_t{std::min(first, second)} * (std::int64_t{1} << 32) +
                         std::max(first, second)];
    if (result != 0) return result;
    result = new_variable();
    require_any({-result, first});
    require_any({-result, second});
    require_any({result, -first, -second});
    return result;
  }

  int differ(int first, int second) { return -both(-both(first, -second), -both(-first, second)); }

  void require_any(const std::vector<int>& terms) {
    for (const int term : terms) clauses_ += std::to_string(term) + ' ';
    clauses_ += "0\n";
    ++count_;
  }

  std::string text() const { return fmt::format("p cnf {} {}\n{}", variables_, count_, clauses_); }

 private:
  int variables_ = kFalseVariable;
  std::size_t count_ = 0;
  std::string clauses_;
  std::unordered_map<std::int64_t, int> gates_;
};

int term_of(const std::vector<int>& variables, Literal literal) {
  return literal % 2 != 0 ? -variables[literal / 2] : variables[literal / 2];
}

// The circuit runs for `cycles`. No goal is raised in the first `calm`, and one is after them.
std::string unrolled(const Circuit& circuit, const Question& question, bool from_reset,
                     unsigned calm, unsigned cycles) {
  Formula formula;
  formula.require_any({-kFalseVariable});
  std::vector<int> before, raised;
  const std::vector<std::vector<bool>> needed = needed_nodes(circuit, question, cycles);
  for (unsigned cycle = 0; cycle < cycles; ++cycle) {
    std::vector<int> now(circuit.nodes(), kFalseVariable);
    for (std::size_t node = 1; node < circuit.first_gate(); ++node) {
      if (!needed[cycle][node]) continue;
      if (node < circuit.first_register() || (cycle == 0 && !from_reset)) {
        now[node] = formula.new_variable();
      } else if (cycle > 0) {
        now[node] = term_of(before, circuit.registers[node - circuit.first_register()]);
      }
    }
    std::vector<int> goals;
    for (const auto [built, tagged] : question.twins) {
      goals.push_back(formula.differ(now[built / 2], now[tagged / 2]));
      now[built / 2] = now[tagged / 2];
    }
    for (std::size_t node = circuit.first_gate(); node < circuit.nodes(); ++node) {
      if (!needed[cycle][node]) continue;
      const auto [first, second] = circuit.gates[node - circuit.first_gate()];
      now[node] = formula.both(term_of(now, first), term_of(now, second));
    }
    for (const Literal alarm : question.silent) formula.require_any({-term_of(now, alarm)});
    for (const Literal goal : question.goals) goals.push_back(term_of(now, goal));
    for (const int goal : goals) {
      if (cycle < calm) {
        formula.require_any({-goal});
      } else {
        raised.push_back(goal);
      }
    }
    before = std::move(now);
  }
  formula.require_any(raised);
  return formula.text();
}

}  // namespace

std::string base_case(const Circuit& circuit, const Question& question, unsigned cycles) {
  return unrolled(circuit, question, true, 0, cycles);
}

std::string induction_step(const Circuit& circuit, const Question& question, unsigned cycles) {
  return unrolled(circuit, question, false, cycles, cycles + 1);
}

}  // namespace flitcube
