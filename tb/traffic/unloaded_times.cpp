#include "tb/traffic/unloaded_times.h"

#include "models/engines/engines.h"

namespace flitcube {
namespace {

// Past this many measurements, ways that differ only in their ports share one.
constexpr std::size_t kMaxWaysByPorts = 1024;

}  // namespace

UnloadedTimes::UnloadedTimes(const Fabric& fabric)
    : fabric_(fabric),
      tells_ways_apart_(fabric.config().engine == Engine::kRtl && has_own_rtl(fabric.options())),
      has_rtl_(fabric.topology().node_count(), fabric.options().rtl_nodes.empty()) {
  for (const NodeId node : fabric.options().rtl_nodes) {
    if (tells_ways_apart_) has_rtl_[node] = true;
  }
}

UnloadedTimes::Times UnloadedTimes::of(const Delivery& delivery) {
  if (tells_ways_apart_) return of_remembered(delivery);
  if (delivery.hops >= by_hops_.size()) by_hops_.resize(delivery.hops + 1);
  auto& known = by_hops_[delivery.hops];
  for (const auto& [flits, times] : known) {
    if (flits == delivery.flits) return times;
  }
  return known.emplace_back(delivery.flits, measure(any_way(delivery.hops), delivery.flits)).second;
}

void UnloadedTimes::remember(const Packet& packet) {
  Way way{{.has_rtl = has_rtl_[packet.source]}};
  NodeId node = packet.source;
  for (const Hop hop : packet.route) {
    const Channel entry = fabric_.topology().reverse({node, hop.port}).value();
    way.back().out = hop.port;
    way.push_back({.in = entry.port, .has_rtl = has_rtl_[entry.node]});
    node = entry.node;
  }
  under_way_.emplace(std::tuple(packet.label, packet.source, packet.target, packet.route.size()),
                     std::move(way));
}

UnloadedTimes::Way UnloadedTimes::any_way(std::uint32_t hops) const {
  const unsigned ports = fabric_.topology().port_count();
  Way way(hops + 1);
  for (std::uint32_t hop = 0; hop < hops; ++hop) {
    way[hop].out = way[hop + 1].in = static_cast<Port>(hop % ports);
  }
  return way;
}

UnloadedTimes::Times UnloadedTimes::of_remembered(const Delivery& delivery) {
  const auto sent =
      under_way_.find({delivery.label, delivery.source, delivery.target, delivery.hops});
  std::pair key(std::move(under_way_.extract(sent).mapped()), delivery.flits);
  if (by_way_.size() >= kMaxWaysByPorts && !by_way_.contains(key)) {
    const Way plain = any_way(delivery.hops);
    for (std::size_t stop = 0; stop < plain.size(); ++stop) {
      key.first[stop] = {plain[stop].in, plain[stop].out, key.first[stop].has_rtl};
    }
  }
  const auto [entry, is_new] = by_way_.try_emplace(key);
  if (is_new) entry->second = measure(key.first, delivery.flits);
  return entry->second;
}

// A router that loses a lone packet fails the run itself, so any times will do for it.
UnloadedTimes::Times UnloadedTimes::measure(const Way& way, std::uint32_t flits) const {
  const unsigned ports = fabric_.topology().port_count();
  const std::size_t hops = way.size() - 1;
  const FabricOptions options{.rtl_dir = fabric_.options().rtl_dir,
                              .rtl_parameters = fabric_.options().rtl_parameters,
                              .port_timeout = fabric_.options().port_timeout};
  Config config = fabric_.config();
  const auto header_flits = [&] {
    return PacketFormat(ports, config.router.vcs, config.router.flit_bytes).header_flits(hops);
  };
  const Cycle tail = lone_latency(way, ports, config, options, flits - header_flits()).value_or(0);
  // The head's time is that of a packet of one flit. A designer's RTL may take no wider flits.
  if (header_flits() > 1 && !tells_ways_apart_) {
    config.router.flit_bytes = kMaxFlitBytes;
    config.router.switching = Switching::kWormhole;
    if (config.engine == Engine::kRtl) config.engine = Engine::kPins;
  }
  const Cycle behind = header_flits() - 1;
  return {lone_latency(way, ports, config, options, 0).value_or(behind) - behind, tail};
}

}  // namespace flitcube
