// What the protocol checker makes of each flit and credit. overdue.cpp has what it makes of time.
#include "models/monitor/protocol_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/router/flit_width.h"
#include "sw/base/random.h"

namespace flitcube {

ProtocolChecker::ProtocolChecker(const RouterConfig& config, unsigned links, Cycle timeout)
    : config_(config),
      decoder_(config, links),
      links_(links),
      timeout_(timeout),
      buffers_(std::size_t{links + config.local_channels(links)} * config.vcs),
      receivers_(buffers_.size()),
      outputs_(buffers_.size() / config.vcs) {}

ProtocolChecker::Content ProtocolChecker::content_of(const FlitWires& flit) const {
  std::uint64_t data = flit.data[0];
  for (unsigned word = 1; 8 * word < config_.flit_bytes; ++word) {
    data = scramble(data) ^ flit.data[word];
  }
  // The wire means nothing unless packets are buffered whole.
  return {data, flit.tag, config_.buffers_whole_packets() ? flit.length : std::uint16_t{0},
          flit.tail};
}

void ProtocolChecker::on_flit_in(unsigned channel, const FlitWires& flit, Cycle cycle) {
  if (flit.vc >= config_.vcs) return;
  Buffer& buffer = buffers_[channel * config_.vcs + flit.vc];
  if (++buffer.uncredited > config_.buffer_flits) {
    report(Side::kInput, channel, cycle, "a flit overflows the buffer");
  }
  if (buffer.flits.empty() || awaits_tail(buffer)) buffer.front_since = cycle;

  HeldFlit held{content_of(flit), buffer.packets, buffer.arriving.value_or(Hop{})};
  if (!buffer.arriving) {
    FlitWires shifted = flit;
    decoder_.shift(FlitWidth(config_.flit_bytes).data(shifted));
    held = {content_of(shifted), ++buffer.packets, decoder_.output(channel, flit.data[0]), true,
            decoder_.is_spent(channel, flit.data[0], flit.tail)};
  } else if (!buffer.flits.empty() && buffer.flits.back().is_spent) {
    held.is_head = held.follows_spent = true;
    buffer.flits.pop_back();
    --outputs_[held.output.port].flits_waiting;
    if (buffer.flits.empty()) buffer.front_since = cycle;
  }
  buffer.arriving = flit.tail ? std::nullopt : std::optional(held.output);
  buffer.flits.push_back(held);
  ++outputs_[held.output.port].flits_waiting;
  busy_inputs_.insert(channel);
  awaited_outputs_.insert(held.output.port);
}

void ProtocolChecker::on_credits_in(unsigned channel, const CreditWires& back, Cycle cycle) {
  for (unsigned vc = 0; vc < config_.vcs; ++vc) {
    Receiver& receiver = receivers_[channel * config_.vcs + vc];
    if (has_vc(back.credit, vc)) {
      --receiver.credits_out;
      outputs_[channel].changed = cycle;
    }
    if (has_vc(back.ack, vc) && receiver.buffer != Receiver::kFree) {
      ++buffers_[receiver.buffer].acks_owed;
      busy_inputs_.insert(receiver.buffer / config_.vcs);
    }
  }
}

void ProtocolChecker::on_credits_out(unsigned channel, const CreditWires& back, Cycle cycle) {
  for (unsigned vc = 0; vc < config_.vcs; ++vc) {
    Buffer& buffer = buffers_[channel * config_.vcs + vc];
    if (has_vc(back.blocked | back.starved, vc)) buffer.said_it_waits = cycle;
    if (has_vc(back.credit | back.ack, vc)) buffer.last_answer = cycle;
    if (has_vc(back.credit, vc)) {
      --buffer.credits_owed;
      if (--buffer.uncredited < 0) {
        report(Side::kInput, channel, cycle, "a credit is invented: every flit has had its own");
      }
    }
    if (has_vc(back.ack, vc) && --buffer.acks_owed < 0) {
      report(Side::kInput, channel, cycle, "an acknowledgement is invented: no output had one");
    }
  }
}

void ProtocolChecker::on_flit_out(unsigned channel, const FlitWires& flit, Cycle cycle) {
  if (flit.vc >= config_.vcs) {
    return report(Side::kOutput, channel, cycle,
                  fmt::format("a flit is on virtual channel {}, which does not exist", flit.vc));
  }
  Receiver& receiver = receivers_[channel * config_.vcs + flit.vc];
  if (receiver.buffer == Receiver::kFree) {
    on_head_out(channel, flit, cycle);
  } else {
    on_body_out(channel, flit, cycle);
  }
  if (++receiver.credits_out > config_.buffer_flits) {
    report(Side::kOutput, channel, cycle,
           "a flit is sent without a credit, and may overflow the next buffer");
  }
  if (flit.tail) receiver.buffer = Receiver::kFree;
  receiver.last = content_of(flit);
  outputs_[channel].changed = cycle;
}

// Packets from one buffer to one output keep their order. Nothing is asked of the others', since
// one output may be slower than another.
void ProtocolChecker::on_head_out(unsigned channel, const FlitWires& flit, Cycle cycle) {
  Receiver& receiver = receivers_[channel * config_.vcs + flit.vc];
  const auto is_next_head = [&](const HeldFlit& held) {
    return held.is_head && !held.is_spent && held.output.port == channel;
  };
  // The second pass looks behind the buffers' fronts, where few routers take a head from.
  for (const bool fronts_only : {true, false}) {
    for (const unsigned input : busy_inputs_) {
      for (unsigned index = input * config_.vcs; index < (input + 1) * config_.vcs; ++index) {
        Fifo<HeldFlit>& flits = buffers_[index].flits;
        if (flits.empty() || (fronts_only && !is_next_head(flits.front()))) continue;
        HeldFlit* const head = std::ranges::find_if(flits, is_next_head);
        if (head == flits.end() || head->content.tag != flit.tag) continue;
        if ((vcs_of_class(head->output.vc_class, config_.vcs) & vc_bit(flit.vc)) == 0) {
          report(Side::kOutput, channel, cycle,
                 fmt::format("a packet takes virtual channel {}, outside its class", flit.vc));
        }
        if (receiver.credits_out + head->content.length > config_.buffer_flits) {
          report(Side::kOutput, channel, cycle,
                 "a packet starts without credits for all its flits");
        }
        receiver.buffer = index;
        receiver.packet = head->packet;
        return compare(channel, flit, head, cycle);
      }
    }
  }
  report(Side::kOutput, channel, cycle,
         content_of(flit) == receiver.last ? "a flit is doubled"
                                           : explain_stray_head(channel, content_of(flit)));
}

std::string ProtocolChecker::explain_stray_head(unsigned channel, const Content& sent) const {
  for (const Buffer& buffer : buffers_) {
    for (const HeldFlit& held : buffer.flits) {
      if (held.content.tag != sent.tag) continue;
      if (held.is_spent) return "a spent header flit is sent on";
      if (held.output.port != channel) {
        return "a flit leaves here, though its header names " +
               port_name(Side::kOutput, held.output.port, links_);
      }
      return held.is_head ? "a packet overtakes an earlier one, which is dropped or reordered"
                          : "a flit leaves its packet's virtual channel";
    }
  }
  return "a flit is sent that never came in, or has been sent already";
}

void ProtocolChecker::on_body_out(unsigned channel, const FlitWires& flit, Cycle cycle) {
  const Receiver& receiver = receivers_[channel * config_.vcs + flit.vc];
  Fifo<HeldFlit>& flits = buffers_[receiver.buffer].flits;
  HeldFlit* const due = std::ranges::find(flits, receiver.packet, &HeldFlit::packet);
  if (due != flits.end()) return compare(channel, flit, due, cycle);
  report(Side::kOutput, channel, cycle,
         content_of(flit) == receiver.last ? "a flit is doubled"
                                           : "a flit is sent before its packet's next one came in");
}

void ProtocolChecker::compare(unsigned channel, const FlitWires& flit, HeldFlit* due, Cycle cycle) {
  const Receiver& receiver = receivers_[channel * config_.vcs + flit.vc];
  Buffer& buffer = buffers_[receiver.buffer];
  const Content sent = content_of(flit);
  if (sent != due->content) {
    const HeldFlit* const later =
        std::ranges::find(due, buffer.flits.end(), sent, &HeldFlit::content);
    const char* text = "a flit's data is changed";
    if (sent == receiver.last) {
      text = "a flit is doubled";
    } else if (later != buffer.flits.end()) {
      text = "a flit overtakes an earlier one, which is dropped or reordered";
    } else if (sent.tag != due->content.tag) {
      text = "a flit of another packet is sent before this one's tail";
    } else if (sent.data == due->content.data) {
      text = "a flit's tail or length is changed";
    }
    return report(Side::kOutput, channel, cycle, text);
  }
  buffer.credits_owed += due->follows_spent ? 2 : 1;
  buffer.front_since = cycle;
  buffer.flits.erase(due);
  --outputs_[channel].flits_waiting;
}

void ProtocolChecker::report(Side side, unsigned channel, Cycle cycle, std::string text) {
  if (!violation_) violation_ = {side, channel, cycle, std::move(text)};
}

}  // namespace flitcube
