#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sw/base/types.h"
#include "sw/firmware/bounded_list.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// Into a node's own memory.
using Address = std::uint32_t;

struct Extent {
  Address start = 0;
  ByteCount bytes = 0;
};

// Of the bits that Hal::take_dirty_pages() gives.
inline constexpr std::uint32_t kPagesAWord = 32;
inline constexpr ByteCount kMinPageBytes = 16;

// The longest route that a node has room to write a header for.
inline constexpr std::size_t kMaxFirmwareHops = 255;

using FirmwareRoute = BoundedList<Hop, kMaxFirmwareHops>;

// Tells firmware on a core which of its programs to run. The commands ask for those after kOwn.
enum class Role : std::uint32_t { kOwn, kMove, kFramedMove, kCollective };

struct Send {
  // From PacketFormat::write_header(). Its first hop picks the DMA, which copies it.
  std::span<const std::uint8_t> header;
  Address from = 0;
  ByteCount bytes = 0;
  // From the start of the buffer that the target receives into.
  ByteCount offset = 0;
  // Cycles to wait first.
  Cycle delay = 0;
  // If it is split into packets, they may take any virtual channel of their class. Otherwise they
  // keep to the first, and so to their order, wherever the class has that channel.
  bool may_overtake = false;
};

// All that firmware knows of its node. Every call returns at once.
class Hal {
 public:
  virtual NodeId node() const = 0;
  // The endpoints, which are the nodes from 0 on.
  virtual NodeId node_count() const = 0;
  // The network's own, so no set of them can deadlock.
  virtual FirmwareRoute route_to(NodeId target) const = 0;
  virtual const PacketFormat& format() const = 0;
  virtual std::span<std::uint8_t> memory() = 0;

  virtual void send(const Send& send) = 0;
  // Arriving bytes go to `base` plus their offset. A byte outside the buffer fails the run.
  virtual void receive_into(Address base, ByteCount bytes) = 0;
  virtual void copy(Address to, Address from, ByteCount bytes) = 0;
  // Tells the host that the node has done what it was asked to.
  virtual void signal_done() = 0;

  // From now on the node notes which pages of its first `bytes` the job writes. All start dirty.
  // `page_bytes` is a power of two, of at least kMinPageBytes.
  virtual void track_writes(ByteCount bytes, ByteCount page_bytes) = 0;
  // A bit for each page from kPagesAWord * `word` on. Those pages are then clean.
  virtual std::uint32_t take_dirty_pages(std::uint32_t word) = 0;

  // The clock counts cycles, and is the same on all nodes.
  virtual Cycle read_clock() const = 0;
  // Has Program::on_timer() called once, `delay` cycles from now. There is one timer, so this
  // replaces any earlier setting.
  virtual void start_timer(Cycle delay) = 0;
  virtual void stop_timer() = 0;

 protected:
  ~Hal() = default;
};

// Firmware: a state machine that the node's hardware calls. On the ideal core, calls take no
// simulated time.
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
