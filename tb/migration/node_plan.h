#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "sw/firmware/commands.h"
#include "tb/migration/images.h"
#include "tb/migration/waves.h"

namespace flitcube {

// The memory that a node needs for a migration. Buffers that it would never use are left out.
struct NodePlan {
  // Of its image at the start and at the end.
  ByteCount bytes_before = 0;
  ByteCount bytes_after = 0;
  ByteCount spare_bytes = 0;
  ByteCount relay_bytes = 0;
  unsigned relay_buffers = 0;
  // For the dirty pages of a live move.
  ByteCount map_bytes = 0;
  // For the frames of a paced or reliable move.
  ByteCount frames_bytes = 0;
  // For the longest command, after the buffers.
  ByteCount mailbox_bytes = sizeof(Opcode) + sizeof(SetUpCommand);

  ByteCount place_bytes() const { return std::max(bytes_before, bytes_after); }
  SetUpCommand set_up() const {
    const Address relay = place_bytes() + spare_bytes;
    return {place_bytes(), {relay, relay + relay_bytes}, bytes_before};
  }
  std::uint64_t map_at() const {
    return place_bytes() + spare_bytes + std::uint64_t{relay_buffers} * relay_bytes;
  }
  std::uint64_t frames_at() const { return map_at() + map_bytes; }
  std::uint64_t mailbox() const { return frames_at() + frames_bytes; }
};

std::map<NodeId, NodePlan> plan_nodes(const std::vector<Image>& images,
                                      const std::vector<Wave>& waves,
                                      const std::optional<Live>& live);

}  // namespace flitcube
