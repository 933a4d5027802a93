#pragma once

#include <array>

#include "sw/firmware/commands.h"
#include "sw/firmware/transport/frame_sender.h"

namespace flitcube {

// Stands between a program and its node, and carries that program's sends in frames: paced, or
// checked and acknowledged, or both. To the program it is the node.
//
// In a reliable move, the receiver takes a frame into a buffer of its own. If length and checksum
// are right, it copies the payload into place, unless it has that already, and acknowledges it.
// The sender keeps its image until every frame is acknowledged.
//
// An acknowledgement goes back along its frame's path, and each node on the way takes it in and
// sends it on. A packet of one hop holds no channel while it waits for another, so it can close no
// deadlock. On a detour the frames travel so too, and any route will do.
class TransportProgram final : public Program, private Hal {
 public:
  // `inner` may send only from on_command(). It hears of those sends as of one. Frames may be
  // relayed, so it is not told their source.
  explicit TransportProgram(Program& inner) : inner_(inner) {}

  void on_start(Hal& hal) override;
  void on_command(Hal& hal, Address address, ByteCount bytes) override;
  void on_sent_from(Hal& hal, Address from, ByteCount bytes) override;
  void on_received(Hal& hal, ByteCount offset, ByteCount bytes) override;
  void on_copied(Hal& /*hal*/) override { inner_.on_copied(*this); }
  void on_timer(Hal& hal) override;

 private:
  NodeId node() const override { return hal_->node(); }
  NodeId node_count() const override { return hal_->node_count(); }
  FirmwareRoute route_to(NodeId target) const override { return hal_->route_to(target); }
  const PacketFormat& format() const override { return hal_->format(); }
  std::span<std::uint8_t> memory() override { return hal_->memory(); }
  void send(const Send& send) override { sender_.add_path(*hal_, send); }
  void receive_into(Address base, ByteCount bytes) override;
  void copy(Address to, Address from, ByteCount bytes) override { hal_->copy(to, from, bytes); }
  void signal_done() override { hal_->signal_done(); }
  void track_writes(ByteCount bytes, ByteCount page) override { hal_->track_writes(bytes, page); }
  std::uint32_t take_dirty_pages(std::uint32_t word) override {
    return hal_->take_dirty_pages(word);
  }
  Cycle read_clock() const override { return hal_->read_clock(); }
  void start_timer(Cycle delay) override;
  void stop_timer() override;

  void set_up(const TransportCommand& settings);
  // False for a frame that has come before.
  bool accept(Address frame, const FrameHeader& header);
  void pass_back(Address frame, FrameHeader ack);
  void pass_on(Address frame, FrameHeader header, Port port);
  void carry_on();
  void reply(Reply state);
  void wind_timer();

  Program& inner_;
  Hal* hal_ = nullptr;
  TransportCommand settings_;
  FrameSender sender_{settings_};
  Address mailbox_ = 0;
  // Where the inner program wants what arrives.
  Address buffer_ = 0;
  // The sender and the inner program share the node's one timer.
  Cycle alarm_ = kNever;
  Cycle inner_alarm_ = kNever;
  std::array<bool, TransportCommand::kShortOutboxes + TransportCommand::kLongOutboxes>
      outbox_is_full_{};
  bool has_reported_failure_ = false;
};

}  // namespace flitcube
