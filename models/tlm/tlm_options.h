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
  // once its request has left the node. Without this, a target gets one call at a time.
  bool concurrent = true;
  // It is an error if a target waits for this many cycles while it holds up another call, or while
  // the network has no work.
  Cycle call_timeout = 1'000'000;
  FabricOptions fabric;
};

}  // namespace flitcube
