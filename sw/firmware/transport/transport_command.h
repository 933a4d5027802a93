#pragma once

#include <array>
#include <cstdint>

#include "sw/firmware/transport/frame.h"

namespace flitcube {

// What a sender knows of one path.
struct PathState {
  enum class Health : std::uint8_t { kLive, kSilent, kOnTrial };

  // The earliest cycle for its next frame, and the one by which an acknowledgement must come.
  Cycle due = 0;
  Cycle deadline = kNever;
  // The frames that the plan has left for it, and those that it has taken and not seen through.
  std::uint32_t quota = 0;
  std::uint32_t open_frames = 0;
  // Of the frame that has not left memory yet.
  Address leaving = 0;
  bool is_busy = false;
  Health health = Health::kLive;
  std::uint16_t hops = 0;
};

// How a node cuts its sends into frames. It comes before each command of such a move.
struct TransportCommand {
  static constexpr unsigned kQueuedAcks = 256;

  // From one frame of a path to the next, at the least.
  Cycle period = 0;
  // For an acknowledgement: so long, and so much more for each hop.
  Cycle timeout = 0;
  Cycle timeout_per_hop = 0;
  // Where the areas below start.
  Address work = 0;
  ByteCount frame_bytes = 0;
  // Room for the most that any command needs.
  std::uint32_t frames = 0;
  std::uint32_t paths = 0;
  std::uint32_t hops = 0;
  std::uint16_t epoch = 0;
  std::uint8_t ports = 0;
  bool is_reliable = false;
  // For a link's port at one end, its port at the other.
  std::array<Port, kMaxPorts + 2> way_back{};

  ByteCount ack_room() const { return sizeof(FrameHeader) + hops; }
  ByteCount frame_room() const { return ack_room() + (is_reliable ? frame_bytes : 0); }

  // A count for the host to read.
  Address bytes_resent() const { return work; }
  // These two are the receive buffer.
  Address ack_in(unsigned port) const { return work + sizeof(std::uint64_t) + port * ack_room(); }
  Address frame_in(unsigned path) const { return ack_in(ports) + path * frame_room(); }
  Address frame_out(unsigned path) const { return frame_in(paths + path); }
  Address ack_out(unsigned index) const { return frame_out(paths) + index * ack_room(); }
  Address path_table() const { return ack_out(is_reliable ? kQueuedAcks : 0); }
  // Each has an entry for every frame of an image.
  Address sent_table() const { return path_table() + paths * sizeof(PathState); }
  Address received_table() const { return sent_table() + frames * sizeof(std::uint16_t); }
  Address end() const { return received_table() + frames; }
};

}  // namespace flitcube
