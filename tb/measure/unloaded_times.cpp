#include "tb/measure/unloaded_times.h"

#include <algorithm>

#include "models/engines/engines.h"
#include "sw/topology/endpoints.h"

namespace flitcube {
namespace {

// Past this many measurements, ways that differ only in their ports share one.
constexpr std::size_t kMaxWaysByPorts = 1024;
// Most networks have no longer route, so their way is built once.
constexpr std::size_t kFirstWayHops = 32;

}  // namespace

UnloadedTimes::UnloadedTimes(const Fabric& fabric)
    : fabric_(fabric),
      tells_ways_apart_(fabric.config().engine == Engine::kRtl && has_own_rtl(fabric.options())),
      has_rtl_(fabric.topology().node_count(), fabric.options().rtl_nodes.empty()) {
  for (const NodeId node : fabric.options().rtl_nodes) {
    if (tells_ways_apart_) has_rtl_[node] = true;
  }
  const Topology& topology = fabric.topology();
  const bool has_switches = topology.endpoint_count() < topology.node_count();
  if (!tells_ways_apart_ && (topology.has_unequal_links() || has_switches)) {
    sequences_.emplace(topology);
  }
}

UnloadedTimes::Times UnloadedTimes::of(const Delivery& delivery) {
  if (tells_ways_apart_) return of_remembered(delivery);
  const std::size_t index = sequences_ ? sequences_->on_delivered(delivery) : delivery.hops;
  if (index >= by_links_.size()) by_links_.resize(index + 1);
  auto& known = by_links_[index];
  for (const auto& [flits, is_adaptive, times] : known) {
    if (flits == delivery.flits && is_adaptive == delivery.is_adaptive) return times;
  }
  const Way way = sequences_ ? sequences_->way_of(index)
                             : any_way(delivery.hops, fabric_.topology().port_count());
  const Times times = measure(way, delivery.flits, delivery.is_adaptive);
  known.emplace_back(delivery.flits, delivery.is_adaptive, times);
  return times;
}

void UnloadedTimes::remember(const Packet& packet) {
  const Topology& topology = fabric_.topology();
  Way way{{.has_rtl = has_rtl_[topology.router_of(packet.source)],
           .has_router = packet.route.empty() || topology.has_router(packet.source)}};
  NodeId node = packet.source;
  for (const Hop hop : packet.route) {
    const Channel entry = topology.reverse({node, hop.port}).value();
    const LinkTraits link = topology.link_traits({node, hop.port});
    way.back().out = hop.port;
    way.back().cycles = link.cycles;
    way.back().cycles_per_flit = link.cycles_per_flit;
    way.push_back({.in = entry.port,
                   .has_rtl = has_rtl_[entry.node],
                   .has_router = topology.has_router(entry.node)});
    node = entry.node;
  }
  const std::size_t hops =
      hops_between_routers(topology, packet.source, packet.target, packet.route.size());
  under_way_.emplace(std::tuple(packet.label, packet.source, packet.target, hops), std::move(way));
}

UnloadedTimes::Times UnloadedTimes::of_remembered(const Delivery& delivery) {
  const auto sent =
      under_way_.find({delivery.label, delivery.source, delivery.target, delivery.hops});
  std::pair key(std::move(under_way_.extract(sent).mapped()), delivery.flits);
  if (by_way_.size() >= kMaxWaysByPorts && !by_way_.contains(key)) {
    const Way plain = any_way(key.first.size() - 1, fabric_.topology().port_count());
    for (std::size_t stop = 0; stop < plain.size(); ++stop) {
      key.first[stop].in = plain[stop].in;
      key.first[stop].out = plain[stop].out;
    }
  }
  const auto [entry, is_new] = by_way_.try_emplace(key);
  if (is_new) entry->second = measure(key.first, delivery.flits, delivery.is_adaptive);
  return entry->second;
}

// A router that loses a lone packet fails the run itself, so any times will do for it.
UnloadedTimes::Times UnloadedTimes::measure(const Way& way, std::uint32_t flits, bool is_adaptive) {
  const unsigned ports = fabric_.topology().port_count();
  const std::size_t hops = way.size() - (way.front().has_router ? 1 : 2);
  Config config = fabric_.config();
  const auto header_flits = [&] { return config.router.packet_format(ports).header_flits(hops); };
  // An adaptive header is one flit however far it goes, and so is a route in flits that are wide.
  if (is_adaptive && header_flits() > 1 && !tells_ways_apart_) {
    config.router.flit_bytes = kMaxFlitBytes;
    if (config.engine == Engine::kRtl) config.engine = Engine::kPins;
  }
  const std::uint32_t payload = flits - std::min(flits, header_flits());
  const Cycle tail = lone_latency(way, config, payload).value_or(0);
  // The head's time is that of a packet of one flit. A designer's RTL may take no wider flits.
  if (header_flits() > 1 && !tells_ways_apart_) {
    config.router.flit_bytes = kMaxFlitBytes;
    config.router.switching = Switching::kWormhole;
    if (config.engine == Engine::kRtl) config.engine = Engine::kPins;
  }
  const Cycle behind = header_flits() - 1;
  return {lone_latency(way, config, 0).value_or(behind) - behind, tail};
}

std::optional<Cycle> UnloadedTimes::lone_latency(const Way& way, const Config& config,
                                                 std::uint32_t payload) {
  const Topology& topology = fabric_.topology();
  const unsigned ports = topology.port_count();
  const std::size_t hops = way.size() - 1;
  const FabricOptions options{.rtl_dir = fabric_.options().rtl_dir,
                              .rtl_parameters = fabric_.options().rtl_parameters,
                              .port_timeout = fabric_.options().port_timeout};
  if (tells_ways_apart_ || sequences_) {
    return EmptyWay(way, ports, config, options).latency(hops, payload);
  }
  // Building routers takes far longer than sending a packet through them.
  auto& longest = longest_ways_[{config.router.flit_bytes, config.router.switching, config.engine}];
  if (!longest || longest->hops() < hops) {
    const std::size_t spare =
        std::min<std::size_t>(std::max(2 * hops, kFirstWayHops), topology.node_count() - 1);
    longest.emplace(any_way(std::max(hops, spare), ports), ports, config, options);
  }
  return longest.value().latency(hops, payload);
}

}  // namespace flitcube
