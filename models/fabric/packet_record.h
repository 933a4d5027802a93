#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "models/fabric/observations.h"
#include "models/fabric/workload.h"

namespace flitcube {

// Programs that reach each other, and no others. Placements have no bit to spare, so a packet's
// group and source travel beside its flits, with the tag.
enum class Group : std::uint64_t {};
inline constexpr Group kNoGroup{};

// What the scoreboard knows of a packet between its creation and its delivery.
struct alignas(64) PacketRecord {
  // Of a pattern.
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
  // Those still on their way. The record is free once there is none.
  std::uint16_t tails = 0;
  // By a link that died. Each part has a tail, and none is checked.
  bool is_cut = false;
  // The scoreboard has its stops.
  bool is_multicast = false;
  // Of an adaptive packet: the source's choice.
  Port first_port = 0;
  // From memory only. `bytes_left` includes those of the transfer's later packets.
  ByteCount position = 0;
  ByteCount bytes_left = 0;
  std::uint64_t placement = 0;
  Group group = kNoGroup;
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

  // At least eight bytes can be read from here.
  const std::uint8_t* header_start(unsigned flit_bytes) const {
    const bool is_short = std::size_t{header_flits} * flit_bytes <= short_header.size();
    return is_short ? short_header.data() : long_header.data();
  }

  // A transfer's label is the address of its first byte.
  std::uint32_t from() const { return static_cast<std::uint32_t>(delivery.label); }

  void begin() {
    flits_sent = 0;
    flits_received = 0;
    tails = 1;
    is_cut = false;
  }
};

}  // namespace flitcube
