#pragma once

#include <vector>

#include "app/cli/values.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// `8`, or lengths with weights such as `1:0.8,8:0.2`.
Values<std::vector<PacketKind>> packet_kinds();
// The same in bytes of payload, such as `8:0.8,1KiB:0.2`. The kinds' flits are left to be set.
Values<std::vector<PacketKind>> payload_kinds();
// `ON:OFF`.
Values<Burst> burst_lengths();

}  // namespace flitcube
