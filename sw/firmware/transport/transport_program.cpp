#include "sw/firmware/transport/transport_program.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "sw/firmware/sending.h"

namespace flitcube {

void TransportProgram::on_start(Hal& hal) {
  hal_ = &hal;
  inner_.on_start(*this);
}

void TransportProgram::on_command(Hal& hal, Address address, ByteCount bytes) {
  hal_ = &hal;
  mailbox_ = address;
  CommandReader reader(&hal.memory()[address]);
  const auto opcode = reader.take<Opcode>();
  if (opcode == Opcode::kTransport) return set_up(reader.take<TransportCommand>());
  if (opcode == Opcode::kDetour) {
    sender_.take_detour(hal, reader.take_ports(reader.take<DetourCommand>().hops));
  } else {
    inner_.on_command(*this, address, bytes);
  }
  carry_on();
}

void TransportProgram::set_up(const TransportCommand& settings) {
  settings_ = settings;
  sender_.begin(*hal_);
  if (!settings_.is_reliable) return;
  std::memset(&memory()[settings_.received_table()], 0, settings_.frames);
  hal_->receive_into(settings_.inbox(0), settings_.frame_out(0) - settings_.inbox(0));
}

// A frame that was cut must spoil no byte of an image, so it is checked before it goes there.
void TransportProgram::receive_into(Address base, ByteCount bytes) {
  buffer_ = base;
  if (!settings_.is_reliable) hal_->receive_into(base, bytes);
}

void TransportProgram::on_sent_from(Hal& hal, Address from, ByteCount /*bytes*/) {
  if (from >= settings_.outbox(0)) {
    unsigned index = 0;
    while (settings_.outbox(index) != from) ++index;
    outbox_is_full_[index] = false;
    return;
  }
  sender_.on_left(hal, from);
  carry_on();
}

void TransportProgram::on_received(Hal& hal, ByteCount offset, ByteCount bytes) {
  if (!settings_.is_reliable) return inner_.on_received(*this, offset, bytes);
  const Address start = settings_.inbox(0) + offset;
  if (offset >= settings_.frame_out(0) - settings_.inbox(0)) return;
  const bool is_in_inbox = start < settings_.frame_in(0);
  const Address area = is_in_inbox ? settings_.inbox(0) : settings_.frame_in(0);
  const ByteCount room = is_in_inbox ? settings_.inbox_room() : settings_.frame_room();
  const ByteCount before = (start - area) % room;
  const Address frame = start - before;
  // A frame may come in several packets, of which only the last gives it its length.
  std::optional<FrameHeader> header =
      before + bytes <= room ? open_frame(hal, frame, before + bytes) : std::nullopt;
  if (!header) return;
  if (header->hops_ahead != 0) {
    const Port next = load<Port>(hal, frame + sizeof *header, header->hops - header->hops_ahead);
    --header->hops_ahead;
    return pass_on(frame, *header, next);
  }
  const bool is_ack = header->bytes == 0;
  if (!is_ack && header->epoch != settings_.epoch) return;
  // The acknowledgement lets the next frame come, so this one must be in its place by then.
  const bool is_new = !is_ack && accept(frame, *header);
  pass_back(frame, *header);
  if (is_new) inner_.on_received(*this, header->offset, header->bytes);
  carry_on();
}

bool TransportProgram::accept(Address frame, const FrameHeader& header) {
  const std::span<std::uint8_t> bytes = memory();
  const Address mark = settings_.received_table() + header.offset / settings_.frame_bytes;
  if (std::exchange(bytes[mark], 1) != 0) return false;
  std::memcpy(&bytes[buffer_ + header.offset], &bytes[frame + header.payload_start()],
              header.bytes);
  return true;
}

void TransportProgram::pass_back(Address frame, FrameHeader ack) {
  ack.bytes = 0;
  if (ack.hops == 0) return sender_.on_ack(*hal_, ack);
  const Port came_by = load<Port>(*hal_, frame + sizeof ack, --ack.hops) % kInUpperClass;
  pass_on(frame, ack, settings_.way_back[came_by]);
}

// What finds no outbox is dropped, and its frame will come again.
void TransportProgram::pass_on(Address frame, FrameHeader header, Port port) {
  unsigned index = header.length() <= settings_.ack_room() ? 0 : TransportCommand::kShortOutboxes;
  while (index < settings_.outboxes() && outbox_is_full_[index]) ++index;
  if (index == settings_.outboxes()) return;
  outbox_is_full_[index] = true;

  const Address out = settings_.outbox(index);
  std::memcpy(&memory()[out], &memory()[frame], header.length());
  seal_frame(*hal_, out, header);
  send_in_order(*hal_, {&port, 1},
                {.from = out,
                 .bytes = header.length(),
                 .offset = settings_.offset_beyond(port),
                 .may_overtake = true});
}

void TransportProgram::start_timer(Cycle delay) {
  inner_alarm_ = read_clock() + std::min(delay, kMaxCycle + 1);
  wind_timer();
}

void TransportProgram::stop_timer() {
  inner_alarm_ = kNever;
  wind_timer();
}

void TransportProgram::wind_timer() {
  const Cycle due = std::min(alarm_, inner_alarm_);
  // On a core that takes time, that cycle may have passed.
  due == kNever ? hal_->stop_timer() : hal_->start_timer(due - std::min(due, read_clock()));
}

void TransportProgram::on_timer(Hal& /*hal*/) {
  const bool is_inner = inner_alarm_ <= read_clock();
  if (is_inner) inner_alarm_ = kNever;
  alarm_ = kNever;
  wind_timer();
  if (is_inner) inner_.on_timer(*this);
  carry_on();
}

// A reply comes last, since the host may answer it at once.
void TransportProgram::carry_on() {
  if (const Cycle next = sender_.pump(*hal_); next < alarm_) {
    alarm_ = next;
    wind_timer();
  }
  if (const ByteCount bytes = sender_.take_finished_bytes(); bytes != 0) {
    alarm_ = kNever;
    wind_timer();
    inner_.on_sent_from(*this, sender_.first_byte(), bytes);
  } else if (sender_.take_silence()) {
    reply(Reply::kAllPathsAreSilent);
  } else if (sender_.has_given_up() && !std::exchange(has_reported_failure_, true)) {
    reply(Reply::kLostAllPaths);
  }
}

void TransportProgram::reply(Reply state) {
  store(*hal_, mailbox_, 0, state);
  hal_->signal_done();
}

}  // namespace flitcube
