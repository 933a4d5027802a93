#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "sw/firmware/cube_paths.h"
#include "sw/firmware/records.h"

// What a host and the migration program say to each other, as bytes in the node's memory. A command
// is an Opcode and then the record of that name. Before it signals, the program writes a Reply over
// the start of the latest command.
namespace flitcube {

enum class Opcode : std::uint8_t { kSetUp, kMove, kPlanned, kTransport, kDetour, kScan, kSettle };

enum class Reply : std::uint8_t {
  kDone,
  // An image waits in the spare buffer for the node's own to leave.
  kImageIsParked,
  // In a reliable move. The node keeps its image.
  kLostAllPaths,
  // In a reliable move. The node goes on trying them, and replies again.
  kAllPathsAreSilent,
};

// The first command, which has no reply. A node's image is at address 0.
struct SetUpCommand {
  Address spare = 0;
  // For images that `stepwise` passes through: one fills while the other drains.
  std::array<Address, 2> relays{};
  // Of the image that the node starts with.
  ByteCount image_bytes = 0;
};

// The same for every node, which works out the rest.
struct MoveCommand {
  Subcube from;
  Subcube to;
  ByteCount bytes = 0;
  std::uint8_t dimensions = 0;
  Strategy strategy = Strategy::kMultipath;
  // For `stepwise`: the hop to take now.
  std::uint16_t step = 0;
};

// One node's part of a move that the host has planned. Its sends follow it, and together cover one
// image or a part of one, or there are none.
struct PlannedCommand {
  std::uint32_t sends = 0;
  // Of an image that begins to arrive now.
  ByteCount incoming_bytes = 0;
  // What arrives under this command, of that image or of one that began earlier.
  ByteCount awaited_bytes = 0;
  bool sends_from_relay = false;
  bool receives_into_relay = false;
  // The node's own image will have left before the first byte arrives.
  bool place_is_free_in_time = false;
  // A later command sends the rest of the image.
  bool keeps_some = false;
};

// The ports of its route follow it.
struct SendDescriptor {
  Cycle delay = 0;
  ByteCount offset = 0;
  ByteCount bytes = 0;
  std::uint64_t hops = 0;
};

// To a node in a reliable move: its paths are dead, and the rest of its frames go from node to node
// by the ports that follow. With none, it gives up.
struct DetourCommand {
  std::uint8_t hops = 0;
};

// Begins a round of a live move. The node finds the pages that its job has written, which the first
// time are all, and replies with their bytes in a ByteCount behind the Reply. The sends of later
// PlannedCommands take those bytes in their order, whatever their offsets.
//
// Opcode::kSettle ends the move, and has no record: an image that is parked may go to its place.
struct ScanCommand {
  // Room for a bit a page, in whole words.
  Address map = 0;
  ByteCount image_bytes = 0;
  ByteCount page_bytes = 0;
  // 1 if the pages of the scan before have not been sent.
  std::uint32_t keeps_last = 0;
};

// Takes one record after another from a command.
class CommandReader {
 public:
  explicit CommandReader(const std::uint8_t* bytes) : next_(bytes) {}

  template <Record T>
  T take() {
    T record;
    std::memcpy(&record, next_, sizeof record);
    next_ += sizeof record;
    return record;
  }

  std::span<const Port> take_ports(std::size_t count) {
    next_ += count;
    return {next_ - count, count};
  }

 private:
  const std::uint8_t* next_;
};

}  // namespace flitcube
