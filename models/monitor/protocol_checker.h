#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/fabric/tag.h"
#include "models/monitor/violation.h"
#include "models/router/fifo.h"
#include "models/router/header_decoder.h"
#include "models/router/live_wires.h"

namespace flitcube {

// Holds one router to the protocol, from its pins alone. It knows what must come out for what went
// in, and assumes nothing about when, but that a port with work does some within `timeout` cycles.
// So a deeper pipeline, a bypass or another arbiter passes. It follows packets by their tags, which
// the router must carry along, and judges neither speed nor fairness.
class ProtocolChecker {
 public:
  // Where a flit that leaves comes from. Buffers go by channel, and then by virtual channel.
  struct Origin {
    static constexpr unsigned kNowhere = ~0U;

    unsigned buffer = kNowhere;
    bool is_copy = false;
    bool is_adaptive = false;
  };

  ProtocolChecker(const RouterConfig& config, unsigned links, Cycle timeout);

  // Each takes the cycle in which the wires show these values. For a clock edge, give the live
  // inputs from before it, then the live outputs from after it, then call end_edge().
  void on_flit_in(unsigned channel, const FlitWires& flit, Cycle cycle);
  void on_credits_in(unsigned channel, const CreditWires& back, Cycle cycle);
  Origin on_flit_out(unsigned channel, const FlitWires& flit, Cycle cycle);
  void on_credits_out(unsigned channel, const CreditWires& back, Cycle cycle);
  void end_edge(Cycle cycle);

  // The first one.
  const std::optional<Violation>& violation() const { return violation_; }
  // It owes nothing, and says of each flit that it holds that it waits, as the pins confirm.
  bool is_at_rest() const;
  // The router holds a flit or owes an answer. Otherwise edges with silent pins may be left out.
  bool expects_more() const { return !busy_inputs_.empty(); }
  // The output that a buffer's packet holds or waits for; of an adaptive head, its last resort.
  std::optional<Hop> wanted(unsigned channel, unsigned vc) const {
    const Branch& onward = buffers_[channel * config_.all_vcs() + vc].onward;
    return onward.flits.empty() ? onward.arriving : onward.flits.front().output;
  }
  // Flits sent, less credits received.
  std::int64_t credits_out(unsigned channel, unsigned vc) const {
    return receivers_[channel * config_.all_vcs() + vc].credits_out;
  }

 private:
  // A flit as it must leave. Wide data is folded into one word.
  struct Content {
    std::uint64_t data = 0;
    Tag tag = 0;
    std::uint16_t length = 0;
    bool tail = false;

    friend bool operator==(const Content&, const Content&) = default;
  };

  struct HeldFlit {
    Content content;
    // Counts the packets of its input.
    std::uint32_t packet = 0;
    Hop output;
    bool is_head = false;
    // A spent header flit is never sent. It stands in for the next flit until that arrives.
    bool is_spent = false;
    bool follows_spent = false;
    // Such a head is held as it came, and `output` is only its last resort until it leaves.
    bool is_adaptive = false;
  };

  // What must come out of a buffer by the packets' routes, or else as their copies.
  struct Branch {
    // Those that have not been seen to leave, oldest first.
    Fifo<HeldFlit> flits;
    // Between a head and its tail: where the packet goes.
    std::optional<Hop> arriving;
  };

  // One virtual channel of an input.
  struct Buffer {
    Branch onward;
    Branch copies;
    std::uint32_t packets = 0;
    std::int64_t uncredited = 0;
    // Flits seen to leave, less credits returned. A credit may come before its flit, or after.
    std::int64_t credits_owed = 0;
    std::int64_t acks_owed = 0;
    Cycle owing_since = kNever;
    Cycle last_answer = 0;
    Cycle front_since = 0;
    Cycle said_it_waits = kNever;
  };

  // One virtual channel of an output.
  struct Receiver {
    std::int64_t credits_out = 0;
    // Between a head and its tail: the buffer that the packet comes from, and its number there.
    Origin from;
    std::uint32_t packet = 0;
    Content last;

    bool is_free() const { return from.buffer == Origin::kNowhere; }
  };

  struct Output {
    std::uint64_t flits_waiting = 0;
    // The last cycle with a flit or a credit.
    Cycle changed = 0;
  };

  // How many credits a head is taken to need.
  enum class Room : std::uint8_t { kEnough, kWholeBuffer };

  Content content_of(const FlitWires& flit) const;
  Branch& branch_of(Origin from) {
    return from.is_copy ? buffers_[from.buffer].copies : buffers_[from.buffer].onward;
  }
  HeldFlit head_of(unsigned channel, const FlitWires& flit) const;
  void hold(Buffer& buffer, Branch& branch, HeldFlit held, Cycle cycle);
  void hold_copy(unsigned channel, const FlitWires& flit, bool is_head, Cycle cycle);
  [[gnu::noinline]] void on_head_out(unsigned channel, const FlitWires& flit, Cycle cycle);
  void begin_packet(unsigned channel, const FlitWires& flit, Origin from, HeldFlit* head,
                    Cycle cycle);
  VcMask settle_way(unsigned channel, const FlitWires& flit, Origin from, HeldFlit* head,
                    Cycle cycle);
  void on_body_out(unsigned channel, const FlitWires& flit, Cycle cycle);
  [[gnu::cold, gnu::noinline]] std::string explain_stray_head(unsigned channel,
                                                              const Content& sent) const;
  void compare(unsigned channel, const FlitWires& flit, HeldFlit* due, Cycle cycle);
  Cycle last_use_of_shared_input(unsigned buffer) const;
  bool awaits_tail(const Buffer& buffer) const;
  bool fronts_could_go(unsigned buffer, Room room) const;
  bool front_could_go(unsigned buffer, bool of_copies, Room room) const;
  void check_answers(unsigned buffer, Cycle cycle);
  [[gnu::noinline]] void check_progress(unsigned channel, Cycle cycle);
  [[gnu::cold, gnu::noinline]] void report(Side side, unsigned channel, Cycle cycle,
                                           std::string text);

  RouterConfig config_;
  HeaderDecoder decoder_;
  unsigned links_;
  Cycle timeout_;
  Cycle last_edge_ = 0;
  // All channels whose buffers hold or owe anything, and all outputs for which a flit waits.
  ChannelSet busy_inputs_;
  ChannelSet awaited_outputs_;
  // By channel, then by virtual channel.
  std::vector<Buffer> buffers_;
  std::vector<Receiver> receivers_;
  std::vector<Output> outputs_;
  std::optional<Violation> violation_;
};

}  // namespace flitcube
