#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "models/fabric/fabric.h"
#include "models/fabric/residents.h"
#include "models/node/node_registers.h"
#include "sw/base/zeroed_block.h"

namespace flitcube {

// The RISC-V cores of one machine, on its fabric's clock. One that sleeps costs no time to
// simulate. A core never waits for memory while the DMAs use it, and machines that share a node
// each have a core there.
//
// Cores need different times for a command, yet a plan counts on all nodes starting together, with
// their receive buffers set. So each core that has a command holds its sends back until all have
// dealt with theirs, which each shows by sleeping or by asking for the next event. A reset counts
// as a command.
class Cores {
 public:
  // What the cores need of their machine.
  class Owner {
   public:
    virtual void release_sends() = 0;
    virtual void on_packet_heard(NodeId node) = 0;

   protected:
    ~Owner() = default;
  };

  // To its node, it is the program.
  class OnNode final : public Program, private Workload {
   public:
    OnNode(Cores& all, Hal& hal, Role role, std::uint8_t* ram);
    OnNode(const OnNode&) = delete;
    ~OnNode() override;

    void command(Address address, std::span<const std::uint8_t> bytes);
    bool holds_sends() const { return round_ == all_.round_; }

   private:
    void on_sent_from(Hal& hal, Address from, ByteCount bytes) override;
    void on_received_from(Hal& hal, NodeId source, ByteCount offset, ByteCount bytes) override;
    void on_copied(Hal& /*hal*/) override { post({FLITCUBE_ON_COPIED}); }
    void on_timer(Hal& /*hal*/) override { post({FLITCUBE_ON_TIMER}); }
    void on_wake(Cycle now) override;

    void post(NodeEvent event);
    void wake_at(Cycle cycle);
    void fall_asleep(Cycle now);
    void on_take(const NodeEvent& event);
    void begin_command();
    void end_commands(unsigned count);
    void fail(const char* what, const std::string& cause);

    Cores& all_;
    NodeId node_;
    NodeRegisters registers_;
    rv32::Core core_;
    FirmwareWork& work_;
    std::optional<AlarmId> alarm_;
    Cycle alarm_cycle_ = 0;
    // What it may run for one event, and its count of instructions when that is used up.
    std::uint64_t allowance_;
    std::uint64_t limit_;
    std::uint64_t round_ = 0;
    unsigned open_commands_ = 0;
    bool is_in_command_ = true;
  };

  // Throws InputError if the firmware cannot be had.
  Cores(Fabric& fabric, Account account, Owner& owner);

  // Room for the RAM of so many cores more.
  void reserve(std::size_t cores);
  // It starts in the fabric's current cycle.
  OnNode& add(Hal& hal, Role role);

 private:
  Fabric& fabric_;
  Account account_;
  Owner& owner_;
  std::shared_ptr<const Firmware> firmware_;
  std::deque<ZeroedBlock> rams_;
  std::uint8_t* next_ram_ = nullptr;
  std::deque<OnNode> cores_;
  // Counts the releases.
  std::uint64_t round_ = 0;
  std::uint64_t open_commands_ = 0;
  // Since any core last took an event, other than its timer's.
  std::uint64_t fruitless_wakes_ = 0;
};

}  // namespace flitcube
