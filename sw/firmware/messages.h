#pragma once

#include <array>
#include <cstdint>

#include "sw/firmware/hal.h"

namespace flitcube {

// A program that sends whole messages to any node, and takes them into buffers that it has posted.
// Those of one sender come in their order.
//
// A sender first offers the length. The target answers with the address of a buffer once it has
// one, and only then do the bytes leave. So no message is lost, and none waits in the network.
class MessageProgram : public Program {
 public:
  static constexpr std::size_t kMostPosted = 64;
  static constexpr std::size_t kMostUnsent = 64;

  // Of the desk, which is memory for the protocol. It has the same address on every node, and
  // starts as zeros.
  static constexpr ByteCount desk_bytes(NodeId nodes) { return nodes * sizeof(Peer); }

 protected:
  ~MessageProgram() = default;

  // In on_start(), before the two below. It sets the receive buffer.
  void open_desk(Hal& hal, Address desk);
  // A message takes the oldest buffer that is long enough, and waits while there is none. False if
  // kMostPosted are waiting already.
  [[nodiscard]] bool post(Hal& hal, Address buffer, ByteCount room);
  // False if kMostUnsent are waiting for their targets' buffers.
  [[nodiscard]] bool send_message(Hal& hal, NodeId target, Address from, ByteCount bytes);

  // The buffer is the program's again.
  virtual void on_message(Hal& hal, NodeId source, Address buffer, ByteCount bytes) = 0;
  // The bytes have left, and may be changed.
  virtual void on_message_sent(Hal& /*hal*/, Address /*from*/, ByteCount /*bytes*/) {}

 private:
  enum Note : std::uint8_t { kOffer, kAnswer, kEmptyMessage, kNotes };

  // The desk has one for each node.
  struct Peer {
    // That node writes these, so they are never stored with the rest.
    std::array<std::uint32_t, kNotes> heard{};
    struct State {
      std::array<std::uint32_t, kNotes> said{};
      // A note can come in several packets.
      std::array<std::uint8_t, kNotes> bytes_heard{};
      bool is_arriving = false;
      Address buffer = 0;
      ByteCount bytes = 0;
      ByteCount missing = 0;
      // Among the offers that wait for a buffer.
      NodeId next = 0;
    } state;
  };
  struct Posted {
    Address buffer;
    ByteCount room;
  };
  struct Unsent {
    NodeId target;
    Address from;
    ByteCount bytes;
  };

  static constexpr NodeId kNobody = ~NodeId{0};

  void on_received_from(Hal& hal, NodeId source, ByteCount offset, ByteCount bytes) final;
  void on_sent_from(Hal& hal, Address from, ByteCount bytes) final;

  Address place_of(NodeId peer) const { return desk_ + peer * sizeof(Peer); }
  bool is_on_desk(Hal& hal, Address address) const;
  Peer::State state_of(Hal& hal, NodeId peer) const;
  void keep(Hal& hal, NodeId peer, const Peer::State& state) const;
  std::uint32_t heard(Hal& hal, NodeId peer, Note note) const;
  void say(Hal& hal, NodeId peer, Note note, std::uint32_t value) const;
  const Unsent* oldest_for(NodeId target) const;

  void send_oldest(Hal& hal, NodeId target);
  void queue_offer(Hal& hal, NodeId source);
  void set_next(Hal& hal, NodeId before, NodeId next);
  void answer_offers(Hal& hal);
  void deliver(Hal& hal, NodeId source);

  Address desk_ = 0;
  NodeId first_offer_ = kNobody;
  NodeId last_offer_ = kNobody;
  BoundedList<Posted, kMostPosted> posted_;
  BoundedList<Unsent, kMostUnsent> unsent_;
};

}  // namespace flitcube
