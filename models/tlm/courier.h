#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "models/fabric/fabric.h"
#include "models/fabric/transfer.h"

namespace flitcube {

// Carries messages of bytes through a fabric, over the topology's own routes.
class Courier final : private TransferOwner {
 public:
  using Bytes = std::vector<std::uint8_t>;

  struct Message {
    NodeId source = 0;
    NodeId target = 0;
    // Not empty.
    Bytes bytes;
    // Gets the bytes that came out of the network, in the cycle of their last flit.
    std::function<void(Bytes)> on_arrival;
    // If there is one, it is called in the cycle after the last byte has left the source.
    std::function<void()> on_left;
  };

  explicit Courier(Fabric& fabric) : fabric_(fabric) {}

  // The message leaves after `node.startup_cycles`.
  void send(Message message);
  // Between cycles: why a message will never arrive, or nothing.
  std::string fault() const;

 private:
  struct Journey {
    Message message;
    Bytes received;
    std::size_t delivered_bytes = 0;
  };

  void on_wake(Cycle now) override;
  std::span<const std::uint8_t> read(std::uint64_t label, ByteCount position,
                                     ByteCount bytes) override;
  void write(std::uint64_t label, NodeId target, ByteCount offset,
             std::span<const std::uint8_t> bytes) override;
  void on_sent(std::uint64_t label) override;
  void on_delivery(const Delivery& delivery) override;

  Fabric& fabric_;
  std::deque<Message> starting_;
  std::map<std::uint64_t, Journey> journeys_;
  std::uint64_t next_label_ = 0;
  std::string damage_;
};

}  // namespace flitcube
