#include "models/fast/planes/energy_watch.h"

#include <algorithm>
#include <utility>

namespace flitcube::sliced {

EnergyWatch::EnergyWatch(FabricState& state)
    : state_(state),
      counter_(state.shape.router, state.shape.nodes, state.shape.links),
      buffers_(buffer(state.shape.nodes, 0)) {}

void EnergyWatch::on_arrived(NodeId node, unsigned lane) {
  buffers_[buffer(node, lane)].arrivals.push_back(state_.clock.tick);
}

void EnergyWatch::on_head(NodeId node, unsigned lane, std::uint64_t bits) {
  buffers_[buffer(node, lane)].head = bits;
}

void EnergyWatch::on_popped(NodeId node, unsigned lane) {
  Buffer& from = buffers_[buffer(node, lane)];
  const unsigned output = state_.shape.facts[state_.parcels.queue(node, lane).output_lane].channel;
  crossings_.push_back({buffer(node, lane), counter_.channel(node, output),
                        static_cast<EventCounter::Time>(from.arrivals.front()),
                        static_cast<EventCounter::Time>(state_.clock.tick),
                        std::exchange(from.head, std::nullopt),
                        !state_.planes.input(node, lane)[kBehind]});
  from.arrivals.pop_front();
}

void EnergyWatch::end_cycle() {
  // A multicast's flit shows late if its copy lags, and may then meet another at its output.
  if (state_.shape.router.multicast) {
    std::ranges::sort(crossings_, {},
                      [](const Crossing& one) { return std::pair(one.granted, one.buffer); });
  }
  const auto now = static_cast<EventCounter::Time>(state_.clock.tick);
  for (; !crossings_.empty() && counter_.is_due(crossings_.front(), now); crossings_.pop_front()) {
    counter_.count(crossings_.front());
  }
}

}  // namespace flitcube::sliced
