#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "models/router/copier.h"
#include "models/router/header_decoder.h"
#include "models/router/input_buffer.h"
#include "models/router/way_picker.h"

namespace flitcube {

// What all route stages of a router go by.
struct RouteRules {
  RouterConfig config;
  HeaderDecoder decoder;
  bool heads_reserve_vcs = config.heads_reserve_vcs();
  // With a crossbar input of its own, a body flit asks for both its outputs at once.
  bool copies_aside = config.multicast && !config.shares_crossbar_inputs();
};

// Decides what the front flit of one buffer asks for, and remembers what its packet holds.
class RouteStage {
 public:
  enum class State : std::uint8_t {
    // The buffer is empty, or stores a packet that is not yet whole.
    kIdle,
    // A head stands out its `head_cycles`.
    kRouting,
    // A head asks for a virtual channel, and not yet for the crossbar.
    kClaiming,
    kRequesting,
    // Other packets hold every virtual channel that the head may take, or have won or reserved
    // them.
    kBlocked,
    // There are too few credits.
    kStarved,
  };

  // The buffer is virtual channel `vc` of channel `input`. `rules` must outlive it.
  RouteStage(const RouteRules& rules, unsigned input, unsigned vc)
      : rules_(rules), input_(input), vc_(vc) {}

  // From the present state alone.
  void compute(const InputBuffer& buffer, std::span<const OutputState> outputs,
               const Reservations& reserved);

  // With its buffer empty, an edge would change nothing.
  bool is_idle() const { return !holding_; }

  State state() const { return state_; }
  // Of the request for the ejection channel that a multicast's body flit makes beside that one.
  State aside() const { return aside_; }
  // The rest is for a flit that asks for something.
  unsigned output() const { return is_for_copy_ ? ejection() : output_; }
  unsigned ejection() const { return rules_.decoder.ejection(input_); }
  // The virtual channels of that output for which a head asks an allocator, and its answer.
  VcMask wanted_vcs() const { return wanted_vcs_; }
  void on_vc_allocation(std::optional<unsigned> vc, const OutputState& output);
  // Those that it has reserved there.
  VcMask reserved_vcs() const { return reserved_vcs_; }
  // Makes a copy of the buffer's front flit into what leaves by `output`. A spent header is not
  // `valid`.
  void send_on(unsigned output, FlitWires& flit) const;

  // At the clock edge. Sets this virtual channel's bits of the input's wires, and returns whether
  // the front flit leaves its buffer.
  bool commit(bool granted, bool granted_aside, std::span<const CreditWires> from_outputs,
              CreditWires& to_input);

 private:
  State route_head(const InputBuffer& buffer, std::span<const OutputState> outputs,
                   const Reservations& reserved);
  WayPick way_of(const FlitWires& head, std::span<const OutputState> outputs,
                 const Reservations& reserved);
  void plan_copy(const FlitWires& front, std::span<const OutputState> outputs);
  bool commit_copy(bool granted, bool granted_aside, CreditWires& to_input);

  const RouteRules& rules_;
  unsigned input_;
  unsigned vc_;

  // Cycles that the head has stood at the front.
  unsigned stood_ = 0;
  // The head has its virtual channel, and has yet to leave.
  bool claimed_ = false;
  // Between a head and its tail.
  bool holding_ = false;
  unsigned output_ = 0;
  unsigned output_vc_ = 0;
  // Where heads reserve: the channel that the head asked for in vain in the cycle before, if any.
  VcMask lost_vc_ = 0;
  VcMask reserved_vcs_ = 0;
  Copier copier_;

  // Of this cycle.
  State state_ = State::kIdle;
  State aside_ = State::kIdle;
  VcMask wanted_vcs_ = 0;
  bool front_is_tail_ = false;
  bool is_adaptive_ = false;
  bool is_for_copy_ = false;
  bool copy_is_dropped_ = false;
};

}  // namespace flitcube
