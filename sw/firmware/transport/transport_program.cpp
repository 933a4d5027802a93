#include "sw/firmware/transport/transport_program.h"

#include <cstring>
#include <utility>

#include "sw/firmware/commands.h"
#include "sw/firmware/sending.h"

namespace flitcube {

void TransportProgram::on_command(Hal& hal, Address address, ByteCount bytes) {
  hal_ = &hal;
  mailbox_ = address;
  if (load<Opcode>(hal, address) != Opcode::kTransport) {
    inner_.on_command(*this, address, bytes);
    return carry_on();
  }
  settings_ = load<TransportCommand>(hal, address + sizeof(Opcode));
  sender_.begin(hal);
  if (!settings_.is_reliable) return;
  std::memset(&hal.memory()[settings_.received_table()], 0, settings_.frames);
  hal.receive_into(settings_.ack_in(0), settings_.frame_out(0) - settings_.ack_in(0));
}

// A frame that was cut must spoil no byte of an image, so it is checked before it goes there.
void TransportProgram::receive_into(Address base, ByteCount bytes) {
  buffer_ = base;
  if (!settings_.is_reliable) hal_->receive_into(base, bytes);
}

void TransportProgram::on_sent_from(Hal& hal, Address from, ByteCount /*bytes*/) {
  if (from >= settings_.ack_out(0)) {
    ack_is_leaving_[(from - settings_.ack_out(0)) / settings_.ack_room()] = false;
    return;
  }
  sender_.on_left(hal, from);
  carry_on();
}

void TransportProgram::on_received(Hal& hal, ByteCount offset, ByteCount bytes) {
  if (!settings_.is_reliable) return inner_.on_received(*this, offset, bytes);
  const Address start = settings_.ack_in(0) + offset;
  if (offset >= settings_.frame_out(0) - settings_.ack_in(0)) return;
  const bool is_ack = start < settings_.frame_in(0);
  const Address area = is_ack ? settings_.ack_in(0) : settings_.frame_in(0);
  const ByteCount room = is_ack ? settings_.ack_room() : settings_.frame_room();
  const ByteCount before = (start - area) % room;
  const Address frame = start - before;
  // A frame may come in several packets, of which only the last gives it its length.
  const auto header =
      before + bytes <= room ? open_frame(hal, frame, before + bytes) : std::nullopt;
  if (!header) return;
  if (!is_ack && header->epoch != settings_.epoch) return;
  pass_back(frame, *header);
  if (!is_ack) accept(frame, *header);
  carry_on();
}

void TransportProgram::accept(Address frame, const FrameHeader& header) {
  const std::span<std::uint8_t> bytes = memory();
  const Address mark = settings_.received_table() + header.offset / settings_.frame_bytes;
  if (std::exchange(bytes[mark], 1) != 0) return;
  std::memcpy(&bytes[buffer_ + header.offset], &bytes[frame + header.payload_start()],
              header.bytes);
  inner_.on_received(*this, header.offset, header.bytes);
}

// With no room for it, an acknowledgement is dropped, and its frame will come again.
void TransportProgram::pass_back(Address frame, FrameHeader ack) {
  ack.bytes = 0;
  if (ack.hops == 0) return sender_.on_ack(*hal_, ack);
  unsigned index = 0;
  while (index < ack_is_leaving_.size() && ack_is_leaving_[index]) ++index;
  if (index == ack_is_leaving_.size()) return;
  ack_is_leaving_[index] = true;

  const Address out = settings_.ack_out(index);
  const Port came_by = load<Port>(*hal_, frame + sizeof ack, --ack.hops);
  std::memcpy(&memory()[out], &memory()[frame], ack.length());
  seal_frame(*hal_, out, ack);
  send_over(*hal_, route_in_order({&settings_.way_back[came_by], 1}),
            {.from = out, .bytes = ack.length(), .offset = came_by * settings_.ack_room()});
}

void TransportProgram::on_timer(Hal& /*hal*/) {
  alarm_ = kNever;
  carry_on();
}

void TransportProgram::carry_on() {
  if (const Cycle next = sender_.pump(*hal_); next < alarm_) {
    alarm_ = next;
    hal_->start_timer(next - hal_->read_clock());
  }
  if (const ByteCount bytes = sender_.take_finished_bytes(); bytes != 0) {
    inner_.on_sent(*this, bytes);
  } else if (sender_.has_given_up() && !std::exchange(has_reported_failure_, true)) {
    store(*hal_, mailbox_, 0, Reply::kLostAllPaths);
    hal_->signal_done();
  }
}

}  // namespace flitcube
