// Your own firmware on every node: an all-reduce that swaps partial sums along one dimension of the
// cube after another. With the argument `rtl`, the routers are the SystemVerilog ones.

#include <flitcube/flitcube.h>

#include <array>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

using namespace flitcube;

constexpr unsigned kDimensions = 7;

// Memory is words: one from each neighbour, then the sum before each round, then the total.
using Word = std::uint64_t;
constexpr Address inbox(unsigned round) { return round * sizeof(Word); }
constexpr Address sum_before(unsigned round) { return inbox(kDimensions + round); }

Word load(Hal& hal, Address address) {
  Word word = 0;
  std::memcpy(&word, &hal.memory()[address], sizeof word);
  return word;
}

void store(Hal& hal, Address address, Word word) {
  std::memcpy(&hal.memory()[address], &word, sizeof word);
}

class AllReduce final : public Program {
  void on_start(Hal& hal) override {
    hal.receive_into(inbox(0), kDimensions * sizeof(Word));
    store(hal, sum_before(0), hal.node());
    begin_round(hal);
  }

  // A quick neighbour may be rounds ahead, so words can arrive in any order.
  void on_received(Hal& hal, ByteCount offset, ByteCount bytes) override {
    arrived_[offset / sizeof(Word)] += bytes;
    while (round_ < kDimensions && arrived_[round_] == sizeof(Word)) {
      const Word sum = load(hal, sum_before(round_)) + load(hal, inbox(round_));
      store(hal, sum_before(++round_), sum);
      round_ < kDimensions ? begin_round(hal) : hal.signal_done();
    }
  }

  void begin_round(Hal& hal) const {
    const std::array route = {Hop{static_cast<Port>(round_)}};
    std::array<std::uint8_t, kMaxFlitBytes> header{};
    hal.send({.header = hal.format().write_header(route, header),
              .from = sum_before(round_),
              .bytes = sizeof(Word),
              .offset = inbox(round_)});
  }

  unsigned round_ = 0;
  std::array<ByteCount, kDimensions> arrived_{};
};

int main(int argc, char** argv) {
  const bool on_rtl = argc > 1 && std::string(argv[1]) == "rtl";
  const auto cube = make_topology("cube:" + std::to_string(kDimensions));
  const NodeId nodes = cube->node_count();
  Fabric fabric(*cube,
                {.node = {.startup_cycles = 20}, .engine = on_rtl ? Engine::kRtl : Engine::kFast});

  std::vector<AllReduce> programs(nodes);
  std::vector<NodeSetup> setups(nodes);
  for (NodeId node = 0; node < nodes; ++node) {
    setups[node] = {node, &programs[node], sum_before(kDimensions) + sizeof(Word)};
  }
  Machine machine(fabric, setups);
  const Verdict verdict = judge(fabric, fabric.run());

  NodeId right = 0;
  for (NodeId node = 0; node < nodes; ++node) {
    if (load(machine.hal(node), sum_before(kDimensions)) == nodes * (nodes - 1) / 2) ++right;
  }
  std::cout << right << " of " << nodes << " nodes have the sum after " << machine.last_signal()
            << " cycles\n";
  return verdict.ok() && machine.errors().empty() && right == nodes ? 0 : 1;
}
