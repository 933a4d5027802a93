#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "models/fabric/observations.h"
#include "models/fabric/transfer.h"

namespace flitcube {

// What the scoreboard knows of a packet between its creation and its delivery.
struct alignas(64) PacketRecord {
  // Null while the record is free.
  Workload* owner = nullptr;
  std::uint32_t header_flits = 0;
  std::uint32_t flits_sent = 0;
  // Spent header flits count as received with the one that arrives.
  std::uint32_t flits_received = 0;
  bool from_memory = false;
  bool tells_of_tail = false;
  // The local channel by which it leaves, or after those the loop; and its class there.
  std::uint8_t channel = 0;
  VcClass first_class = VcClass::kAny;
  Account account = 0;
  // From memory only. `bytes_left` includes those of the transfer's later packets.
  ByteCount position = 0;
  ByteCount bytes_left = 0;
  std::uint64_t placement_sent = 0;
  std::uint64_t placement_received = 0;
  Delivery delivery;

  // Held in place if it fits, so that most packets touch no heap.
  std::array<std::uint8_t, 16> short_header{};
  std::vector<std::uint8_t> long_header;

  std::span<std::uint8_t> header(unsigned flit_bytes) {
    const std::size_t bytes = std::size_t{header_flits} * flit_bytes;
    if (bytes <= short_header.size()) return std::span(short_header).first(bytes);
    long_header.resize(bytes);
    return long_header;
  }

  TransferOwner& memory() const { return static_cast<TransferOwner&>(*owner); }
};

}  // namespace flitcube
