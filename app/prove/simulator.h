#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "app/prove/circuit.h"

namespace flitcube {

// The value of each of a circuit's inputs in each cycle.
using Stimulus = std::vector<std::vector<bool>>;

// Steps 64 runs of a circuit at once, each in its own bit of a word.
class Simulator {
 public:
  // Only what `observed` depends on is worked out.
  Simulator(const Circuit& circuit, const std::vector<Literal>& observed);

  // What its registers will hold in the next cycle.
  using State = std::vector<std::uint64_t>;
  State state() const;
  void restore(const State& state);
  void restart();

  std::uint64_t& input(std::size_t index) { return values_[1 + index]; }
  std::span<std::uint64_t> inputs() { return std::span(values_).subspan(1, inputs_); }
  // Ends the cycle before, if there was one, and works out the next from the inputs.
  void step();
  // The same inputs for every run.
  void step(const std::vector<bool>& inputs);

  std::uint64_t value(Literal literal) const {
    return values_[literal / 2] ^ -std::uint64_t{literal % 2};
  }

  // The first cycle in which `stimulus` raises `alarm`.
  std::optional<std::size_t> replay(const Stimulus& stimulus, Literal alarm);

 private:
  struct Register {
    std::size_t node;
    Literal source;
    std::uint64_t next;
  };
  struct Gate {
    std::uint32_t node;
    Literal first, second;
  };

  std::size_t inputs_;
  std::vector<Register> registers_;
  std::vector<Gate> gates_;
  std::vector<std::uint64_t> values_;
};

}  // namespace flitcube
