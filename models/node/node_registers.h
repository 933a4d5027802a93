#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "models/core/core.h"
#include "models/node/event_queue.h"
#include "sw/firmware/hal.h"

namespace flitcube {

// The registers of sw/firmware/registers.inc, over a node's HAL. The interrupt is up while an event
// waits.
class NodeRegisters final : public rv32::Bus {
 public:
  // `on_take` is called whenever the firmware asks for an event, with what it gets.
  NodeRegisters(Hal& hal, Role role, std::function<void(const NodeEvent&)> on_take)
      : hal_(hal), role_(role), on_take_(std::move(on_take)) {}

  EventQueue& events() { return events_; }

  bool is_timed(unsigned number) const override;
  std::uint32_t read_register(unsigned number, Cycle cycle) override;
  void write_register(unsigned number, std::uint32_t value) override;
  bool has_interrupt() const override { return events_.has_event(hal_.read_clock()); }

 private:
  std::uint32_t take_event();
  void send(std::uint32_t value);
  void copy();
  void set_timer(bool starts);

  Hal& hal_;
  Role role_;
  std::function<void(const NodeEvent&)> on_take_;
  EventQueue events_;
  NodeEvent taken_;
  std::uint32_t clock_high_ = 0;
  Address from_ = 0;
  Address to_ = 0;
  ByteCount bytes_ = 0;
  Cycle delay_ = 0;
  std::uint32_t dirty_word_ = 0;
  std::vector<std::uint8_t> header_;
  // The last hop first.
  std::vector<Hop> route_;
};

}  // namespace flitcube
