#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "models/fabric/event_counter.h"
#include "models/fabric/network.h"
#include "models/monitor/buffer_monitor.h"
#include "models/monitor/protocol_checker.h"

namespace flitcube {

// Follows every buffer from the routers' pins alone, so it serves the RTL as it does the model. It
// takes a network's counters, census and waits from there, and gives each router a protocol
// checker.
class PinMonitor {
 public:
  explicit PinMonitor(const NetworkContext& context);

  // One channel of a router, before and after the clock edge that ends `cycle`. All of a router's
  // inputs come first, then its outputs, and then end_edge(). Silent wires may be left out.
  void on_inputs(NodeId node, unsigned channel, const FlitWires& flit, const CreditWires& back,
                 Cycle cycle) {
    if (pins_ != nullptr) pins_->add(pins_->inputs, {cycle, node, channel, flit, back});
    if ((back.credit | back.ack) != 0) checkers_[node].on_credits_in(channel, back, cycle);
    if (flit.valid) on_flit_in(node, channel, flit, cycle);
  }
  void on_outputs(NodeId node, unsigned channel, const FlitWires& flit, const CreditWires& back,
                  Cycle cycle) {
    if (pins_ != nullptr) pins_->add(pins_->outputs, {cycle + 1, node, channel, flit, back});
    if (is_live(back)) on_credits_out(node, channel, back, cycle);
    if (flit.valid) on_flit_out(node, channel, flit, cycle);
  }
  void end_edge(NodeId node, Cycle cycle);
  // Once all routers have had their edge.
  void end_cycle(Cycle cycle);
  // If not, it need hear nothing of this router until one of its pins is live.
  bool expects_more(NodeId node) const { return checkers_[node].expects_more(); }

  // What has been on the routers' wires.
  struct Signs {
    bool credit_or_ack = false;
    bool flit = false;
    // A narrow link has brought a flit, and may have more in its FIFO.
    bool narrow_arrival = false;
  };
  // Since the last call.
  Signs take_signs() { return std::exchange(signs_, {}); }
  bool are_routers_at_rest() const;

  const std::vector<Counters>& shares() const { return shares_; }
  Activity activity() const;
  std::uint64_t flits_sent(Channel channel) const {
    return activity_[std::size_t{channel.node} * channels_ + channel.port].flits_sent;
  }
  Census census() const;
  std::vector<Wait> waits() const;

 private:
  static constexpr std::size_t kUnknownOutput = ~std::size_t{0};

  struct Arrival {
    Cycle cycle = 0;
    std::optional<std::uint64_t> head;
  };

  std::size_t index(NodeId node, unsigned channel, unsigned vc) const {
    return (std::size_t{node} * channels_ + channel) * config_.all_vcs() + vc;
  }
  bool is_hop(NodeId node, unsigned channel) const {
    return is_hop_[std::size_t{node} * channels_ + channel];
  }
  ChannelActivity& activity_of(NodeId node, unsigned channel) {
    return activity_[std::size_t{node} * channels_ + channel];
  }
  Account account_of(const FlitWires& flit) const {
    const PacketRecord* const packet =
        context_.options.accounts > 1 ? context_.scoreboard.find(flit.tag) : nullptr;
    return packet != nullptr ? packet->account : 0;
  }
  // Each virtual channel between two routers, with the buffer at its end.
  template <typename Visit>
  void for_each_hop(Visit visit) const;
  void on_flit_in(NodeId node, unsigned channel, const FlitWires& flit, Cycle cycle);
  void on_credits_out(NodeId node, unsigned channel, const CreditWires& wires, Cycle cycle);
  void count_waits(NodeId node, unsigned channel, const CreditWires& wires);
  std::optional<Hop> wanted(NodeId node, unsigned channel, unsigned vc) const;
  void count_crossing(NodeId node, const BufferMonitor::Entry& flit);
  void note_crossing(NodeId node, std::size_t buffer, const BufferMonitor::Entry& flit,
                     Cycle cycle);
  void on_flit_out(NodeId node, unsigned channel, const FlitWires& flit, Cycle cycle);

  NetworkContext context_;
  PinTrace* pins_ = context_.tracer != nullptr ? context_.tracer->trace().pins.get() : nullptr;
  RouterConfig config_;
  HeaderDecoder decoder_;
  NodeId nodes_;
  unsigned links_;
  unsigned channels_;
  std::vector<BufferMonitor> buffers_;
  std::vector<ProtocolChecker> checkers_;
  Activity activity_;
  // For each input, like `activity_`.
  std::vector<std::uint8_t> is_narrow_;
  // For each output: it has a link to another router.
  std::vector<std::uint8_t> is_hop_;
  // By account.
  std::vector<Counters> shares_{context_.options.accounts};
  std::uint64_t spent_header_flits_ = 0;
  std::uint64_t copied_flits_ = 0;
  Signs signs_;
  // If energy is asked for. Each buffer then has the arrivals of its flits.
  std::optional<EventCounter> events_;
  std::vector<Fifo<Arrival>> arrivals_;
  // Those not yet counted, and by buffer the outputs of the adaptive ones.
  Fifo<Crossing> crossings_;
  std::vector<Fifo<std::size_t>> adaptive_outputs_;
};

}  // namespace flitcube
