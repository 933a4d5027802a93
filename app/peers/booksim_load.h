#pragma once

#include <optional>

#include "app/peers/booksim_keys.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// Gives `spec` its packets, rate and bursts. `rate` is that of --rate.
void translate_load(BookSimKeys& keys, std::optional<double> rate, TrafficSpec& spec);

// Gives the requests and replies of `spec` their classes of virtual channel, if its routes leave
// those free.
void translate_vc_ranges(BookSimKeys& keys, const Topology& topology, TrafficSpec& spec);

}  // namespace flitcube
