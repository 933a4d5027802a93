#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <csignal>
#include <deque>
#include <fstream>
#include <functional>
#include <map>
#include <optional>

#include "app/export/fabric_folder.h"
#include "models/core/core.h"
#include "models/node/machine.h"
#include "sw/firmware/registers.h"
#include "tests/support/program.h"

namespace flitcube {

// The model's RISC-V core on the AXI4-Lite port of a node in RTL. A read is answered a cycle after
// it is asked, so the core stops before each access, and runs a read only then.
class CoreOnAxi final : private rv32::Bus {
 public:
  static constexpr int kAsleep = -1;
  static constexpr int kRunning = -2;
  static constexpr int kWrites = 256;

  // As flitcube_cores_link takes it.
  struct Access {
    int kind = kRunning;
    std::uint32_t word = 0;
  };

  CoreOnAxi(const Firmware& firmware, std::span<std::uint8_t> memory)
      : core_(firmware, *this, ram_.data(), memory, 0) {}

  void answer(std::uint32_t word, Cycle now) {
    answer_ = word;
    run(now - 1);
  }

  Access step(Cycle now, bool has_irq) {
    has_irq_ = has_irq;
    access_ = {};
    if (core_.cycle() <= now) {
      if (next_ && kIsRead.at(*next_)) return {4 * static_cast<int>(*next_)};
      run(now);
    }
    return core_.is_asleep() ? Access{kAsleep} : access_;
  }

 private:
  static constexpr std::array kIsRead{
#define FLITCUBE_REGISTER(name, access, meaning) std::string_view(#access) == "read",
#include "sw/firmware/registers.inc"
#undef FLITCUBE_REGISTER
  };

  void run(Cycle now) {
    now_ = now;
    next_.reset();
    if (core_.run(now, UINT64_MAX) == rv32::Core::Stop::kTrapped) {
      throw std::runtime_error(core_.trap());
    }
  }

  bool is_timed(unsigned number) const override {
    next_ = number;
    return true;
  }
  std::uint32_t read_register(unsigned /*number*/, Cycle /*cycle*/) override {
    return std::exchange(answer_, std::nullopt).value();
  }
  void write_register(unsigned number, std::uint32_t value) override {
    access_ = {kWrites + 4 * static_cast<int>(number), value};
  }
  bool has_interrupt() const override { return has_irq_ && core_.cycle() <= now_; }

  std::vector<std::uint8_t> ram_ = std::vector<std::uint8_t>(FLITCUBE_RAM_BYTES);
  rv32::Core core_;
  Cycle now_ = 0;
  bool has_irq_ = false;
  mutable std::optional<unsigned> next_;
  std::optional<std::uint32_t> answer_;
  Access access_;
};

// `export --nodes dma` in Icarus Verilog, with cores, memories and a host around it. Whatever goes
// wrong there throws.
class ExportedMachine {
 public:
  struct Options {
    std::filesystem::path firmware;
    // The seed of the memories' stalls; 0 for none.
    unsigned stalls = 0;
    std::function<void(SourceFiles&)> edit = [](SourceFiles& /*rtl*/) {};
  };

  ExportedMachine(const Topology& topology, const Config& config,
                  const std::vector<NodeSetup>& setups, const Options& options)
      : firmware_(options.firmware, kNoContext) {
    FabricFolder folder(topology, config, {}, false, ExportedNodes::kDma);
    options.edit(folder.rtl);
    folder.write(scratch_.path("machine"));
    line_bytes_ = folder.node.value().line_bytes;
    start_simulator(options.stalls);
    for (const NodeSetup& setup : setups) {
      Node& node = nodes_[setup.node];
      node.memory.resize(setup.memory_bytes + line_bytes_);
      node.core.emplace(firmware_, std::span(node.memory).first(setup.memory_bytes));
      to_ << setup.node << ' ' << static_cast<int>(setup.role) << ' ' << setup.memory_bytes << '\n';
    }
    end_list();
  }

  std::span<std::uint8_t> memory(NodeId node) { return nodes_.at(node).memory; }
  void command(NodeId node, Address at, std::span<const std::uint8_t> bytes) {
    nodes_.at(node).unposted.push_back({at, {bytes.begin(), bytes.end()}});
  }

  // Until `on_done`, which hears of each signal, returns true. Returns that cycle.
  Cycle run(const std::function<bool(NodeId)>& on_done) {
    for (bool has_ended = false;; ++now_) {
      if (now_ == kMostCycles) throw std::runtime_error("the machine does not finish");
      serve_memories();
      step_cores();
      for (int id = 0; (id = number<int>()) >= 0;) {
        if (number<char>() == 'd') {
          has_ended |= on_done(id);
          continue;
        }
        Node& node = nodes_.at(id);
        std::ranges::copy(node.posted.front().bytes, &node.memory[node.posted.front().at]);
        node.posted.pop_front();
      }
      if (has_ended) return now_;
      post_commands();
    }
  }

  std::uint64_t blocked_cycles = 0;

 private:
  static constexpr Cycle kMostCycles = 200'000;

  struct Command {
    Address at;
    std::vector<std::uint8_t> bytes;
  };
  struct Node {
    std::vector<std::uint8_t> memory;
    std::optional<CoreOnAxi> core;
    std::deque<Command> unposted;
    std::deque<Command> posted;
    bool has_irq = false;
  };

  void start_simulator(unsigned stalls) {
    const std::string folder = scratch_.path("machine");
    const std::string top = "flitcube_cores_link";
    const ProgramResult built =
        Process({"iverilog", "-g2012", "-Irtl", "-s", top, fmt::format("-P{}.SEED={}", top, stalls),
                 fmt::format("-P{}.STALLS={:d}", top, stalls != 0), "-o", "link", "-f", "files.f",
                 "-f", "test_files.f", source_path("tests/rtl/" + top + ".sv")},
                folder)
            .wait();
    if (built.status != 0) throw std::runtime_error(built.err);
    // A simulator that has ended shows in what it said last.
    std::signal(SIGPIPE, SIG_IGN);
    for (const char* pipe : {"to", "from"}) mkfifo(scratch_.path(pipe).c_str(), 0600);
    simulator_.emplace(std::vector<std::string>{"sh", "-c", "exec vvp link <../to >../from"},
                       folder);
    to_.open(scratch_.path("to"));
    from_.open(scratch_.path("from"));
  }

  [[noreturn]] void throw_rest_of_line() {
    from_.clear();
    std::string line;
    std::getline(from_, line);
    throw std::runtime_error(fmt::format("in cycle {}: {}", now_, line));
  }

  template <typename T>
  T number() {
    T value{};
    if (!(from_ >> value)) throw_rest_of_line();
    return value;
  }

  void end_list() { to_ << "-1" << std::endl; }

  void serve_memories() {
    blocked_cycles += number<std::uint64_t>();
    for (int id = 0; (id = number<int>()) >= 0;) {
      Node& node = nodes_.at(id);
      const char what = number<char>();
      if (what == '!') throw_rest_of_line();
      if (what == 'r') node.core.value().answer(number<std::uint32_t>(), now_);
      if (what == 'i') node.has_irq = true;
      if (what == 'w') write_line(node, number<std::string>());
      if (what == 'l') {
        const auto first = node.memory.rend() - number<Address>();
        to_ << fmt::format("{:02x}\n", fmt::join(first - line_bytes_, first, ""));
      }
    }
  }

  // `digits` are those of {address, strobes, line}.
  void write_line(Node& node, const std::string& digits) const {
    const auto part = [&](std::size_t from_end, std::size_t count) {
      return std::stoul(digits.substr(digits.size() - from_end - count, count), nullptr, 16);
    };
    const Address address = part(digits.size() - 8, 8);
    for (std::size_t byte = 0; byte < line_bytes_; ++byte) {
      const bool is_strobed =
          (part(2 * std::size_t{line_bytes_} + byte / 4, 1) >> byte % 4 & 1) != 0;
      if (is_strobed) node.memory.at(address + byte) = part(2 * byte, 2);
    }
  }

  void step_cores() {
    for (auto& [id, node] : nodes_) {
      const auto access = node.core.value().step(now_, std::exchange(node.has_irq, false));
      to_ << id << ' ' << access.kind << ' ' << static_cast<std::int32_t>(access.word) << '\n';
    }
    end_list();
  }

  void post_commands() {
    for (auto& [id, node] : nodes_) {
      if (node.unposted.empty()) continue;
      const Command& command = node.posted.emplace_back(node.unposted.front());
      node.unposted.pop_front();
      to_ << id << ' ' << command.at << ' ' << command.bytes.size() << '\n';
    }
    end_list();
  }

  Firmware firmware_;
  unsigned line_bytes_ = 0;
  std::map<NodeId, Node> nodes_;
  Cycle now_ = 0;
  ScratchFolder scratch_;
  std::optional<Process> simulator_;
  std::ofstream to_;
  std::ifstream from_;
};

}  // namespace flitcube
