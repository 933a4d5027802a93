// What the protocol checker makes of each flit and credit. overdue.cpp has what it makes of time.
#include "models/monitor/protocol_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "models/router/flit_width.h"
#include "models/router/vc_picker.h"
#include "sw/base/random.h"

namespace flitcube {

ProtocolChecker::ProtocolChecker(const RouterConfig& config, unsigned links, Cycle timeout)
    : config_(config),
      decoder_(config, links),
      links_(links),
      timeout_(timeout),
      buffers_(std::size_t{links + config.local_channels(links)} * config.all_vcs()),
      receivers_(buffers_.size()),
      outputs_(buffers_.size() / config.all_vcs()) {}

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
  if (flit.vc >= config_.all_vcs()) return;
  Buffer& buffer = buffers_[channel * config_.all_vcs() + flit.vc];
  if (++buffer.uncredited > config_.buffer_flits) {
    report(Side::kInput, channel, cycle, "a flit overflows the buffer");
  }
  Branch& onward = buffer.onward;
  if (onward.flits.empty() || awaits_tail(buffer)) buffer.front_since = cycle;
  const bool is_head = !onward.arriving;
  if (is_head) ++buffer.packets;
  hold(buffer, onward,
       is_head ? head_of(channel, flit) : HeldFlit{content_of(flit), 0, *onward.arriving}, cycle);
  if (config_.multicast) hold_copy(channel, flit, is_head, cycle);
  busy_inputs_.insert(channel);
}

ProtocolChecker::HeldFlit ProtocolChecker::head_of(unsigned channel, const FlitWires& flit) const {
  if (const std::uint64_t ports = decoder_.adaptive_ports(channel, flit.data[0])) {
    const int port = std::countr_zero(ports & decoder_.reachable(channel));
    const VcClass resort = port == std::countr_zero(ports) ? VcClass::kFirst : VcClass::kUpper;
    return {content_of(flit), 0, {static_cast<Port>(port), resort}, true, false, false, true};
  }
  const FlitWidth width(config_.flit_bytes);
  FlitWires shifted;
  width.copy(flit, shifted);
  decoder_.shift(width.data(shifted));
  return {content_of(shifted), 0, decoder_.output(channel, flit.data[0]), true,
          decoder_.is_spent(channel, flit.data[0], flit.tail)};
}

void ProtocolChecker::hold(Buffer& buffer, Branch& branch, HeldFlit held, Cycle cycle) {
  held.packet = buffer.packets;
  if (!held.is_head && !branch.flits.empty() && branch.flits.back().is_spent) {
    held.is_head = held.follows_spent = true;
    branch.flits.pop_back();
    --outputs_[held.output.port].flits_waiting;
    if (branch.flits.empty()) buffer.front_since = cycle;
  }
  branch.arriving = held.content.tail ? std::nullopt : std::optional(held.output);
  branch.flits.push_back(held);
  ++outputs_[held.output.port].flits_waiting;
  awaited_outputs_.insert(held.output.port);
}

// A copy starts with the header flit that has the end mark.
void ProtocolChecker::hold_copy(unsigned channel, const FlitWires& flit, bool is_head,
                                Cycle cycle) {
  Buffer& buffer = buffers_[channel * config_.all_vcs() + flit.vc];
  const Fifo<HeldFlit>& copies = buffer.copies.flits;
  if (is_head ? !decoder_.asks_for_copy(channel, flit.data[0]) : !buffer.copies.arriving) return;
  const bool in_header = is_head || (!copies.empty() && copies.back().is_spent);
  hold(buffer, buffer.copies,
       {buffer.onward.flits.back().content,
        0,
        {static_cast<Port>(decoder_.ejection(channel))},
        is_head,
        in_header && !flit.tail && !decoder_.holds_end_mark(flit)},
       cycle);
}

void ProtocolChecker::on_credits_in(unsigned channel, const CreditWires& back, Cycle cycle) {
  for (unsigned vc = 0; vc < config_.all_vcs(); ++vc) {
    Receiver& receiver = receivers_[channel * config_.all_vcs() + vc];
    if (has_vc(back.credit, vc)) {
      --receiver.credits_out;
      outputs_[channel].changed = cycle;
    }
    if (has_vc(back.ack, vc) && !receiver.is_free() && !receiver.from.is_copy) {
      ++buffers_[receiver.from.buffer].acks_owed;
      busy_inputs_.insert(receiver.from.buffer / config_.all_vcs());
    }
  }
}

void ProtocolChecker::on_credits_out(unsigned channel, const CreditWires& back, Cycle cycle) {
  for (unsigned vc = 0; vc < config_.all_vcs(); ++vc) {
    Buffer& buffer = buffers_[channel * config_.all_vcs() + vc];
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

ProtocolChecker::Origin ProtocolChecker::on_flit_out(unsigned channel, const FlitWires& flit,
                                                     Cycle cycle) {
  if (flit.vc >= config_.all_vcs()) {
    report(Side::kOutput, channel, cycle,
           fmt::format("a flit is on virtual channel {}, which does not exist", flit.vc));
    return {};
  }
  Receiver& receiver = receivers_[channel * config_.all_vcs() + flit.vc];
  if (receiver.is_free()) {
    on_head_out(channel, flit, cycle);
  } else {
    on_body_out(channel, flit, cycle);
  }
  if (++receiver.credits_out > config_.buffer_flits) {
    report(Side::kOutput, channel, cycle,
           "a flit is sent without a credit, and may overflow the next buffer");
  }
  receiver.last = content_of(flit);
  outputs_[channel].changed = cycle;
  const Origin from = flit.tail ? std::exchange(receiver.from, {}) : receiver.from;
  return violation_ ? Origin{} : from;
}

// Packets from one buffer to one output keep their order. Nothing is asked of the others', since
// one output may be slower than another.
void ProtocolChecker::on_head_out(unsigned channel, const FlitWires& flit, Cycle cycle) {
  Receiver& receiver = receivers_[channel * config_.all_vcs() + flit.vc];
  const auto is_next_head = [&](const HeldFlit& held) {
    if (held.is_adaptive) return held.content.tag == flit.tag;
    return held.is_head && !held.is_spent && held.output.port == channel;
  };
  // The second pass looks behind the buffers' fronts, where few routers take a head from.
  for (const bool fronts_only : {true, false}) {
    for (const unsigned input : busy_inputs_) {
      for (unsigned index = input * config_.all_vcs(); index < (input + 1) * config_.all_vcs();
           ++index) {
        for (const bool is_copy : {false, true}) {
          Fifo<HeldFlit>& flits = branch_of({index, is_copy}).flits;
          if (flits.empty() || (fronts_only && !is_next_head(flits.front()))) continue;
          HeldFlit* const head = std::ranges::find_if(flits, is_next_head);
          if (head == flits.end() || head->content.tag != flit.tag) continue;
          return begin_packet(channel, flit, {index, is_copy, head->is_adaptive}, head, cycle);
        }
      }
    }
  }
  report(Side::kOutput, channel, cycle,
         content_of(flit) == receiver.last ? "a flit is doubled"
                                           : explain_stray_head(channel, content_of(flit)));
}

void ProtocolChecker::begin_packet(unsigned channel, const FlitWires& flit, Origin from,
                                   HeldFlit* head, Cycle cycle) {
  Receiver& receiver = receivers_[channel * config_.all_vcs() + flit.vc];
  const unsigned came_on = from.buffer % config_.all_vcs();
  VcMask allowed = in_vnet_of(came_on, vcs_of_class(head->output.vc_class, config_.vcs), config_);
  if (from.is_copy) allowed = vc_bit(came_on);
  if (from.is_adaptive) allowed = settle_way(channel, flit, from, head, cycle);
  if (!has_vc(allowed, flit.vc)) {
    const bool is_in_vnet = flit.vc / config_.vcs == came_on / config_.vcs;
    report(Side::kOutput, channel, cycle,
           fmt::format("a packet takes virtual channel {}, outside its {}", flit.vc,
                       is_in_vnet ? "class" : "virtual network"));
  }
  if (receiver.credits_out + head->content.length > config_.buffer_flits) {
    report(Side::kOutput, channel, cycle, "a packet starts without credits for all its flits");
  }
  receiver.from = from;
  receiver.packet = head->packet;
  compare(channel, flit, head, cycle);
}

// An adaptive head has chosen `channel`. Returns the virtual channels that it may take there.
VcMask ProtocolChecker::settle_way(unsigned channel, const FlitWires& flit, Origin from,
                                   HeldFlit* head, Cycle cycle) {
  const unsigned input = from.buffer / config_.all_vcs();
  FlitWires as_it_came = flit;
  if (channel < links_) as_it_came.data[0] += decoder_.format().one_hop(channel);
  const std::uint64_t ports = decoder_.adaptive_ports(input, as_it_came.data[0]);
  if (channel >= links_ || content_of(as_it_came) != head->content ||
      ((ports & decoder_.reachable(input)) >> channel & 1) == 0) {
    report(Side::kOutput, channel, cycle,
           "an adaptive packet has no hop left here, or its header does not count one down");
    return 0;
  }
  if (flit.vc % config_.vcs != 0 && !config_.buffers_whole_packets() &&
      receivers_[channel * config_.all_vcs() + flit.vc].credits_out > 0) {
    report(Side::kOutput, channel, cycle, "an adaptive packet takes a channel that is not empty");
  }
  head->content = content_of(flit);
  head->is_adaptive = false;
  const Hop way{static_cast<Port>(channel)};
  Branch& branch = branch_of(from);
  for (HeldFlit* held = head; held != branch.flits.end() && held->packet == head->packet; ++held) {
    --outputs_[std::exchange(held->output, way).port].flits_waiting;
    ++outputs_[channel].flits_waiting;
  }
  if (branch.arriving && buffers_[from.buffer].packets == head->packet) branch.arriving = way;
  awaited_outputs_.insert(channel);
  const unsigned escape = static_cast<int>(channel) == std::countr_zero(ports) ? 0 : 1;
  return in_vnet_of(from.buffer % config_.all_vcs(), (1U << config_.vcs) - 1 - escape, config_);
}

std::string ProtocolChecker::explain_stray_head(unsigned channel, const Content& sent) const {
  for (const Buffer& buffer : buffers_) {
    for (const HeldFlit& held : buffer.onward.flits) {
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
  const Receiver& receiver = receivers_[channel * config_.all_vcs() + flit.vc];
  Fifo<HeldFlit>& flits = branch_of(receiver.from).flits;
  HeldFlit* const due = std::ranges::find(flits, receiver.packet, &HeldFlit::packet);
  if (due != flits.end()) return compare(channel, flit, due, cycle);
  report(Side::kOutput, channel, cycle,
         content_of(flit) == receiver.last ? "a flit is doubled"
                                           : "a flit is sent before its packet's next one came in");
}

void ProtocolChecker::compare(unsigned channel, const FlitWires& flit, HeldFlit* due, Cycle cycle) {
  const Receiver& receiver = receivers_[channel * config_.all_vcs() + flit.vc];
  Buffer& buffer = buffers_[receiver.from.buffer];
  Fifo<HeldFlit>& flits = branch_of(receiver.from).flits;
  const Content sent = content_of(flit);
  if (sent != due->content) {
    const HeldFlit* const later = std::ranges::find(due, flits.end(), sent, &HeldFlit::content);
    const char* text = "a flit's data is changed";
    if (sent == receiver.last) {
      text = "a flit is doubled";
    } else if (later != flits.end()) {
      text = "a flit overtakes an earlier one, which is dropped or reordered";
    } else if (sent.tag != due->content.tag) {
      text = "a flit of another packet is sent before this one's tail";
    } else if (sent.data == due->content.data) {
      text = "a flit's tail or length is changed";
    }
    return report(Side::kOutput, channel, cycle, text);
  }
  if (!receiver.from.is_copy) buffer.credits_owed += due->follows_spent ? 2 : 1;
  buffer.front_since = cycle;
  flits.erase(due);
  --outputs_[channel].flits_waiting;
}

void ProtocolChecker::report(Side side, unsigned channel, Cycle cycle, std::string text) {
  if (!violation_) violation_ = {side, channel, cycle, std::move(text)};
}

}  // namespace flitcube
