#pragma once

#include <string>

#include "tb/cli/command.h"
#include "tb/traffic/saturation.h"
#include "tb/traffic/traffic.h"

// Results of synthetic traffic, for people and as JSON.
namespace flitcube {

// Every figure is null if no packet was measured.
Json latency_json(const LatencyRecord& latency);

// All but the verdict.
void add_traffic(Outcome& outcome, const TrafficResult& result);
void add_saturation(Outcome& outcome, const SaturationSearch& search);
// For --html.
Json traffic_detail(const TrafficResult& result);
std::string channels_csv(const TrafficResult& result);

}  // namespace flitcube
