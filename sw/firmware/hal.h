#pragma once

#include <cstdint>
#include <span>

#include "sw/base/types.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// Into a node's own memory.
using Address = std::uint32_t;

struct Send {
  // From PacketFormat::write_header(). Its first hop picks the DMA, which copies it.
  std::span<const std::uint8_t> header;
  Address from = 0;
  ByteCount bytes = 0;
  // From the start of the buffer that the target receives into.
  ByteCount offset = 0;
  // Cycles to wait first.
  Cycle delay = 0;
};

// All that firmware knows of its node. Every call returns at once.
class Hal {
 public:
  virtual NodeId node() const = 0;
  virtual const PacketFormat& format() const = 0;
  virtual std::span<std::uint8_t> memory() = 0;

  virtual void send(const Send& send) = 0;
  // Arriving bytes go to `base` plus their offset. A byte outside the buffer fails the run.
  virtual void receive_into(Address base, ByteCount bytes) = 0;
  virtual void copy(Address to, Address from, ByteCount bytes) = 0;
  // Tells the host that the node has done what it was asked to.
  virtual void signal_done() = 0;

  // The clock counts cycles, and is the same on all nodes.
  virtual Cycle read_clock() const = 0;
  // Has Program::on_timer() called once, `delay` cycles from now. There is one timer, so this
  // replaces any earlier setting.
  virtual void start_timer(Cycle delay) = 0;
  virtual void stop_timer() = 0;

 protected:
  ~Hal() = default;
};

// Firmware: a state machine that the node's hardware calls. Calls take no simulated time.
class Program {
 public:
  virtual void on_start(Hal& /*hal*/) {}
  // The last byte of a Send of `bytes` has left memory.
  virtual void on_sent(Hal& /*hal*/, ByteCount /*bytes*/) {}
  // A packet has put `bytes` in memory, from `offset` of the buffer on.
  virtual void on_received(Hal& /*hal*/, ByteCount /*offset*/, ByteCount /*bytes*/) {}
  virtual void on_copied(Hal& /*hal*/) {}
  virtual void on_timer(Hal& /*hal*/) {}
  // The host has put a command of `bytes` in memory, at `address`.
  virtual void on_command(Hal& /*hal*/, Address /*address*/, ByteCount /*bytes*/) {}
  // In place of on_sent(), for a program that must know which Send it was.
  virtual void on_sent_from(Hal& hal, Address /*from*/, ByteCount bytes) { on_sent(hal, bytes); }
  // In place of on_received(), for a program that must know which node sent the packet.
  virtual void on_received_from(Hal& hal, NodeId /*source*/, ByteCount offset, ByteCount bytes) {
    on_received(hal, offset, bytes);
  }

 protected:
  ~Program() = default;
};

}  // namespace flitcube
