#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/firmware/hal.h"

namespace flitcube {

inline constexpr std::uint64_t kMaxMachineBytes = std::uint64_t{16} << 30;

// Sees what DMAs and copies do to memory, and when a node signals.
class MachineMonitor {
 public:
  virtual ~MachineMonitor() = default;
  virtual void on_read(NodeId /*node*/, Address /*address*/, ByteCount /*bytes*/) {}
  virtual void on_write(NodeId /*node*/, Address /*address*/, ByteCount /*bytes*/) {}
  virtual void on_done(NodeId /*node*/) {}
};

struct NodeSetup {
  NodeId node = 0;
  // For the ideal core. It must outlive the machine.
  Program* program = nullptr;
  // Zero at the start; at most 4 GiB.
  std::uint64_t memory_bytes = 0;
  // Most of that will stay untouched. If all nodes say so, the host spends no huge pages on them.
  bool is_sparse = false;
  // For the core rv32, which runs FabricOptions::firmware in place of `program`.
  Role role = Role::kOwn;
  // Its protocol checks what arrives, so a packet that overwrites another is no error.
  bool survives_loss = false;
};

// Nodes with memory and firmware, on a fabric. Nodes that are left out only pass flits through.
// Machines may share a fabric, and its nodes: each program has its own memory, buffer and timer,
// and hears only from the programs of its own machine.
class Machine {
 public:
  // At any time, also during a run. Each program's on_start() is called in the fabric's current
  // cycle. All sends go on `account`. Throws InputError past kMaxMachineBytes.
  Machine(Fabric& fabric, const std::vector<NodeSetup>& nodes, MachineMonitor* monitor = nullptr,
          Account account = 0);
  // Cancels its timers, copies and delayed sends. The fabric must still exist, and may run on if
  // none of the machine's packets is in flight. Not from a call of its own programs or monitor.
  ~Machine();

  // More nodes, at any time. They start in the fabric's current cycle.
  void add(const std::vector<NodeSetup>& nodes);

  Hal& hal(NodeId node);
  std::span<std::uint8_t> memory(NodeId node);
  // Writes `bytes` to the node's memory at `address`, and calls its program's on_command(); on a
  // core, once that is free. The host's control network takes no time. Throws InputError if they do
  // not fit.
  void command(NodeId node, Address address, std::span<const std::uint8_t> bytes);

  // A write by the job that the node runs, which Hal::track_writes() sees.
  void write_as_job(NodeId node, Address address, std::span<const std::uint8_t> bytes);

  // How often nodes have signalled, and the cycle of the last time.
  std::uint64_t signals() const;
  Cycle last_signal() const;
  std::uint64_t bytes_copied() const;
  std::uint64_t sends() const;
  // Bytes that arrived at a program, outside its buffer.
  const std::vector<std::string>& errors() const;

 private:
  class Nodes;
  std::unique_ptr<Nodes> nodes_;
};

}  // namespace flitcube
