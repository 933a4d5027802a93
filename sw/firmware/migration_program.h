#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "sw/firmware/cube_paths.h"
#include "sw/firmware/hal.h"

namespace flitcube {

// The longest route that a node has room to write a header for.
inline constexpr std::size_t kMaxFirmwareHops = 255;

// Where one of an image's equal shares starts. They differ by at most one byte.
constexpr ByteCount share_start(ByteCount bytes, unsigned share, unsigned shares) {
  return bytes / shares * share + bytes % shares * share / shares;
}

// A node's image is at address 0.
struct MemoryMap {
  Address spare = 0;
  // For images that `stepwise` passes through: one fills while the other drains.
  std::array<Address, 2> relays{};
};

// The same for every node, which works out the rest.
struct MoveCommand {
  unsigned dimensions = 0;
  Subcube from;
  Subcube to;
  Strategy strategy = Strategy::kMultipath;
  ByteCount bytes = 0;
  // For `stepwise`: the hop to take now.
  unsigned step = 0;
};

struct SendDescriptor {
  std::span<const Hop> route;
  ByteCount offset = 0;
  ByteCount bytes = 0;
  Cycle delay = 0;
};

// One node's part of a move that the host has planned.
struct PlannedCommand {
  // Together they cover one image, or there are none.
  std::span<const SendDescriptor> sends;
  bool sends_from_relay = false;

  ByteCount incoming_bytes = 0;
  bool receives_into_relay = false;
  // The node's own image will have left before the first byte arrives.
  bool place_is_free_in_time = false;
};

// What every node runs. It signals done once a command's bytes have all left and arrived, and any
// image that can go to its place is there.
class MigrationProgram final : public Program {
 public:
  MigrationProgram(const MemoryMap& map, bool holds_image)
      : map_(map), holds_unsent_(holds_image) {}

  void run(Hal& hal, const MoveCommand& command);
  void run(Hal& hal, const PlannedCommand& command);

  void on_sent(Hal& hal, ByteCount bytes) override;
  void on_received(Hal& hal, ByteCount offset, ByteCount bytes) override;
  void on_copied(Hal& hal) override;

  // An image waits in the spare buffer for the node's own to leave.
  bool has_parked_image() const { return parked_bytes_ != 0; }

 private:
  void run_step(Hal& hal, const CubeMove& move, NodeId address, const MoveCommand& command);
  Address begin_sending(bool from_relay);
  void send(Hal& hal, Address image, const SendDescriptor& piece);
  void send(Hal& hal, Address image, const Path& path, ByteCount offset, ByteCount bytes);
  void expect(Hal& hal, ByteCount bytes, bool into_relay, bool place_is_free_in_time);
  void continue_or_signal(Hal& hal);

  MemoryMap map_;
  bool holds_unsent_;
  bool sending_own_ = false;
  ByteCount unsent_bytes_ = 0;
  ByteCount awaited_bytes_ = 0;
  ByteCount parked_bytes_ = 0;
  // Images pass through in the order of their arrival.
  unsigned relayed_in_ = 0;
  unsigned relayed_out_ = 0;
};

}  // namespace flitcube
