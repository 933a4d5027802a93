// What the protocol checker waits for: flits that could leave, and credits that are owed.
#include <fmt/format.h>

#include <algorithm>

#include "models/monitor/protocol_checker.h"
#include "models/router/vc_picker.h"

namespace flitcube {

void ProtocolChecker::end_edge(Cycle cycle) {
  last_edge_ = cycle;
  for (const unsigned channel : busy_inputs_) {
    bool is_busy = false;
    for (unsigned index = channel * config_.all_vcs(); index < (channel + 1) * config_.all_vcs();
         ++index) {
      Buffer& buffer = buffers_[index];
      const bool owes = buffer.credits_owed > 0 || buffer.acks_owed > 0;
      // A flit's credit waits for its copy.
      if (owes && buffer.copies.flits.empty()) {
        check_answers(index, cycle);
      } else {
        buffer.owing_since = kNever;
      }
      is_busy = is_busy || owes || !buffer.onward.flits.empty() || !buffer.copies.flits.empty();
    }
    if (!is_busy) busy_inputs_.erase(channel);
  }
  for (const unsigned channel : awaited_outputs_) {
    const Output& output = outputs_[channel];
    if (output.flits_waiting == 0) {
      awaited_outputs_.erase(channel);
    } else if (cycle - output.changed > timeout_) {
      check_progress(channel, cycle);
    }
  }
}

// Credits are all alike, so while others flow a lost one looks like a late one.
void ProtocolChecker::check_answers(unsigned index, Cycle cycle) {
  Buffer& buffer = buffers_[index];
  buffer.owing_since = std::min(buffer.owing_since, cycle);
  if (cycle - std::max(buffer.owing_since, buffer.last_answer) < timeout_) return;
  report(Side::kInput, index / config_.all_vcs(), buffer.owing_since,
         fmt::format("{} is lost: virtual channel {} has owed one since then, and has returned "
                     "none for {} cycles",
                     buffer.credits_owed > 0 ? "a credit" : "an acknowledgement",
                     index % config_.all_vcs(), timeout_));
}

void ProtocolChecker::check_progress(unsigned channel, Cycle cycle) {
  Cycle since = kNever;
  Cycle excused_until = outputs_[channel].changed;
  for (unsigned index = 0; index < buffers_.size(); ++index) {
    const Buffer& buffer = buffers_[index];
    const bool forks = !buffer.copies.flits.empty();
    bool is_waiting = false;
    Cycle changed = buffer.front_since;
    for (const Branch* branch : {&buffer.onward, &buffer.copies}) {
      if (branch->flits.empty()) continue;
      const HeldFlit& front = branch->flits.front();
      changed = std::max(changed, outputs_[front.output.port].changed);
      if (front.output.port != channel) continue;
      is_waiting = true;
      // A spent header flit that has gone holds a virtual channel, and the pins do not say which.
      if (forks ? front.is_spent || front.follows_spent
                : front.is_spent && buffer.uncredited == 0) {
        outputs_[channel].changed = cycle;
        return;
      }
    }
    if (!is_waiting) continue;
    excused_until = std::max(excused_until, last_use_of_shared_input(index));
    if (fronts_could_go(index, Room::kWholeBuffer)) since = std::min(since, changed);
  }
  since = std::max(since, excused_until);
  if (since == kNever || cycle - since <= timeout_) return;
  report(Side::kOutput, channel, since,
         fmt::format("the port has stopped, or has dropped a flit: it has had one to send, and "
                     "credit for it, for {} cycles since then",
                     timeout_));
}

// An output may offer itself again and again to an input that prefers another of its flits.
Cycle ProtocolChecker::last_use_of_shared_input(unsigned index) const {
  Cycle last = 0;
  if (config_.crossbar != Crossbar::kPerInput) return last;
  for (unsigned vc = 0; vc < config_.all_vcs(); ++vc) {
    last = std::max(last, buffers_[index - index % config_.all_vcs() + vc].last_answer);
  }
  return last;
}

bool ProtocolChecker::awaits_tail(const Buffer& buffer) const {
  const Branch& onward = buffer.onward;
  return config_.switching == Switching::kStoreAndForward && onward.arriving &&
         !onward.flits.empty() && onward.flits.front().packet == buffer.packets;
}

// Either branch of a multicast may hold up the other.
bool ProtocolChecker::fronts_could_go(unsigned index, Room room) const {
  const Buffer& buffer = buffers_[index];
  return !awaits_tail(buffer) &&
         (buffer.onward.flits.empty() || front_could_go(index, false, room)) &&
         (buffer.copies.flits.empty() || front_could_go(index, true, room));
}

bool ProtocolChecker::front_could_go(unsigned index, bool of_copies, Room room) const {
  const Buffer& buffer = buffers_[index];
  const HeldFlit& front = (of_copies ? buffer.copies : buffer.onward).flits.front();
  const unsigned came_on = index % config_.all_vcs();
  const unsigned allowed =
      of_copies ? vc_bit(came_on) : allowed_vcs(config_, front.output.vc_class, came_on);
  unsigned needed = std::max(front.content.length + (front.follows_spent ? 1U : 0U), 1U);
  // A channel may be reserved for a longer packet, and no pin says so.
  const bool may_be_reserved = config_.heads_reserve_vcs() && config_.buffers_whole_packets();
  if (room == Room::kWholeBuffer || config_.vc_release == VcRelease::kCredit || may_be_reserved) {
    needed = config_.buffer_flits;
  }
  // An allocator may give a head any free virtual channel, even a full one, and no pin says which.
  const bool takes_any = config_.vc_allocator != VcAllocator::kCombined &&
                         credits_to_take_vc(config_, front.content.length) == 0;
  bool could_go = false;
  for (unsigned vc = 0; vc < config_.all_vcs(); ++vc) {
    const Receiver& receiver = receivers_[front.output.port * config_.all_vcs() + vc];
    const std::int64_t credits = config_.buffer_flits - receiver.credits_out;
    if (!front.is_head) {
      could_go |= receiver.from.buffer == index && receiver.packet == front.packet && credits > 0;
    } else if (receiver.is_free() && has_vc(allowed, vc)) {
      if (takes_any && credits == 0) return false;
      could_go |= credits >= needed;
    }
  }
  return could_go;
}

bool ProtocolChecker::is_at_rest() const {
  // A multicast can stand still with a virtual channel that no flit has taken yet. The pins do not
  // say which, so the router is then taken at its word.
  const auto opens_with_spent = [](const Buffer& buffer) {
    return !buffer.onward.flits.empty() && buffer.onward.flits.front().is_spent;
  };
  const bool hides_claims =
      config_.multicast && std::ranges::any_of(buffers_, [&](const Buffer& buffer) {
        return !buffer.copies.flits.empty() || opens_with_spent(buffer);
      });
  for (unsigned index = 0; index < buffers_.size(); ++index) {
    const Buffer& buffer = buffers_[index];
    if (buffer.credits_owed > 0 || buffer.acks_owed > 0) return false;
    if ((buffer.onward.flits.empty() && buffer.copies.flits.empty()) || awaits_tail(buffer))
      continue;
    if (hides_claims && buffer.uncredited == 0) continue;
    if (buffer.said_it_waits != last_edge_) return false;
    if (!hides_claims && fronts_could_go(index, Room::kEnough)) return false;
  }
  return true;
}

}  // namespace flitcube
