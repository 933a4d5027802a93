#pragma once

#include <vector>

#include "tb/diagnosis/diagnosis.h"

namespace flitcube {

// Tells the roots of a saturated network's congestion from what is merely backed up. `channels`
// are those that were offered any flit, in order; there is at least one. With `shares_ejection`, a
// router's inputs compete for one ejection channel.
//
// A packet that cannot go on keeps its buffers, so congestion spreads backwards. The links behind
// stand idle for want of credits, and widening them would not help. The roots are where the waiting
// ends. The causes are tried in turn: full channels, overhead, contention, and else blocking. Each
// goes by thresholds, so near one the cause may change with the seed.
Congestion find_congestion(const std::vector<ChannelState>& channels, bool shares_ejection);

}  // namespace flitcube
