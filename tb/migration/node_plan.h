#pragma once

#include <map>
#include <vector>

#include "sw/firmware/migration_program.h"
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

  ByteCount place_bytes() const { return std::max(bytes_before, bytes_after); }
  MemoryMap map() const {
    const Address relay = place_bytes() + spare_bytes;
    return {place_bytes(), {relay, relay + relay_bytes}};
  }
  std::uint64_t memory_bytes() const { return std::uint64_t{map().relays[1]} + relay_bytes; }
};

std::map<NodeId, NodePlan> plan_nodes(const std::vector<Image>& images,
                                      const std::vector<Wave>& waves);

}  // namespace flitcube
