#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/fabric/fabric.h"

namespace flitcube {

// One of the routers on a packet's way.
struct Stop {
  // The first has no way in, and the last none out.
  Port in = 0;
  Port out = 0;
  bool has_rtl = true;
  // The traits of the link out.
  unsigned cycles = 0;
  unsigned cycles_per_flit = 1;
  // The first and the last may be endpoints that are plugged in.
  bool has_router = true;

  friend auto operator<=>(const Stop&, const Stop&) = default;
};

using Way = std::vector<Stop>;

// Of plain links, by one port after another.
Way any_way(std::size_t hops, unsigned ports);

// Builds just these routers, of `ports` links each, and sends one packet through them. Returns its
// latency; nothing if it does not arrive.
std::optional<Cycle> lone_latency(const Way& way, unsigned ports, Config config,
                                  FabricOptions options, std::uint32_t payload_flits);

}  // namespace flitcube
