#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "sw/firmware/transport/transport_command.h"

namespace flitcube {

// Deals the bytes of one command's sends to their paths, a frame at a time. In a reliable move,
// what a path leaves unacknowledged goes to the others, or to a detour.
//
// A path is silent once it has had no acknowledgement for the timeout. If all are silent, the node
// tells the host, and each path gets one more frame and twice the time. A late acknowledgement
// revives a path, so heavy traffic costs only some frames sent twice. The host knows which links
// are dead. If all the node's paths cross one, it answers with a detour.
class FrameSender {
 public:
  explicit FrameSender(const TransportCommand& settings) : settings_(settings) {}

  // The sends of a command must together cover one range of an image, but for any gaps.
  void begin(Hal& hal);
  void add_path(Hal& hal, const Send& send);
  // As a DetourCommand says.
  void take_detour(Hal& hal, std::span<const Port> ports);

  // Starts the frames that are due, and notes the paths that have fallen silent. Returns the cycle
  // in which to call again, if nothing happens sooner.
  Cycle pump(Hal& hal);
  void on_left(Hal& hal, Address from);
  void on_ack(Hal& hal, const FrameHeader& ack);

  // Once all frames are through, returns their bytes a single time. Otherwise 0.
  ByteCount take_finished_bytes();
  Address first_byte() const { return image_ + offset_; }
  // Whether all paths have fallen silent since the last call.
  bool take_silence() { return std::exchange(has_met_silence_, false); }
  // No path has answered, even after many trials, or the host has none to offer.
  bool has_given_up() const { return trials_ > kMostTrials; }

 private:
  // Together they outlast any other move that may keep a link from this one.
  static constexpr unsigned kMostTrials = 32;

  std::uint32_t frames() const {
    return bytes_ == 0 ? 0 : divide_rounding_up(bytes_, settings_.frame_bytes);
  }
  void skip_to(Hal& hal, ByteCount offset);
  bool is_last_path(Hal& hal, const Send& send) const;
  Cycle deadline_for(Hal& hal, const PathState& path) const;
  void note_silences(Hal& hal);
  void take_frames_back(Hal& hal, unsigned index, PathState& path, PathState::Health health);
  bool may_take_a_frame(Hal& hal, const PathState& path);
  void send_frame(Hal& hal, unsigned index, PathState& path);
  PathState path_at(Hal& hal, unsigned index) const;
  void keep(Hal& hal, unsigned index, const PathState& path) const;

  const TransportCommand& settings_;
  // The range, and the image's address.
  ByteCount offset_ = 0;
  ByteCount bytes_ = 0;
  Address image_ = 0;
  // Within the range.
  ByteCount gap_bytes_ = 0;
  unsigned paths_ = 0;
  unsigned busy_paths_ = 0;
  std::uint32_t finished_frames_ = 0;
  // No earlier frame waits for a path, and no later one has had any.
  std::uint32_t first_waiting_ = 0;
  std::uint32_t first_new_ = 0;
  // Once a path has fallen silent, the others go past their quotas.
  bool has_lost_a_path_ = false;
  bool has_met_silence_ = false;
  unsigned trials_ = 0;
  // Timeouts have doubled this often.
  unsigned patience_ = 0;
};

}  // namespace flitcube
