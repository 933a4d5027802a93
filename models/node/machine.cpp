#include "models/node/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <deque>
#include <optional>

#include "models/fabric/residents.h"
#include "models/node/cores.h"
#include "models/node/inbox_watch.h"
#include "models/node/send_scheduler.h"
#include "models/node/write_tracker.h"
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

FirmwareRoute firmware_route(const Topology& network, NodeId from, NodeId to) {
  if (to >= network.endpoint_count()) {
    throw InputError(
        fmt::format("node {} asks for a route to node {}, but the endpoints are 0 to {}", from, to,
                    network.endpoint_count() - 1));
  }
  const Route hops = network.route(from, to);
  if (hops.size() > kMaxFirmwareHops) {
    throw InputError(
        fmt::format("the route from node {} to node {} has {} hops, and firmware takes {}", from,
                    to, hops.size(), kMaxFirmwareHops));
  }
  FirmwareRoute route;
  route.append(hops.data(), hops.data() + hops.size());
  return route;
}

}  // namespace

class Machine::Nodes final : private Cores::Owner {
 public:
  class Node final : public Hal, public Resident {
   public:
    Node(Nodes& all, const NodeSetup& setup, std::uint8_t* base)
        : all_(all),
          id_(setup.node),
          memory_(base, setup.memory_bytes),
          core_(all.cores_ ? &all.cores_->add(*this, setup.role) : nullptr),
          program_(core_ != nullptr ? *core_ : *setup.program),
          survives_loss_(setup.survives_loss) {
      all_.residents_.add(id_, all_.group_, *this);
    }
    Node(const Node&) = delete;
    ~Node() { all_.residents_.remove(id_, all_.group_); }

    NodeId node() const override { return id_; }
    NodeId node_count() const override { return all_.fabric_.topology().endpoint_count(); }
    FirmwareRoute route_to(NodeId target) const override {
      return firmware_route(all_.fabric_.topology(), id_, target);
    }
    const PacketFormat& format() const override { return all_.fabric_.format(); }
    std::span<std::uint8_t> memory() override { return memory_; }

    void send(const Send& send) override {
      require_in_memory(send.from, send.bytes);
      require_delay(send.delay, "a send");
      ++all_.sends;
      all_.scheduler_.add(id_, send, core_ != nullptr && core_->holds_sends());
    }
    void receive_into(Address base, ByteCount bytes) override {
      require_in_memory(base, bytes);
      buffer_ = base;
      buffer_bytes_ = bytes;
    }
    void copy(Address to, Address from, ByteCount bytes) override {
      require_in_memory(to, bytes);
      require_in_memory(from, bytes);
      const Cycle cycles =
          divide_rounding_up<Cycle>(bytes, all_.fabric_.config().node.copy_bytes_per_cycle);
      all_.agenda_.after(cycles, [this, to, from, bytes] {
        all_.monitor_.on_read(id_, from, bytes);
        all_.monitor_.on_write(id_, to, bytes);
        if (bytes != 0) std::memmove(&memory_[to], &memory_[from], bytes);
        all_.bytes_copied += bytes;
        program_.on_copied(*this);
      });
    }
    void signal_done() override { all_.note_signal(id_); }

    void track_writes(ByteCount bytes, ByteCount page_bytes) override {
      require_in_memory(0, bytes);
      if (!std::has_single_bit(page_bytes) || page_bytes < kMinPageBytes) {
        throw InputError(fmt::format(
            "a page of node {} must have a power of two of bytes, from {} on", id_, kMinPageBytes));
      }
      tracker_.track(bytes, page_bytes);
    }
    std::uint32_t take_dirty_pages(std::uint32_t word) override { return tracker_.take(word); }
    void write_as_job(Address address, std::span<const std::uint8_t> bytes) {
      require_in_memory(address, bytes.size());
      std::copy(bytes.begin(), bytes.end(), memory_.begin() + address);
      tracker_.on_write(address, bytes.size());
    }

    Cycle read_clock() const override { return all_.fabric_.now(); }
    void start_timer(Cycle delay) override {
      require_delay(delay, "the timer");
      stop_timer();
      timer_ = all_.agenda_.after(delay, [this] {
        timer_.reset();
        program_.on_timer(*this);
      });
    }
    void stop_timer() override {
      if (timer_) all_.agenda_.cancel(*timer_);
      timer_.reset();
    }

    void start() { program_.on_start(*this); }
    void take_command(Address address, std::span<const std::uint8_t> bytes) {
      require_in_memory(address, bytes.size());
      if (core_ != nullptr) return core_->command(address, bytes);
      std::ranges::copy(bytes, memory_.begin() + address);
      program_.on_command(*this, address, bytes.size());
    }

    std::span<const std::uint8_t> read(Address address, ByteCount bytes) override {
      all_.monitor_.on_read(id_, address, bytes);
      return memory_.subspan(address, bytes);
    }
    void on_sent(Address from, ByteCount bytes) override {
      program_.on_sent_from(*this, from, bytes);
    }
    void write(ByteCount offset, std::span<const std::uint8_t> bytes) override {
      if (offset + bytes.size() > buffer_bytes_) return all_.note_stray_bytes(id_, offset);
      all_.monitor_.on_write(id_, buffer_ + offset, static_cast<ByteCount>(bytes.size()));
      // GCC 12 makes a memmove of this, and a loop over bytes of ranges::copy.
      std::copy(bytes.begin(), bytes.end(), memory_.begin() + buffer_ + offset);
    }
    void on_received(const Arrival& arrival) override {
      if (!survives_loss_) watch(arrival);
      if (core_ == nullptr) on_packet_heard();
      program_.on_received_from(*this, arrival.source, arrival.offset, arrival.bytes);
    }
    void on_packet_heard() {
      if (!survives_loss_) inbox_.on_heard(read_clock());
    }

   private:
    // A channel takes a flit a cycle at most.
    void watch(const Arrival& arrival) {
      const Cycle since = read_clock() + 1 - format().payload_flits(arrival.bytes);
      const auto fault =
          inbox_.on_arrival(id_, {arrival.source, buffer_ + arrival.offset, arrival.bytes}, since);
      if (fault && all_.trusts_placements()) all_.fabric_.fail(*fault);
    }

    void require_delay(Cycle delay, const char* what) const {
      if (delay <= kMaxCycle) return;
      throw InputError(fmt::format("{} of node {} waits at most {} cycles", what, id_, kMaxCycle));
    }
    void require_in_memory(Address address, std::uint64_t bytes) const {
      if (address + bytes <= memory_.size()) return;
      throw InputError(fmt::format("node {} has {} bytes of memory, so none for {} at address {}",
                                   id_, memory_.size(), bytes, address));
    }

    Nodes& all_;
    NodeId id_;
    std::span<std::uint8_t> memory_;
    // Null on the ideal core.
    Cores::OnNode* core_;
    Program& program_;
    bool survives_loss_;
    InboxWatch inbox_;
    WriteTracker tracker_;
    Address buffer_ = 0;
    ByteCount buffer_bytes_ = 0;
    std::optional<Agenda::Key> timer_;
  };

  Nodes(Fabric& fabric, MachineMonitor* monitor, Account account)
      : fabric_(fabric),
        scheduler_(fabric, agenda_, group_, account),
        monitor_(monitor != nullptr ? *monitor : no_monitor_) {
    residents_.firmware_work.try_emplace(account);
    if (fabric.config().node.core == CoreKind::kRv32)
      cores_.emplace(fabric, account, static_cast<Cores::Owner&>(*this));
  }
  Nodes(const Nodes&) = delete;

  void add(const std::vector<NodeSetup>& setups) {
    const std::uint64_t bytes = total_memory(setups);
    if (memory_bytes_ + bytes > kMaxMachineBytes) {
      throw InputError(
          fmt::format("the nodes need {} GiB of memory in all, and the limit is {}",
                      divide_rounding_up(memory_bytes_ + bytes, std::uint64_t{1} << 30),
                      kMaxMachineBytes >> 30));
    }
    memory_bytes_ += bytes;
    const auto use = std::ranges::all_of(setups, &NodeSetup::is_sparse) ? ZeroedBlock::Use::kSparse
                                                                        : ZeroedBlock::Use::kDense;
    std::uint8_t* base = memory_.emplace_back(bytes, use).data();
    const std::size_t first = nodes_.size();
    if (cores_) cores_->reserve(setups.size());
    for (const NodeSetup& setup : setups) {
      if (setup.node >= fabric_.topology().endpoint_count() || find(setup.node) != nullptr) {
        throw InputError(
            fmt::format("node {} is set up twice, or does not exist as an endpoint", setup.node));
      }
      nodes_.emplace_back(*this, setup, base);
      base += setup.memory_bytes + kGapBytes;
    }
    agenda_.after(0, [this, first, end = nodes_.size()] {
      for (std::size_t at = first; at < end; ++at) nodes_[at].start();
    });
  }

  Node& operator[](NodeId id) {
    Node* const node = id < fabric_.topology().endpoint_count() ? find(id) : nullptr;
    if (node == nullptr) throw InputError(fmt::format("node {} has no program", id));
    return *node;
  }

  std::vector<std::string> errors;
  std::uint64_t signals = 0;
  Cycle last_signal = 0;
  std::uint64_t bytes_copied = 0;
  std::uint64_t sends = 0;

 private:
  Node* find(NodeId id) { return static_cast<Node*>(residents_.find(id, group_)); }

  void release_sends() override { scheduler_.release(); }
  void on_packet_heard(NodeId node) override { (*this)[node].on_packet_heard(); }

  // A link that dies can leave a packet with any placement.
  bool trusts_placements() const { return fabric_.options().link_deaths.empty(); }

  void note_stray_bytes(NodeId node, ByteCount offset) {
    if (!errors.empty() || !trusts_placements()) return;
    errors.push_back(
        fmt::format("node {} received bytes for offset {}, outside its buffer", node, offset));
  }

  void note_signal(NodeId node) {
    ++signals;
    last_signal = fabric_.now();
    monitor_.on_done(node);
  }

  Fabric& fabric_;
  Residents& residents_ = fabric_.residents();
  Group group_ = residents_.new_group();
  Agenda agenda_{fabric_};
  SendScheduler scheduler_;
  MachineMonitor no_monitor_;
  MachineMonitor& monitor_;
  std::deque<ZeroedBlock> memory_;
  std::uint64_t memory_bytes_ = 0;
  std::optional<Cores> cores_;
  std::deque<Node> nodes_;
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

void Machine::write_as_job(NodeId node, Address address, std::span<const std::uint8_t> bytes) {
  (*nodes_)[node].write_as_job(address, bytes);
}

std::uint64_t Machine::signals() const { return nodes_->signals; }
Cycle Machine::last_signal() const { return nodes_->last_signal; }
std::uint64_t Machine::bytes_copied() const { return nodes_->bytes_copied; }
std::uint64_t Machine::sends() const { return nodes_->sends; }
const std::vector<std::string>& Machine::errors() const { return nodes_->errors; }

}  // namespace flitcube
