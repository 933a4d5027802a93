#include "tb/workloads/traffic/fanout.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "tb/experiment/seat.h"
#include "tb/workloads/traffic/sources.h"

namespace flitcube {

Fanout::Fanout(Seat& seat, Workload& owner, PacketMaker& maker, unsigned count, NodeId choices)
    : seat_(seat), owner_(owner), maker_(maker), count_(count), ranks_(choices) {
  std::iota(ranks_.begin(), ranks_.end(), 0);
}

Packet Fanout::make(NodeId source, const std::vector<NodeId>& targets, PacketLength length) {
  direct_.clear();
  Packet furthest;
  for (std::size_t drawn = 0; drawn < ranks_.size() && direct_.size() < count_; ++drawn) {
    std::swap(ranks_[drawn], ranks_[drawn + maker_.random().below(ranks_.size() - drawn)]);
    const NodeId target = Sources::node_of(ranks_[drawn], targets);
    if (target == source) continue;
    const Packet packet = maker_.make(source, target, length);
    direct_.push_back({target, {packet.route.begin(), packet.route.end()}});
    if (packet.route.size() < furthest.route.size()) continue;
    furthest = packet;
    furthest.route = direct_.back().route;
  }
  return furthest;
}

void Fanout::send(const Packet& whole, const std::function<void(const Packet&)>& inject) {
  const Topology& topology = seat_.fabric().topology();
  const std::size_t hops =
      hops_between_routers(topology, whole.source, whole.target, whole.route.size());
  Delivery sum{whole.label, whole.source, whole.target, static_cast<std::uint32_t>(hops),
               maker_.flits_of(whole)};
  sum.injected = kNever;
  const std::vector<Branch> branches = seat_.multicast_routes(
      whole.source, std::exchange(direct_, {}), whole.payload_flits, whole.vnet, false);

  if (free_labels_.empty()) {
    free_labels_.push_back(under_way_.size());
    under_way_.emplace_back();
  }
  Packet packet = whole;
  packet.label = free_labels_.back();
  free_labels_.pop_back();
  under_way_[packet.label] = {sum, branches.size()};
  for (const Branch& branch : branches) {
    packet.target = branch.target;
    packet.route = branch.route;
    inject(packet);
  }
}

void Fanout::on_delivery(const Delivery& delivery) {
  if (!delivery.is_last) return;
  auto& [whole, routes] = under_way_[delivery.label];
  whole.injected = std::min(whole.injected, delivery.injected);
  if (--routes > 0) return;
  whole.created = delivery.created;
  whole.delivered = delivery.delivered;
  whole.vnet = delivery.vnet;
  whole.is_adaptive = delivery.is_adaptive;
  free_labels_.push_back(delivery.label);
  owner_.on_delivery(Delivery(whole));
}

}  // namespace flitcube
