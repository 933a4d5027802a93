#pragma once

#include <cstdint>
#include <vector>

#include "models/fabric/fabric_options.h"
#include "sw/base/types.h"

namespace flitcube {

// The `size` addresses from `base` on belong to `node`, whose target sees them from `local` on.
struct TlmRegion {
  std::uint64_t base = 0;
  std::uint64_t size = 0;
  NodeId node = 0;
  std::uint32_t local = 0;
};

struct TlmOptions {
  // Empty means that the upper 32 bits of an address name the node.
  std::vector<TlmRegion> address_map;
  // A target gets a call while it is still in others, and a non-blocking initiator gets END_REQ
  // once its request has left the node.
  bool concurrent = false;
  // Otherwise it is an error if a target that waits holds up another call for this many cycles.
  Cycle call_timeout = 1'000'000;
  FabricOptions fabric;
};

}  // namespace flitcube
