#pragma once

#include "models/config/config.h"
#include "sw/compaction/concurrent.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// The timing contract, as the concurrent planner takes it.
SendTiming send_timing(const Config& config, const PacketFormat& format);

// No channel delivers `load` bytes of images sooner.
Cycle channel_cycles_at_least(const Config& config, double load);

}  // namespace flitcube
