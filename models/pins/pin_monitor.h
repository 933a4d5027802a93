#pragma once

#include <cstdint>
#include <vector>

#include "models/fabric/network.h"
#include "models/pins/buffer_monitor.h"
#include "models/pins/node_signals.h"

namespace flitcube {

// Takes a network's counters, census and waits from its routers' pins, and reports a buffer that
// overflows or a credit that was not due.
class PinMonitor {
 public:
  PinMonitor(const NetworkContext& context, const std::vector<NodeSignals>& signals);

  // Before and after the clock edge that ends `cycle`.
  void sample_inputs();
  void sample_outputs(Cycle cycle);

  const Counters& counters() const { return counters_; }
  std::uint64_t flits_sent(Channel channel) const;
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
  void on_credits(NodeId node, unsigned channel, const CreditWires& wires);
  void on_output(NodeId node, unsigned channel, const FlitWires& flit, Cycle cycle);
  void report(NodeId node, unsigned channel, const char* fault);

  NetworkContext context_;
  RouterConfig config_;
  RouteStage route_;
  unsigned links_;
  unsigned channels_;
  const std::vector<NodeSignals>& signals_;
  std::vector<Watch> watches_;
  std::vector<std::uint64_t> flits_sent_;
  Counters counters_;
  std::uint64_t spent_header_flits_ = 0;
};

}  // namespace flitcube
