#include "sw/firmware/migration_program.h"

namespace flitcube {

void MigrationProgram::on_command(Hal& hal, Address address, ByteCount /*bytes*/) {
  mailbox_ = address;
  CommandReader reader(&hal.memory()[address]);
  switch (reader.take<Opcode>()) {
    case Opcode::kSetUp:
      map_ = reader.take<SetUpCommand>();
      holds_unsent_ = map_.image_bytes != 0;
      return;
    case Opcode::kMove:
      return run(hal, reader.take<MoveCommand>());
    case Opcode::kScan:
      store(hal, address + sizeof(Reply), 0, dirty_.scan(hal, reader.take<ScanCommand>()));
      return reply(hal);
    case Opcode::kSettle:
      holds_unsent_ = false;
      missing_bytes_ = 0;
      return continue_or_signal(hal);
    case Opcode::kTransport:
    case Opcode::kDetour:
      return;
    case Opcode::kPlanned:
      const auto command = reader.take<PlannedCommand>();
      return run(hal, command, reader);
  }
}

void MigrationProgram::run(Hal& hal, const MoveCommand& command) {
  const CubeMove move(command.dimensions, command.from, command.to);
  // On a Banyan-Hypercube, the higher bits are the level.
  const NodeId address = hal.node() & ((NodeId{1} << command.dimensions) - 1);
  if (command.strategy == Strategy::kStepwise) return run_step(hal, move, address, command);

  const bool sources = command.from.contains(address);
  const Paths paths = sources ? migration_paths(move, address, command.strategy) : Paths{};
  const bool stays = sources && paths.empty();
  if (command.to.contains(address) && !stays) expect(hal, command.bytes, false, false);
  if (!paths.empty()) {
    const Address image = begin_sending(false);
    for (unsigned share = 0; share < paths.size(); ++share) {
      const ByteCount start = share_start(command.bytes, share, paths.size());
      const ByteCount end = share_start(command.bytes, share + 1, paths.size());
      send(hal, image, {.offset = start, .bytes = end - start}, paths[share]);
    }
  }
  continue_or_signal(hal);
}

void MigrationProgram::run_step(Hal& hal, const CubeMove& move, NodeId address,
                                const MoveCommand& command) {
  const Path arriving = stepwise_path_through(move, address, command.step + 1);
  if (!arriving.empty()) expect(hal, command.bytes, command.step + 1U < arriving.size(), false);
  const Path leaving = stepwise_path_through(move, address, command.step);
  if (command.step < leaving.size()) {
    send(hal, begin_sending(command.step > 0), {.bytes = command.bytes},
         {&leaving[command.step], 1});
  }
  continue_or_signal(hal);
}

void MigrationProgram::run(Hal& hal, const PlannedCommand& command, CommandReader sends) {
  if (command.incoming_bytes != 0) {
    expect(hal, command.incoming_bytes, command.receives_into_relay, command.place_is_free_in_time);
  }
  awaited_bytes_ = command.awaited_bytes;
  // An empty image took no relay buffer when it came, so it must not give one up.
  bool has_begun = false;
  Address image = 0;
  for (std::uint32_t left = command.sends; left > 0; --left) {
    const auto piece = sends.take<SendDescriptor>();
    if (piece.bytes != 0 && !has_begun) {
      has_begun = true;
      image = begin_sending(command.sends_from_relay);
    }
    send(hal, image, piece, sends.take_ports(piece.hops));
  }
  if (command.keeps_some) sending_own_ = false;
  continue_or_signal(hal);
}

Address MigrationProgram::begin_sending(bool from_relay) {
  sending_own_ = !from_relay;
  return from_relay ? map_.relays[relayed_out_++ % 2] : 0;
}

void MigrationProgram::send(Hal& hal, Address image, const SendDescriptor& piece,
                            std::span<const Port> ports) {
  unsent_bytes_ += piece.bytes;
  for (ByteCount left = piece.bytes; left != 0;) {
    const Extent run = dirty_.is_tracking() ? dirty_.take(hal, left) : Extent{piece.offset, left};
    left -= run.bytes;
    send_in_order(hal, ports, {{}, image + run.start, run.bytes, run.start, piece.delay, true});
  }
}

void MigrationProgram::expect(Hal& hal, ByteCount bytes, bool into_relay,
                              bool place_is_free_in_time) {
  awaited_bytes_ = missing_bytes_ = bytes;
  Address buffer = 0;
  if (into_relay) {
    buffer = map_.relays[relayed_in_++ % 2];
  } else if (holds_unsent_ && !place_is_free_in_time) {
    buffer = map_.spare;
    parked_bytes_ = bytes;
  }
  hal.receive_into(buffer, bytes);
}

void MigrationProgram::on_sent(Hal& hal, ByteCount bytes) {
  unsent_bytes_ -= bytes;
  continue_or_signal(hal);
}

void MigrationProgram::on_received(Hal& hal, ByteCount /*offset*/, ByteCount bytes) {
  awaited_bytes_ -= bytes;
  missing_bytes_ -= bytes;
  continue_or_signal(hal);
}

void MigrationProgram::on_copied(Hal& hal) {
  parked_bytes_ = 0;
  reply(hal);
}

void MigrationProgram::continue_or_signal(Hal& hal) {
  if (unsent_bytes_ != 0 || awaited_bytes_ != 0) return;
  if (sending_own_) holds_unsent_ = false;
  if (parked_bytes_ != 0 && missing_bytes_ == 0 && !holds_unsent_) {
    hal.copy(0, map_.spare, parked_bytes_);
  } else {
    reply(hal);
  }
}

void MigrationProgram::reply(Hal& hal) const {
  const Reply state = parked_bytes_ != 0 ? Reply::kImageIsParked : Reply::kDone;
  hal.memory()[mailbox_] = static_cast<std::uint8_t>(state);
  hal.signal_done();
}

}  // namespace flitcube
