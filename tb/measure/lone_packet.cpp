#include "tb/measure/lone_packet.h"

#include <algorithm>
#include "sw/base/invariant.h"
#include "sw/topology/channel_table.h"

namespace flitcube {
namespace {

// The routers of one way. After a U-turn the way goes back through those that it has passed.
class Corridor final : public Topology {
 public:
  Corridor(const Way& way, unsigned ports)
      : wiring_(static_cast<NodeId>(way.size() + (has_plugs(way) ? 1 : 0)), ports),
        traits_(wiring_.id_count()),
        endpoints_(way.size()),
        has_first_router_(way.front().has_router),
        has_last_router_(way.back().has_router) {
    for (NodeId stop = 0; stop + 1 < way.size(); ++stop) {
      const Channel out{end, way[stop].out};
      const Port in = way[stop + 1].has_router ? way[stop + 1].in : 0;
      if (!wiring_.reverse(out)) wiring_.connect(out, {stop + 1, in});
      traits_[wiring_.id(out.node, out.port)] = {way[stop].cycles, way[stop].cycles_per_flit};
      end = wiring_.far_node(wiring_.id(out.node, out.port));
      hops.push_back({out.port});
    }
  }

  std::string name() const override { return "the way of one packet"; }
  NodeId node_count() const override { return wiring_.node_count(); }
  NodeId endpoint_count() const override { return endpoints_; }
  bool has_router(NodeId node) const override {
    return node == 0 ? has_first_router_ : node != end || has_last_router_;
  }
  unsigned port_count() const override { return wiring_.port_count(); }
  std::optional<Channel> reverse(Channel channel) const override {
    return wiring_.reverse(channel);
  }
  LinkTraits link_traits(Channel channel) const override {
    return traits_[wiring_.id(channel.node, channel.port)];
  }
  bool has_unequal_links() const override {
    return std::ranges::any_of(traits_, [](LinkTraits link) { return link != LinkTraits{}; });
  }
  void append_route(NodeId /*source*/, NodeId /*target*/, Route& /*route*/) const override {
    invariant(false, "a corridor has one route");
  }

  // From node 0.
  Route hops;
  NodeId end = 0;

 private:
  // A network with such endpoints must have a switch, so one more node then stands idle.
  static bool has_plugs(const Way& way) {
    return !way.front().has_router || !way.back().has_router;
  }

  ChannelTable wiring_;
  std::vector<LinkTraits> traits_;
  NodeId endpoints_;
  bool has_first_router_;
  bool has_last_router_;
};

struct Stopwatch final : Workload {
  void on_delivery(const Delivery& delivery) override {
    latency = delivery.delivered - delivery.created;
  }

  std::optional<Cycle> latency;
};

}  // namespace

Way any_way(std::size_t hops, unsigned ports) {
  Way way(hops + 1);
  for (std::size_t hop = 0; hop < hops; ++hop) {
    way[hop].out = way[hop + 1].in = static_cast<Port>(hop % ports);
  }
  return way;
}

std::optional<Cycle> lone_latency(const Way& way, unsigned ports, Config config,
                                  FabricOptions options, std::uint32_t payload_flits) {
  const Corridor corridor(way, ports);
  for (NodeId stop = 0; stop < way.size(); ++stop) {
    if (way[stop].has_rtl && way[stop].has_router) options.rtl_nodes.push_back(stop);
  }
  // Under `cosim` it is the model that drives the wires. Ways over unequal links are too many to
  // build from signals.
  if (config.engine == Engine::kCosim || options.rtl_nodes.empty()) {
    config.engine = corridor.has_unequal_links() ? Engine::kFast : Engine::kPins;
  }
  Stopwatch stopwatch;
  Fabric fabric(corridor, config, options);
  fabric.inject(stopwatch, {0, corridor.end, corridor.hops, payload_flits});
  fabric.run();
  return stopwatch.latency;
}

}  // namespace flitcube
