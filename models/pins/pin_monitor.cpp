#include "models/pins/pin_monitor.h"

#include <fmt/core.h>

#include <bit>
#include <cstdlib>

namespace flitcube {

PinMonitor::PinMonitor(const NetworkContext& context, const std::vector<NodeSignals>& signals)
    : context_(context),
      config_(context.config.router),
      route_(config_, context.channels.links()),
      links_(context.channels.links()),
      channels_(links_ + context.channels.locals()),
      signals_(signals),
      watches_(index(context.channels.nodes(), 0, 0)),
      flits_sent_(std::size_t{context.channels.nodes()} * links_) {}

void PinMonitor::sample_inputs() {
  for (NodeId node = 0; node < signals_.size(); ++node) {
    for (unsigned channel = 0; channel < channels_; ++channel) {
      const ChannelSignals& pins = signals_[node][channel];
      for (unsigned left = pins.credit_i->read().credit; left != 0; left &= left - 1) {
        --watches_[index(node, channel, std::countr_zero(left))].credits_out;
      }
      const FlitWires& flit = pins.flit_i->read();
      if (!flit.valid || flit.vc >= config_.vcs) continue;
      BufferMonitor& buffer = watches_[index(node, channel, flit.vc)].buffer;
      if (buffer.flits() == config_.buffer_flits) report(node, channel, "overflows its buffer");
      buffer.on_flit(route_, channel, flit);
    }
  }
}

void PinMonitor::sample_outputs(Cycle cycle) {
  for (NodeId node = 0; node < signals_.size(); ++node) {
    for (unsigned channel = 0; channel < channels_; ++channel) {
      const ChannelSignals& pins = signals_[node][channel];
      const CreditWires& back = pins.credit_o->read();
      if (back != CreditWires{}) on_credits(node, channel, back);
      if (pins.flit_o->read().valid) on_output(node, channel, pins.flit_o->read(), cycle);
    }
  }
}

// A credit shows in which cycle a flit left, however many stages it then has before it.
void PinMonitor::on_credits(NodeId node, unsigned channel, const CreditWires& wires) {
  counters_.blocked_cycles += std::popcount(wires.blocked);
  counters_.credit_wait_cycles += std::popcount(wires.starved);
  if ((wires.credit | wires.ack) != 0) context_.lanes.note_activity(context_.lanes.now());
  for (unsigned left = wires.credit; left != 0; left &= left - 1) {
    BufferMonitor& buffer = watches_[index(node, channel, std::countr_zero(left))].buffer;
    if (buffer.flits() == 0) return report(node, channel, "returns a credit from an empty buffer");
    const BufferMonitor::Entry flit = buffer.on_credit();
    if (flit.spent) {
      ++spent_header_flits_;
    } else if (flit.output.port < links_) {
      ++counters_.flit_hops;
      ++flits_sent_[std::size_t{node} * links_ + flit.output.port];
    }
  }
}

void PinMonitor::on_output(NodeId node, unsigned channel, const FlitWires& flit, Cycle cycle) {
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

std::uint64_t PinMonitor::flits_sent(Channel channel) const {
  return flits_sent_[std::size_t{channel.node} * links_ + channel.port];
}

Census PinMonitor::census() const {
  Census census{.spent_header_flits = spent_header_flits_};
  for (const Watch& watch : watches_) census.buffered_flits += watch.buffer.flits();
  for (NodeId node = 0; node < signals_.size(); ++node) {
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
  for (NodeId node = 0; node < signals_.size(); ++node) {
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
