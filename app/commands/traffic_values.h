#pragma once

#include <string_view>
#include <vector>

#include "models/config/config.h"
#include "tb/traffic/traffic_spec.h"

namespace flitcube {

// `8`, or lengths with weights such as `1:0.8,8:0.2`.
std::vector<PacketKind> parse_packet_kinds(std::string_view text);
// `ON:OFF`.
Burst parse_burst(std::string_view text);
// `PATTERN:RATE`, with packets of the default length or the longest that `config` allows.
TrafficSpec parse_background(std::string_view text, const Topology& topology, const Config& config);

}  // namespace flitcube
