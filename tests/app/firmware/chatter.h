#pragma once

#include "sw/firmware/messages.h"
#include "sw/firmware/records.h"

namespace flitcube {

// For both cores. Each node sends kEach messages of many lengths to every node, itself included,
// and has only two buffers. It signals once it has them all, whole and in order.
class Chatter final : public MessageProgram {
 public:
  static constexpr unsigned kEach = 3;
  static constexpr NodeId kMostNodes = 16;
  static constexpr ByteCount kRoom = 400;
  static constexpr Address kDesk = 4 * kRoom;
  static constexpr ByteCount kMemoryBytes = kDesk + desk_bytes(kMostNodes);

 private:
  static ByteCount length(NodeId source, NodeId target, unsigned index) {
    return (source + target + index) % 5 == 0 ? 0
                                              : (source * 131 + target * 57 + index * 201) % kRoom;
  }

  void on_start(Hal& hal) override {
    open_desk(hal, kDesk);
    for (Address at = 0; at < 2 * kRoom; ++at) hal.memory()[at] = at + hal.node();
    is_right_ = post(hal, 2 * kRoom, kRoom) && post(hal, 3 * kRoom, kRoom);
    for (unsigned index = 0; index < kEach; ++index) {
      for (NodeId target = 0; target < hal.node_count(); ++target) {
        is_right_ &= send_message(hal, target, index, length(hal.node(), target, index));
      }
    }
  }

  void on_message(Hal& hal, NodeId source, Address buffer, ByteCount bytes) override {
    const unsigned index = heard_[source]++;
    is_right_ &= bytes == length(source, hal.node(), index);
    for (Address at = 0; at < bytes; ++at) {
      is_right_ &= hal.memory()[buffer + at] == static_cast<std::uint8_t>(index + at + source);
    }
    is_right_ &= post(hal, buffer, kRoom);
    count(hal);
  }

  void on_message_sent(Hal& hal, Address /*from*/, ByteCount /*bytes*/) override { count(hal); }

  void count(Hal& hal) {
    if (++events_ == 2 * kEach * hal.node_count() && is_right_) hal.signal_done();
  }

  std::array<unsigned, kMostNodes> heard_{};
  unsigned events_ = 0;
  bool is_right_ = true;
};

}  // namespace flitcube
