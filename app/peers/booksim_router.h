#pragma once

#include <vector>

#include "app/peers/booksim_keys.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// Turns the keys of BookSim's router into our `router.*`, `node.*` and `link.credit_delay`.
void translate_router(BookSimKeys& keys);

// The one key of the router that matters only for some packets.
void judge_switch_holding(BookSimKeys& keys, const std::vector<PacketKind>& kinds);

}  // namespace flitcube
