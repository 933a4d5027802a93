#pragma once

#include <cstdint>
#include <optional>

#include "sw/firmware/hal.h"

namespace flitcube {

// Opens a frame of a reliable move, or its acknowledgement. The ports of its path follow, and then
// the payload.
struct FrameHeader {
  // CRC-32 of all that follows.
  std::uint32_t checksum = 0;
  // Of the payload, in the image.
  ByteCount offset = 0;
  // Of the payload; 0 in an acknowledgement.
  std::uint16_t bytes = 0;
  // Which of its sender's paths it takes.
  std::uint16_t path = 0;
  // Tells the frames of one command from the late ones of another.
  std::uint16_t epoch = 0;
  // In an acknowledgement, those that it has still to go back.
  std::uint8_t hops = 0;
  // On a detour, those that a frame has still to go. Otherwise 0.
  std::uint8_t hops_ahead = 0;

  ByteCount payload_start() const { return sizeof(FrameHeader) + hops; }
  ByteCount length() const { return payload_start() + bytes; }
};

// Writes `header`, with its checksum, before the ports and payload that are in place.
void seal_frame(Hal& hal, Address frame, FrameHeader header);
// The header, if a frame of just `length` bytes is there, and its checksum is right.
std::optional<FrameHeader> open_frame(Hal& hal, Address frame, ByteCount length);

}  // namespace flitcube
