#include "models/fast/lanes/lane_events.h"

#include <algorithm>

namespace flitcube {

[[gnu::noinline]] void LaneEvents::before_burst(Lane& input, Tick horizon) {
  burst_.clear();
  const auto most = std::min<std::uint64_t>(input.flits(), horizon - lanes_.now());
  for (std::uint64_t flit = 0; flit < most; ++flit) {
    burst_.push_back(lanes_.slot(input, input.read + flit));
  }
}

[[gnu::noinline]] void LaneEvents::after_burst(Lane& input, std::uint32_t flits) {
  for (std::uint32_t flit = 0; flit < flits; ++flit) {
    const RingSlot emptied = lanes_.slot(input, input.read - flits + flit);
    on_crossing(input, burst_[flit], emptied.credit_back() - input.credit_delay);
  }
}

std::uint32_t LaneEvents::memory(Lane& input) const {
  const Tick due = input.flits() != 0 ? lanes_.front(input).arrival() : lanes_.now() + 1;
  return counter_.memory(buffer(input), output(input), lanes_.unwound(due),
                         lanes_.unwound(lanes_.now()));
}

}  // namespace flitcube
