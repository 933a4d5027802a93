#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "models/fabric/fabric.h"
#include "models/fabric/residents.h"

namespace flitcube {

// Carries messages of bytes through a fabric, over the topology's own routes.
class Courier final : private Workload {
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
  // The memory at both ends of one message, which is a group of its own.
  class Journey final : public Resident {
   public:
    Journey(Courier& courier, Message sent)
        : message(std::move(sent)), courier_(courier), received_(message.bytes.size()) {}

    std::span<const std::uint8_t> read(std::uint32_t address, ByteCount bytes) override {
      return std::span(message.bytes).subspan(address, bytes);
    }
    void on_sent(std::uint32_t from, ByteCount bytes) override;
    void write(ByteCount offset, std::span<const std::uint8_t> bytes) override;
    void on_received(const Arrival& arrival) override;

    Message message;

   private:
    Courier& courier_;
    Bytes received_;
    std::size_t delivered_bytes_ = 0;
  };

  void on_wake(Cycle now) override;
  void end(Group group);

  Fabric& fabric_;
  std::deque<Message> starting_;
  std::map<Group, Journey> journeys_;
  std::string damage_;
};

}  // namespace flitcube
