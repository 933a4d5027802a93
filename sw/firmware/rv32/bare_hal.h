#pragma once

#include <cstring>

#include "sw/firmware/hal.h"
#include "sw/firmware/registers.h"

namespace flitcube {

// The HAL on the node's own core, over its registers.
class BareHal final : public Hal {
 public:
  NodeId node() const override { return FLITCUBE(NODE); }
  NodeId node_count() const override { return FLITCUBE(NODES); }
  const PacketFormat& format() const override { return format_; }
  std::span<std::uint8_t> memory() override {
    return {reinterpret_cast<std::uint8_t*>(FLITCUBE_MEMORY_START), memory_bytes_};
  }

  FirmwareRoute route_to(NodeId target) const override {
    FLITCUBE(ROUTE_TO) = target;
    FirmwareRoute route;
    for (std::uint32_t hop; (hop = FLITCUBE(ROUTE_HOP)) != FLITCUBE_END_OF_ROUTE;) {
      route.push_back({static_cast<Port>(hop), static_cast<VcClass>(hop >> 8)});
    }
    return route;
  }

  void send(const Send& send) override {
    const std::size_t bytes = send.header.size();
    std::size_t at = 0;
    for (std::uint32_t word; at + sizeof word <= bytes; at += sizeof word) {
      std::memcpy(&word, &send.header[at], sizeof word);
      FLITCUBE(HEADER) = word;
    }
    if (at != bytes) {
      std::uint32_t rest = 0;
      for (std::size_t last = bytes; last != at;) rest = rest << 8 | send.header[--last];
      FLITCUBE(HEADER) = rest;
    }
    set_range(send.offset, send.bytes);
    set_delay(send.delay);
    FLITCUBE(FROM) = send.from;
    order_memory();
    FLITCUBE(SEND) = bytes | (send.may_overtake ? FLITCUBE_MAY_OVERTAKE : 0);
  }
  void receive_into(Address base, ByteCount bytes) override {
    set_range(base, bytes);
    order_memory();
    FLITCUBE(RECEIVE) = 1;
  }
  void copy(Address to, Address from, ByteCount bytes) override {
    set_range(to, bytes);
    FLITCUBE(FROM) = from;
    order_memory();
    FLITCUBE(COPY) = 1;
  }
  void signal_done() override {
    order_memory();
    FLITCUBE(DONE) = 1;
  }

  void track_writes(ByteCount bytes, ByteCount page_bytes) override {
    FLITCUBE(BYTES) = bytes;
    FLITCUBE(TRACK) = page_bytes;
  }
  std::uint32_t take_dirty_pages(std::uint32_t word) override {
    FLITCUBE(DIRTY_WORD) = word;
    return FLITCUBE(DIRTY);
  }

  Cycle read_clock() const override {
    const std::uint32_t low = FLITCUBE(CLOCK_LOW);
    return Cycle{FLITCUBE(CLOCK_HIGH)} << 32 | low;
  }
  void start_timer(Cycle delay) override {
    set_delay(delay);
    FLITCUBE(TIMER) = 1;
  }
  void stop_timer() override { FLITCUBE(TIMER) = 0; }

  // The DMAs share the memory, so the compiler must keep no byte of it in a register.
  static void order_memory() { asm volatile("" ::: "memory"); }

 private:
  static void set_range(Address to, ByteCount bytes) {
    FLITCUBE(TO) = to;
    FLITCUBE(BYTES) = bytes;
  }
  static void set_delay(Cycle delay) {
    FLITCUBE(DELAY_LOW) = static_cast<std::uint32_t>(delay);
    if (delay >> 32 != 0) FLITCUBE(DELAY_HIGH) = delay >> 32;
  }

  PacketFormat format_ = PacketFormat::from_code(FLITCUBE(FORMAT));
  std::size_t memory_bytes_ = FLITCUBE(MEMORY_BYTES);
};

// Runs `program` for ever. The node's interrupt only ends the sleep, and enters no handler, so no
// register has to be saved.
template <typename AnyProgram>
[[noreturn]] void serve(AnyProgram& own) {
  constexpr std::uint32_t kExternalInterrupt = 1 << 11;
  asm volatile("csrs mie, %0" ::"r"(kExternalInterrupt));
  BareHal hal;
  Program& program = own;
  program.on_start(hal);
  while (true) {
    asm volatile("wfi");
    const std::uint32_t event = FLITCUBE(EVENT);
    const std::uint32_t at = FLITCUBE(EVENT_AT);
    const ByteCount bytes = FLITCUBE(EVENT_BYTES);
    BareHal::order_memory();
    if (event == FLITCUBE_ON_RECEIVED) {
      program.on_received_from(hal, FLITCUBE(EVENT_SOURCE), at, bytes);
    } else if (event == FLITCUBE_ON_SENT) {
      program.on_sent_from(hal, at, bytes);
    } else if (event == FLITCUBE_ON_COMMAND) {
      program.on_command(hal, at, bytes);
    } else if (event == FLITCUBE_ON_COPIED) {
      program.on_copied(hal);
    } else if (event == FLITCUBE_ON_TIMER) {
      program.on_timer(hal);
    }
  }
}

}  // namespace flitcube
