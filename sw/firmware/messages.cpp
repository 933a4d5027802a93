#include "sw/firmware/messages.h"

#include <algorithm>
#include <cstddef>

#include "sw/firmware/records.h"
#include "sw/firmware/sending.h"

namespace flitcube {
namespace {

constexpr ByteCount kNoteBytes = sizeof(std::uint32_t);

}  // namespace

void MessageProgram::open_desk(Hal& hal, Address desk) {
  desk_ = desk;
  hal.receive_into(0, std::min<std::size_t>(hal.memory().size(), kMaxImageBytes));
}

bool MessageProgram::post(Hal& hal, Address buffer, ByteCount room) {
  if (posted_.is_full()) return false;
  posted_.push_back({buffer, room});
  answer_offers(hal);
  return true;
}

bool MessageProgram::send_message(Hal& hal, NodeId target, Address from, ByteCount bytes) {
  if (unsent_.is_full()) return false;
  if (oldest_for(target) == unsent_.end()) say(hal, target, kOffer, bytes);
  unsent_.push_back({target, from, bytes});
  return true;
}

void MessageProgram::on_received_from(Hal& hal, NodeId source, ByteCount offset, ByteCount bytes) {
  Peer::State state = state_of(hal, source);
  if (!is_on_desk(hal, offset)) {
    state.missing -= bytes;
    keep(hal, source, state);
    if (state.missing == 0) deliver(hal, source);
    return;
  }
  const auto note = static_cast<Note>((offset - place_of(source)) / kNoteBytes);
  const bool is_whole = (state.bytes_heard[note] += bytes) == kNoteBytes;
  // An offer counts as heard until it is answered.
  if (is_whole && note != kOffer) state.bytes_heard[note] = 0;
  keep(hal, source, state);
  if (!is_whole) return;
  if (note == kAnswer) return send_oldest(hal, source);
  if (note == kEmptyMessage) return deliver(hal, source);
  // It can overtake the message before it, which must not be delivered later.
  if (!state.is_arriving) queue_offer(hal, source);
}

void MessageProgram::on_sent_from(Hal& hal, Address from, ByteCount bytes) {
  if (!is_on_desk(hal, from)) on_message_sent(hal, from, bytes);
}

bool MessageProgram::is_on_desk(Hal& hal, Address address) const {
  return address - desk_ < desk_bytes(hal.node_count());
}

MessageProgram::Peer::State MessageProgram::state_of(Hal& hal, NodeId peer) const {
  return load<Peer::State>(hal, place_of(peer) + offsetof(Peer, state));
}

void MessageProgram::keep(Hal& hal, NodeId peer, const Peer::State& state) const {
  store(hal, place_of(peer) + offsetof(Peer, state), 0, state);
}

std::uint32_t MessageProgram::heard(Hal& hal, NodeId peer, Note note) const {
  return load<std::uint32_t>(hal, place_of(peer), note);
}

void MessageProgram::say(Hal& hal, NodeId peer, Note note, std::uint32_t value) const {
  // The route comes first, since it refuses a node that does not exist.
  const FirmwareRoute route = hal.route_to(peer);
  const Address from = place_of(peer) + offsetof(Peer, state.said) + note * kNoteBytes;
  store(hal, from, 0, value);
  send_over(hal, route, {{}, from, kNoteBytes, place_of(hal.node()) + note * kNoteBytes});
}

const MessageProgram::Unsent* MessageProgram::oldest_for(NodeId target) const {
  return std::ranges::find(unsent_, target, &Unsent::target);
}

void MessageProgram::send_oldest(Hal& hal, NodeId target) {
  const Unsent message = *oldest_for(target);
  unsent_.erase(oldest_for(target));
  if (message.bytes == 0) {
    say(hal, target, kEmptyMessage, 0);
  } else {
    send_over(hal, hal.route_to(target),
              {.from = message.from,
               .bytes = message.bytes,
               .offset = heard(hal, target, kAnswer),
               .may_overtake = true});
  }
  if (const Unsent* next = oldest_for(target); next != unsent_.end()) {
    say(hal, target, kOffer, next->bytes);
  }
  if (message.bytes == 0) on_message_sent(hal, message.from, 0);
}

void MessageProgram::queue_offer(Hal& hal, NodeId source) {
  set_next(hal, source, kNobody);
  set_next(hal, last_offer_, source);
  last_offer_ = source;
  answer_offers(hal);
}

void MessageProgram::set_next(Hal& hal, NodeId before, NodeId next) {
  if (before == kNobody) {
    first_offer_ = next;
  } else {
    store(hal, place_of(before) + offsetof(Peer, state.next), 0, next);
  }
}

void MessageProgram::answer_offers(Hal& hal) {
  NodeId before = kNobody;
  for (NodeId source = first_offer_; source != kNobody && !posted_.empty();) {
    Peer::State state = state_of(hal, source);
    const ByteCount bytes = heard(hal, source, kOffer);
    const Posted* const fit =
        std::ranges::find_if(posted_, [&](const Posted& posted) { return posted.room >= bytes; });
    if (fit == posted_.end()) {
      before = source;
    } else {
      state.bytes_heard[kOffer] = 0;
      state.is_arriving = true;
      state.buffer = fit->buffer;
      state.bytes = state.missing = bytes;
      keep(hal, source, state);
      posted_.erase(fit);
      set_next(hal, before, state.next);
      if (last_offer_ == source) last_offer_ = before;
      say(hal, source, kAnswer, state.buffer);
    }
    source = state.next;
  }
}

void MessageProgram::deliver(Hal& hal, NodeId source) {
  Peer::State state = state_of(hal, source);
  state.is_arriving = false;
  keep(hal, source, state);
  if (state.bytes_heard[kOffer] == kNoteBytes) queue_offer(hal, source);
  on_message(hal, source, state.buffer, state.bytes);
}

}  // namespace flitcube
