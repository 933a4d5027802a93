#pragma once

#include <optional>

#include "app/peers/booksim_keys.h"
#include "tb/traffic/traffic_spec.h"

namespace flitcube {

// Gives `spec` its packets, rate and bursts, and the classes of requests and replies, for which it
// needs its routing. `rate` is that of --rate.
void translate_load(BookSimKeys& keys, std::optional<double> rate, TrafficSpec& spec);

}  // namespace flitcube
