// How the Scoreboard follows the copies of a multicast, which all carry one tag.
#include <algorithm>

#include "models/fabric/scoreboard.h"
#include "sw/base/input_error.h"

namespace flitcube {

// None for a route that drops no copy.
std::vector<Scoreboard::Stop> Scoreboard::stops_of(NodeId source, NodeId target,
                                                   std::span<const Hop> route) const {
  std::vector<Stop> stops;
  NodeId node = source;
  for (std::size_t step = 0; step < route.size(); ++step) {
    if (route[step].drops_copy) stops.push_back({node, hops_of(source, node, route.first(step))});
    const std::optional<Channel> far = topology_.reverse({node, route[step].port});
    if (!far) throw InputError("a route must follow working links");
    node = far->node;
  }
  if (stops.empty()) return stops;
  if (!config_.router.multicast || has_dying_links_) {
    throw InputError("a route that drops copies needs router.multicast, and links that last");
  }
  stops.push_back({target, hops_of(source, target, route)});
  std::ranges::sort(stops, {}, &Stop::node);
  if (route[0].drops_copy || stops.back().node >= topology_.endpoint_count() ||
      std::ranges::adjacent_find(stops, {}, &Stop::node) != stops.end()) {
    throw InputError(
        "a multicast reaches only endpoints, each once, and none before its first hop");
  }
  return stops;
}

void Scoreboard::set_stops(Tag tag, std::vector<Stop> stops) {
  records_[tag].is_multicast = !stops.empty();
  if (stops.empty()) return;
  for (Stop& stop : stops) stop = {stop.node, stop.hops};
  // Of a multicast, this counts the tails that have arrived.
  records_[tag].flits_received = 0;
  if (tag >= stops_.size()) stops_.resize(tag + 1);
  stops_[tag] = std::move(stops);
}

Scoreboard::Stop* Scoreboard::stop_at(NodeId node, Tag tag) {
  const auto found = std::ranges::lower_bound(stops_[tag], node, {}, &Stop::node);
  return found != stops_[tag].end() && found->node == node ? &*found : nullptr;
}

bool Scoreboard::check_multicast_head(NodeId node, Tag tag) {
  Stop* const stop = stop_at(node, tag);
  if (stop == nullptr) return report_astray(records_[tag], node);
  if (stop->flits_received != 0) return report(node, "a copy that it already has");
  stop->flits_received = records_[tag].header_flits - 1;
  return true;
}

void Scoreboard::on_multicast_tail_received(Tag tag, Cycle now, const Arrival& arrival) {
  PacketRecord& packet = records_[tag];
  Workload* const owner = packet.owner;
  Delivery delivery = packet.delivery;
  delivery.delivered = now;
  delivery.offset = arrival.offset;
  delivery.bytes = arrival.bytes;
  if (++packet.flits_received == stops_[tag].size()) {
    discard(tag);
    if (tracer_ != nullptr) tracer_->on_delivery(tag, delivery);
  } else {
    delivery.is_last = false;
  }
  delivery.is_copy = delivery.target != arrival.target;
  delivery.target = arrival.target;
  delivery.hops = stop_at(arrival.target, tag)->hops;
  if (owner != nullptr) owner->on_delivery(delivery);
}

}  // namespace flitcube
