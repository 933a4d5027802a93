#include "models/node/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "models/fabric/transfer.h"
#include "sw/base/input_error.h"
#include "sw/base/zeroed_block.h"

namespace flitcube {
namespace {

// Images of a power-of-two size would otherwise all stream through the same cache sets.
constexpr std::uint64_t kGapBytes = 192;

std::uint64_t total_memory(const std::vector<NodeSetup>& nodes) {
  std::uint64_t total = 0;
  for (const NodeSetup& setup : nodes) {
    if (setup.memory_bytes > std::uint64_t{1} << 32) {
      throw InputError(fmt::format("node {} has more than 4 GiB of memory", setup.node));
    }
    total += setup.memory_bytes + kGapBytes;
  }
  return total;
}

// An action that waits for its cycle. Keys sort as the fabric's calls come.
using ActionKey = std::pair<Cycle, AlarmId>;

}  // namespace

class Machine::Nodes final : public TransferOwner {
 public:
  class Node final : public Hal {
   public:
    Node(Nodes& all, const NodeSetup& setup, std::uint8_t* base)
        : program(*setup.program), all_(all), id_(setup.node), memory_(base, setup.memory_bytes) {}

    NodeId node() const override { return id_; }
    const PacketFormat& format() const override { return all_.fabric_.format(); }
    std::span<std::uint8_t> memory() override { return memory_; }

    void send(const Send& send) override {
      require_in_memory(send.from, send.bytes);
      all_.begin_send(*this, send);
    }
    void receive_into(Address base, ByteCount bytes) override {
      require_in_memory(base, bytes);
      buffer = base;
      buffer_bytes = bytes;
    }
    void copy(Address to, Address from, ByteCount bytes) override {
      require_in_memory(to, bytes);
      require_in_memory(from, bytes);
      all_.begin_copy(*this, to, from, bytes);
    }
    void signal_done() override { all_.note_signal(id_); }

    Cycle read_clock() const override { return all_.fabric_.now(); }
    void start_timer(Cycle delay) override {
      if (delay > kMaxCycle) {
        throw InputError(
            fmt::format("the timer of node {} takes at most {} cycles", id_, kMaxCycle));
      }
      stop_timer();
      timer_ = all_.after(delay, [this] {
        timer_.reset();
        program.on_timer(*this);
      });
    }
    void stop_timer() override {
      if (timer_) all_.cancel(*timer_);
      timer_.reset();
    }

    void take_command(Address address, std::span<const std::uint8_t> bytes) {
      require_in_memory(address, bytes.size());
      std::ranges::copy(bytes, memory_.begin() + address);
      program.on_command(*this, address, bytes.size());
    }

    Program& program;
    Address buffer = 0;
    ByteCount buffer_bytes = 0;

   private:
    void require_in_memory(Address address, std::uint64_t bytes) const {
      if (address + bytes <= memory_.size()) return;
      throw InputError(fmt::format("node {} has {} bytes of memory, so none for {} at address {}",
                                   id_, memory_.size(), bytes, address));
    }

    Nodes& all_;
    NodeId id_;
    std::span<std::uint8_t> memory_;
    std::optional<ActionKey> timer_;
  };

  Nodes(Fabric& fabric, MachineMonitor* monitor, Account account)
      : fabric_(fabric),
        account_(account),
        monitor_(monitor != nullptr ? *monitor : no_monitor_),
        by_id_(fabric.topology().endpoint_count()) {}

  void add(const std::vector<NodeSetup>& setups) {
    const std::uint64_t bytes = total_memory(setups);
    if (memory_bytes_ + bytes > kMaxMachineBytes) {
      throw InputError(
          fmt::format("the nodes need {} GiB of memory in all, and the limit is {}",
                      divide_rounding_up(memory_bytes_ + bytes, std::uint64_t{1} << 30),
                      kMaxMachineBytes >> 30));
    }
    memory_bytes_ += bytes;
    std::uint8_t* base = memory_.emplace_back(bytes, ZeroedBlock::Use::kDense).data();
    const std::size_t first = nodes_.size();
    for (const NodeSetup& setup : setups) {
      if (setup.node >= by_id_.size() || by_id_[setup.node] != nullptr) {
        throw InputError(
            fmt::format("node {} is set up twice, or does not exist as an endpoint", setup.node));
      }
      by_id_[setup.node] = &nodes_.emplace_back(*this, setup, base);
      base += setup.memory_bytes + kGapBytes;
    }
    after(0, [this, first, end = nodes_.size()] {
      for (std::size_t at = first; at < end; ++at) nodes_[at].program.on_start(nodes_[at]);
    });
  }

  Node& operator[](NodeId id) {
    if (id >= by_id_.size() || by_id_[id] == nullptr) {
      throw InputError(fmt::format("node {} has no program", id));
    }
    return *by_id_[id];
  }

  std::span<const std::uint8_t> read(std::uint64_t label, ByteCount position,
                                     ByteCount bytes) override {
    const ActiveSend& send = sends_[label];
    monitor_.on_read(send.source->node(), send.from + position, bytes);
    return send.source->memory().subspan(send.from + position, bytes);
  }

  void write(std::uint64_t /*label*/, NodeId target, ByteCount offset,
             std::span<const std::uint8_t> bytes) override {
    Node* node = by_id_[target];
    if (node == nullptr || offset + bytes.size() > node->buffer_bytes) {
      // A link that dies can leave a packet with any placement.
      if (errors.empty() && fabric_.options().link_deaths.empty()) {
        errors.push_back(fmt::format("node {} received bytes for offset {}, outside its buffer",
                                     target, offset));
      }
      return;
    }
    monitor_.on_write(target, node->buffer + offset, static_cast<ByteCount>(bytes.size()));
    std::copy(bytes.begin(), bytes.end(), node->memory().begin() + node->buffer + offset);
  }

  void on_sent(std::uint64_t label) override {
    Node& node = *sends_[label].source;
    node.program.on_sent_from(node, sends_[label].from, sends_[label].bytes);
  }

  void on_delivery(const Delivery& delivery) override {
    Node* node = by_id_[delivery.target];
    if (node != nullptr) node->program.on_received(*node, delivery.offset, delivery.bytes);
  }

  void on_wake(Cycle /*now*/) override {
    auto due = actions_.extract(actions_.begin());
    due.mapped()();
  }

  std::vector<std::string> errors;
  std::uint64_t signals = 0;
  Cycle last_signal = 0;
  std::uint64_t bytes_copied = 0;

 private:
  struct ActiveSend {
    Node* source;
    Address from;
    ByteCount bytes;
  };

  ActionKey after(Cycle delay, std::function<void()> action) {
    const Cycle cycle = fabric_.now() + delay;
    const ActionKey key{cycle, fabric_.set_alarm(cycle, *this)};
    actions_.emplace(key, std::move(action));
    return key;
  }

  void cancel(ActionKey key) {
    actions_.erase(key);
    fabric_.cancel_alarm(key.second);
  }

  void begin_send(Node& node, const Send& send) {
    const Transfer transfer{this,       sends_.size(), node.node(), send.header,
                            send.bytes, send.offset,   account_};
    sends_.push_back({&node, send.from, send.bytes});
    const Cycle delay = send.delay + fabric_.config().node.startup_cycles;
    if (delay == 0) return fabric_.start(transfer);
    after(delay, [this, later = transfer,
                  header = std::vector(send.header.begin(), send.header.end())]() mutable {
      later.header = header;
      fabric_.start(later);
    });
  }

  void begin_copy(Node& node, Address to, Address from, ByteCount bytes) {
    after(divide_rounding_up<Cycle>(bytes, fabric_.config().node.copy_bytes_per_cycle),
          [this, &node, to, from, bytes] {
            monitor_.on_read(node.node(), from, bytes);
            monitor_.on_write(node.node(), to, bytes);
            if (bytes != 0) std::memmove(&node.memory()[to], &node.memory()[from], bytes);
            bytes_copied += bytes;
            node.program.on_copied(node);
          });
  }

  void note_signal(NodeId node) {
    ++signals;
    last_signal = fabric_.now();
    monitor_.on_done(node);
  }

  Fabric& fabric_;
  Account account_;
  MachineMonitor no_monitor_;
  MachineMonitor& monitor_;
  std::deque<ZeroedBlock> memory_;
  std::uint64_t memory_bytes_ = 0;
  std::deque<Node> nodes_;
  std::vector<Node*> by_id_;
  // By label.
  std::vector<ActiveSend> sends_;
  std::map<ActionKey, std::function<void()>> actions_;
};

Machine::Machine(Fabric& fabric, const std::vector<NodeSetup>& nodes, MachineMonitor* monitor,
                 Account account)
    : nodes_(std::make_unique<Nodes>(fabric, monitor, account)) {
  add(nodes);
}

Machine::~Machine() = default;

void Machine::add(const std::vector<NodeSetup>& nodes) { nodes_->add(nodes); }

Hal& Machine::hal(NodeId node) { return (*nodes_)[node]; }
std::span<std::uint8_t> Machine::memory(NodeId node) { return hal(node).memory(); }

void Machine::command(NodeId node, Address address, std::span<const std::uint8_t> bytes) {
  (*nodes_)[node].take_command(address, bytes);
}

std::uint64_t Machine::signals() const { return nodes_->signals; }
Cycle Machine::last_signal() const { return nodes_->last_signal; }
std::uint64_t Machine::bytes_copied() const { return nodes_->bytes_copied; }
const std::vector<std::string>& Machine::errors() const { return nodes_->errors; }

}  // namespace flitcube
