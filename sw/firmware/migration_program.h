#pragma once

#include <span>

#include "sw/firmware/commands.h"
#include "sw/firmware/dirty_pages.h"
#include "sw/firmware/sending.h"

namespace flitcube {

// What every node runs in a move. It works out its own paths, or takes those that the host has
// planned, and starts a send on each. Every packet carries its offset in the image, so they may
// arrive in any order. An image that arrives before the node's own has left is parked in the spare
// buffer, and copied into place later.
//
// It signals done once a command's bytes have all left and arrived, and any image that can go to
// its place is there.
class MigrationProgram final : public Program {
 public:
  void on_command(Hal& hal, Address address, ByteCount bytes) override;
  void on_sent(Hal& hal, ByteCount bytes) override;
  void on_received(Hal& hal, ByteCount offset, ByteCount bytes) override;
  void on_copied(Hal& hal) override;

 private:
  void run(Hal& hal, const MoveCommand& command);
  void run(Hal& hal, const PlannedCommand& command, CommandReader sends);
  void run_step(Hal& hal, const CubeMove& move, NodeId address, const MoveCommand& command);
  Address begin_sending(bool from_relay);
  void send(Hal& hal, Address image, const SendDescriptor& piece, std::span<const Port> ports);
  void expect(Hal& hal, ByteCount bytes, bool into_relay, bool place_is_free_in_time);
  void continue_or_signal(Hal& hal);
  void reply(Hal& hal) const;

  SetUpCommand map_;
  DirtyPages dirty_;
  Address mailbox_ = 0;
  bool holds_unsent_ = false;
  bool sending_own_ = false;
  ByteCount unsent_bytes_ = 0;
  ByteCount awaited_bytes_ = 0;
  // Of the image that is arriving, under this command or a later one.
  ByteCount missing_bytes_ = 0;
  ByteCount parked_bytes_ = 0;
  // Images pass through in the order of their arrival.
  unsigned relayed_in_ = 0;
  unsigned relayed_out_ = 0;
};

}  // namespace flitcube
