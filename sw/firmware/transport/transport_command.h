#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "sw/firmware/transport/frame.h"

namespace flitcube {

// What a sender knows of one path.
struct PathState {
  enum class Health : std::uint8_t { kLive, kSilent, kOnTrial, kDead };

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
  std::uint8_t hops = 0;
  // Each node on it takes a frame in, and sends it on.
  bool is_detour = false;
};

// How a node cuts its sends into frames. It comes before each command of such a move.
struct TransportCommand {
  // What a node can hold for its neighbours: acknowledgements, and anything as long as a frame.
  static constexpr unsigned kShortOutboxes = 256;
  static constexpr unsigned kLongOutboxes = 16;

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
  std::uint16_t paths = 0;
  // 1 for a live move. Its sends rise, and may leave whole frames out; a path can have several.
  std::uint16_t has_gaps = 0;
  std::uint16_t hops = 0;
  // 0 leaves no room for detours.
  std::uint8_t detour_hops = 0;
  // A core that takes time must be done with a frame before the next one lands on it.
  bool awaits_each_ack = false;
  std::uint16_t epoch = 0;
  std::uint8_t ports = 0;
  bool is_reliable = false;
  // For a link's port at one end, its port at the other.
  std::array<Port, kMaxPorts> way_back{};

  ByteCount ack_room() const { return sizeof(FrameHeader) + hops; }
  ByteCount frame_room() const {
    return sizeof(FrameHeader) + std::max<ByteCount>(hops, detour_hops) +
           (is_reliable ? frame_bytes : 0);
  }
  ByteCount inbox_room() const { return detour_hops != 0 ? frame_room() : ack_room(); }
  unsigned outboxes() const {
    return (is_reliable ? kShortOutboxes : 0) + (detour_hops != 0 ? kLongOutboxes : 0);
  }
  unsigned paths_with_detour() const { return paths + (detour_hops != 0 ? 1 : 0); }

  // A count for the host to read.
  Address bytes_resent() const { return work; }
  // These two are the receive buffer. What goes from node to node arrives in its link's inbox.
  Address inbox(unsigned port) const { return work + sizeof(std::uint64_t) + port * inbox_room(); }
  Address frame_in(unsigned path) const { return inbox(ports) + path * frame_room(); }
  Address frame_out(unsigned path) const { return frame_in(paths + path); }
  Address outbox(unsigned index) const {
    const unsigned short_ones = std::min(index, kShortOutboxes);
    return frame_out(paths_with_detour()) + short_ones * ack_room() +
           (index - short_ones) * frame_room();
  }
  Address path_table() const { return outbox(outboxes()); }
  // Each has an entry for every frame of an image.
  Address sent_table() const { return path_table() + paths_with_detour() * sizeof(PathState); }
  Address received_table() const { return sent_table() + frames * sizeof(std::uint16_t); }
  Address end() const { return received_table() + frames; }

  // Of what leaves by `port`, in the neighbour's receive buffer.
  ByteCount offset_beyond(Port port) const { return way_back[port] * inbox_room(); }
};

}  // namespace flitcube
