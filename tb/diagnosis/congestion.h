#pragma once

#include <vector>

#include "tb/diagnosis/diagnosis.h"

namespace flitcube {

// Tells the roots of a saturated network's congestion from what is merely backed up. `channels`
// are those that were offered any flit, in order; there is at least one. With `shares_ejection`, a
// router's inputs compete for one ejection channel.
Congestion find_congestion(const std::vector<ChannelState>& channels, bool shares_ejection);

}  // namespace flitcube
