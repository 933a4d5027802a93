#pragma once

#include <cstdint>
#include <span>

#include "models/router/header_decoder.h"
#include "models/router/input_buffer.h"
#include "models/router/output_state.h"

namespace flitcube {

// Decides what the front flit of one buffer asks for, and remembers what its packet holds.
class RouteStage {
 public:
  enum class State : std::uint8_t {
    // The buffer is empty, or stores a packet that is not yet whole.
    kIdle,
    kRequesting,
    // Other packets hold every virtual channel that the head may take.
    kBlocked,
    // There are too few credits.
    kStarved,
  };

  // The buffer is virtual channel `vc` of channel `input`.
  RouteStage(const RouterConfig& config, unsigned links, unsigned input, unsigned vc);

  // From the present state alone.
  void compute(const InputBuffer& buffer, std::span<const OutputState> outputs);

  State state() const { return state_; }
  // While requesting: the output, and the buffer's front flit as it would leave. A spent header
  // is not `valid`.
  unsigned output() const { return output_; }
  FlitWires leaving(const FlitWires& front) const;

  // At the clock edge. Sets this virtual channel's bits of the input's wires.
  void commit(bool granted, std::span<const CreditWires> from_outputs, CreditWires& to_input);

 private:
  State route_head(const InputBuffer& buffer, std::span<const OutputState> outputs);

  HeaderDecoder decoder_;
  RouterConfig config_;
  unsigned input_;
  unsigned vc_;

  // Between a head and its tail.
  bool holding_ = false;
  unsigned output_ = 0;
  unsigned output_vc_ = 0;

  // Of this cycle.
  State state_ = State::kIdle;
  bool front_is_tail_ = false;
};

}  // namespace flitcube
