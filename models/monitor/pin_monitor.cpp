#include "models/monitor/pin_monitor.h"

#include <fmt/core.h>

#include <bit>
#include <cstdlib>

namespace flitcube {

PinMonitor::PinMonitor(const NetworkContext& context)
    : context_(context),
      config_(context.config.router),
      decoder_(config_, context.topology.port_count()),
      nodes_(context.topology.node_count()),
      links_(context.topology.port_count()),
      channels_(links_ + config_.local_channels(links_)),
      watches_(index(nodes_, 0, 0)),
      activity_(std::size_t{nodes_} * channels_) {}

void PinMonitor::on_credits_in(NodeId node, unsigned channel, VcMask credits) {
  for (unsigned left = credits; left != 0; left &= left - 1) {
    --watches_[index(node, channel, std::countr_zero(left))].credits_out;
  }
}

void PinMonitor::on_flit_in(NodeId node, unsigned channel, const FlitWires& flit) {
  if (flit.vc >= config_.vcs) return;
  BufferMonitor& buffer = watches_[index(node, channel, flit.vc)].buffer;
  if (buffer.flits() == config_.buffer_flits) report(node, channel, "overflows its buffer");
  buffer.on_flit(decoder_, channel, flit);
  ++activity_of(node, channel).buffer_writes;
}

// A credit shows in which cycle a flit left, however many stages it then has before it.
void PinMonitor::on_credits_out(NodeId node, unsigned channel, const CreditWires& wires) {
  ChannelActivity& input = activity_of(node, channel);
  input.blocked_cycles += std::popcount(wires.blocked);
  input.starved_cycles += std::popcount(wires.starved);
  counters_.blocked_cycles += std::popcount(wires.blocked);
  counters_.credit_wait_cycles += std::popcount(wires.starved);
  if ((wires.credit | wires.ack) != 0) saw_activity_ = true;
  for (unsigned left = wires.credit; left != 0; left &= left - 1) {
    BufferMonitor& buffer = watches_[index(node, channel, std::countr_zero(left))].buffer;
    if (buffer.flits() == 0) return report(node, channel, "returns a credit from an empty buffer");
    const BufferMonitor::Entry flit = buffer.on_credit();
    ChannelActivity& output = activity_of(node, flit.output.port);
    ++input.buffer_reads;
    ++output.grants;
    ++(flit.spent ? spent_header_flits_ : output.flits_sent);
    if (!flit.spent && flit.output.port < links_) ++counters_.flit_hops;
  }
}

void PinMonitor::on_flit_out(NodeId node, unsigned channel, const FlitWires& flit, Cycle cycle) {
  if (flit.vc >= config_.vcs) return report(node, channel, "names a virtual channel that it lacks");
  if (++watches_[index(node, channel, flit.vc)].credits_out > config_.buffer_flits) {
    report(node, channel, "sends a flit without a credit");
  }
  if (context_.tracer != nullptr && channel < links_) {
    context_.tracer->on_flit({node, static_cast<Port>(channel)}, flit.vc, flit.tag, flit.tail,
                             cycle + 1 - config_.stages);
  }
}

void PinMonitor::report(NodeId node, unsigned channel, const char* fault) {
  context_.errors.push_back(fmt::format("{} {} of node {} {}", channel < links_ ? "link" : "local",
                                        channel < links_ ? channel : channel - links_, node,
                                        fault));
}

Census PinMonitor::census() const {
  Census census{.spent_header_flits = spent_header_flits_};
  for (const Watch& watch : watches_) census.buffered_flits += watch.buffer.flits();
  for (NodeId node = 0; node < nodes_; ++node) {
    for (Port port = 0; port < links_; ++port) {
      const auto far = context_.topology.reverse({node, port});
      for (unsigned vc = 0; far && vc < config_.vcs; ++vc) {
        const auto held =
            static_cast<std::int64_t>(watches_[index(far->node, far->port, vc)].buffer.flits());
        census.missing_credits += std::abs(watches_[index(node, port, vc)].credits_out - held);
      }
    }
  }
  return census;
}

std::vector<Wait> PinMonitor::waits() const {
  std::vector<Wait> result;
  for (NodeId node = 0; node < nodes_; ++node) {
    for (Port port = 0; port < links_; ++port) {
      const auto far = context_.topology.reverse({node, port});
      for (std::uint8_t vc = 0; far && vc < config_.vcs; ++vc) {
        const auto hop = watches_[index(far->node, far->port, vc)].buffer.wanted();
        if (!hop || hop->port >= links_) continue;
        result.push_back({{node, port}, vc, {far->node, hop->port}, hop->vc_class});
      }
    }
  }
  return result;
}

}  // namespace flitcube
