#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "models/fabric/network.h"
#include "models/monitor/buffer_monitor.h"

namespace flitcube {

// Takes a network's counters, census and waits from its routers' pins, and reports a buffer that
// overflows or a credit that was not due.
class PinMonitor {
 public:
  explicit PinMonitor(const NetworkContext& context);

  // One channel of a router, before and after the clock edge that ends `cycle`.
  void on_inputs(NodeId node, unsigned channel, const FlitWires& flit, const CreditWires& back) {
    if (back.credit != 0) on_credits_in(node, channel, back.credit);
    if (flit.valid) on_flit_in(node, channel, flit);
  }
  void on_outputs(NodeId node, unsigned channel, const FlitWires& flit, const CreditWires& back,
                  Cycle cycle) {
    if (back != CreditWires{}) on_credits_out(node, channel, back);
    if (flit.valid) on_flit_out(node, channel, flit, cycle);
  }

  // Whether a flit or an acknowledgement has passed a router since the last call.
  bool take_activity() { return std::exchange(saw_activity_, false); }

  const Counters& counters() const { return counters_; }
  const Activity& activity() const { return activity_; }
  std::uint64_t flits_sent(Channel channel) const {
    return activity_[std::size_t{channel.node} * channels_ + channel.port].flits_sent;
  }
  Census census() const;
  std::vector<Wait> waits() const;

 private:
  struct Watch {
    BufferMonitor buffer;
    // For the output of the same number: flits sent, less credits received.
    std::int64_t credits_out = 0;
  };

  std::size_t index(NodeId node, unsigned channel, unsigned vc) const {
    return (std::size_t{node} * channels_ + channel) * config_.vcs + vc;
  }
  ChannelActivity& activity_of(NodeId node, unsigned channel) {
    return activity_[std::size_t{node} * channels_ + channel];
  }
  void on_credits_in(NodeId node, unsigned channel, VcMask credits);
  void on_flit_in(NodeId node, unsigned channel, const FlitWires& flit);
  void on_credits_out(NodeId node, unsigned channel, const CreditWires& wires);
  void on_flit_out(NodeId node, unsigned channel, const FlitWires& flit, Cycle cycle);
  void report(NodeId node, unsigned channel, const char* fault);

  NetworkContext context_;
  RouterConfig config_;
  HeaderDecoder decoder_;
  NodeId nodes_;
  unsigned links_;
  unsigned channels_;
  std::vector<Watch> watches_;
  Activity activity_;
  Counters counters_;
  std::uint64_t spent_header_flits_ = 0;
  bool saw_activity_ = false;
};

}  // namespace flitcube
