#pragma once

#include "app/cli/invocation.h"
#include "app/peers/booksim_keys.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// Opens the file's network in `invocation`, less the links that are to fail, and gives `spec` its
// routes. It needs the router's settings. Null if the network is a cause of refusal.
const Topology* translate_network(BookSimKeys& keys, Invocation& invocation, TrafficSpec& spec);

}  // namespace flitcube
