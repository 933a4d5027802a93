#include "tb/diagnosis/congestion_watch.h"

#include <algorithm>
#include <bit>

#include "tb/diagnosis/congestion.h"

namespace flitcube {
namespace {

// Limits: so many, and as many more for each node.
constexpr std::size_t kWatchedFlows = 4096;
constexpr std::size_t kLoggedPackets = 1 << 16;
constexpr std::size_t kMoreForEachNode = 16;
// With fewer, the share that was delivered is mostly chance.
constexpr std::uint64_t kPacketsToJudge = 10;

void sort_and_thin(std::vector<FlowEnds>& flows) {
  std::ranges::sort(flows);
  flows.erase(std::unique(flows.begin(), flows.end()), flows.end());
}

double quotient(std::uint64_t total, std::uint64_t count) {
  return static_cast<double>(total) / static_cast<double>(count);
}

}  // namespace

CongestionWatch::CongestionWatch(Fabric& fabric)
    : channels_(fabric),
      format_(fabric.format()),
      vcs_(fabric.config().router.vcs),
      demands_(channels_.count()),
      by_source_(fabric.topology().endpoint_count()),
      looped_flits_(by_source_.size()) {
  fabric.count_activity();
  activity_before_ = fabric.activity();
}

Service& CongestionWatch::service_by_hops(std::size_t hops) {
  if (hops >= by_hops_.size()) by_hops_.resize(hops + 1);
  return by_hops_[hops];
}

void CongestionWatch::on_offered(const Packet& packet, std::size_t hops, std::uint32_t flits,
                                 ByteCount payload_bytes) {
  channels_.for_each_on(
      packet.source, packet.route,
      [&](NodeId node, unsigned channel, VcClass vc_class, unsigned behind) {
        ChannelDemand& demand = demands_[std::size_t{node} * channels_.per_node() + channel];
        demand.flits += flits + 1 - format_.header_flits(behind);
        if (demand.packets++ == 0) demand.first_source = packet.source;
        demand.is_shared |= demand.first_source != packet.source;
        demand.lanes |= vcs_of_class(vc_class, vcs_) << packet.vnet.value_or(0) * vcs_;
      });
  const Service offer{.offered_packets = 1, .offered_flits = flits, .offered_hops = hops};
  by_source_[packet.source] += offer;
  service_by_hops(hops) += offer;

  const std::size_t more = kMoreForEachNode * by_source_.size();
  if (flows_ && flows_->size() > kWatchedFlows + more) flows_.reset();
  if (flows_) flows_->on_offered(packet, hops, flits, payload_bytes);
  has_logged_all_ = log_.size() < kLoggedPackets + more;
  if (!has_logged_all_) return;
  log_.push_back({{packet.source, packet.target}, logged_hops_.size(), packet.route.size()});
  logged_hops_.insert(logged_hops_.end(), packet.route.begin(), packet.route.end());
}

void CongestionWatch::on_accepted(const Delivery& delivery, ByteCount payload_bytes) {
  by_source_[delivery.source].accepted_flits += delivery.flits;
  service_by_hops(delivery.hops).accepted_flits += delivery.flits;
  if (delivery.source == delivery.target) looped_flits_[delivery.source] += delivery.flits;
  if (flows_) flows_->on_accepted(delivery, payload_bytes);
}

std::vector<ChannelState> CongestionWatch::channel_states(Cycle cycles) const {
  const ChannelTable& wiring = channels_.wiring();
  const std::vector<ChannelActivity> activity = channels_.fabric().activity();
  const auto activity_at = [&](NodeId node, unsigned channel) {
    const std::size_t index = node * (activity.size() / wiring.node_count()) + channel;
    return activity[index] - activity_before_[index];
  };
  std::vector<ChannelState> states;
  for (std::size_t index = 0; index < demands_.size(); ++index) {
    const ChannelDemand& demand = demands_[index];
    if (demand.packets == 0) continue;
    const auto node = static_cast<NodeId>(index / channels_.per_node());
    const auto channel = static_cast<unsigned>(index % channels_.per_node());
    ChannelState state{channels_.kind(channel), node, node, channels_.port(channel),
                       channels_.capacity(node, channel, std::popcount(demand.lanes))};
    // At the router that sends into the channel, and at the one that it feeds.
    ChannelActivity near;
    ChannelActivity far;
    if (state.kind == ChannelKind::kLink) {
      const Channel entry = wiring.reverse({node, state.port}).value();
      state.to = entry.node;
      near = activity_at(node, channel);
      far = activity_at(entry.node, entry.port);
    } else if (state.kind != ChannelKind::kLoop &&
               !channels_.fabric().topology().has_router(node)) {
      const Channel socket = wiring.reverse({node, 0}).value();
      (state.kind == ChannelKind::kInjection ? far : near) = activity_at(socket.node, socket.port);
      if (state.kind == ChannelKind::kInjection) near.flits_sent = far.buffer_writes;
    } else if (state.kind == ChannelKind::kInjection) {
      far = activity_at(node, channel);
      near.flits_sent = far.buffer_writes;
    } else if (state.kind == ChannelKind::kEjection) {
      near = activity_at(node, wiring.port_count() + state.port);
    } else {
      near.flits_sent = looped_flits_[node];
    }
    state.offered = quotient(demand.flits, cycles);
    state.use = quotient(near.flits_sent, cycles);
    state.blocked = quotient(near.blocked_on, cycles);
    state.starved = quotient(near.starved_on, cycles);
    state.held_up = quotient(far.blocked_cycles + far.starved_cycles, cycles);
    state.packets = demand.packets;
    state.is_shared = demand.is_shared;
    state.index = index;
    states.push_back(state);
  }
  return states;
}

Crossings CongestionWatch::crossings_of(const std::vector<ChannelState>& roots) const {
  Crossings crossings{.is_sample = !has_logged_all_};
  if (roots.empty()) return crossings;
  crossings.by_root.resize(roots.size());
  std::vector<std::vector<FlowEnds>*> flows_at(channels_.count());
  for (std::size_t root = 0; root < roots.size(); ++root) {
    flows_at[roots[root].index] = &crossings.by_root[root];
  }
  for (const LoggedPacket& packet : log_) {
    bool crosses = false;
    const auto note = [&](NodeId node, unsigned channel, VcClass, unsigned) {
      if (auto* flows = flows_at[std::size_t{node} * channels_.per_node() + channel]) {
        flows->push_back(packet.ends);
        crosses = true;
      }
    };
    channels_.for_each_on(packet.ends.first,
                          std::span(logged_hops_).subspan(packet.first_hop, packet.hops), note);
    if (crosses) crossings.any_root.push_back(packet.ends);
  }
  crossings.share = quotient(crossings.any_root.size(), log_.size());
  sort_and_thin(crossings.any_root);
  std::ranges::for_each(crossings.by_root, sort_and_thin);
  return crossings;
}

std::vector<Customer> CongestionWatch::customers(Cycle cycles) const {
  std::vector<Customer> customers;
  const auto add = [&](NodeId source, std::optional<NodeId> target, const Service& service) {
    if (service.offered_packets < kPacketsToJudge) return;
    customers.push_back({source, target, quotient(service.offered_hops, service.offered_packets),
                         quotient(service.offered_flits, cycles),
                         quotient(service.accepted_flits, cycles)});
  };
  if (flows_) {
    for (const FlowService& flow : flows_->flows()) add(flow.source, flow.target, flow.service);
    // Nearly all must be there, or the worst may be missing.
    if (10 * customers.size() < 9 * flows_->size()) customers.clear();
  }
  if (customers.empty()) {
    for (NodeId node = 0; node < by_source_.size(); ++node) add(node, {}, by_source_[node]);
  }
  std::ranges::stable_sort(customers, {}, &Customer::served);
  return customers;
}

std::optional<Diagnosis> CongestionWatch::diagnose(Cycle cycles) const {
  if (log_.empty()) return std::nullopt;
  const bool shares_ejection =
      channels_.fabric().config().router.ports == Ports::kOne || channels_.has_plugs();
  Diagnosis diagnosis{.congestion = find_congestion(channel_states(cycles), shares_ejection)};
  diagnosis.crossings = crossings_of(diagnosis.congestion.roots);
  diagnosis.customers = customers(cycles);
  for (const Service& service : by_hops_) {
    diagnosis.by_hops.push_back(service.offered_packets >= 10 * kPacketsToJudge
                                    ? Throughput{service.offered_flits, service.accepted_flits}
                                    : Throughput{});
  }
  return diagnosis;
}

}  // namespace flitcube
