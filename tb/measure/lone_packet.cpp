#include "tb/measure/lone_packet.h"

#include <algorithm>
#include <utility>

#include "sw/base/invariant.h"
#include "sw/topology/channel_table.h"

namespace flitcube {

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
      const Channel out{nodes.back(), way[stop].out};
      const Port in = way[stop + 1].has_router ? way[stop + 1].in : 0;
      if (!wiring_.reverse(out)) wiring_.connect(out, {stop + 1, in});
      traits_[wiring_.id(out.node, out.port)] = {way[stop].cycles, way[stop].cycles_per_flit};
      nodes.push_back(wiring_.far_node(wiring_.id(out.node, out.port)));
      hops.push_back({out.port});
    }
  }

  std::string name() const override { return "the way of one packet"; }
  NodeId node_count() const override { return wiring_.node_count(); }
  NodeId endpoint_count() const override { return endpoints_; }
  bool has_router(NodeId node) const override {
    return node == 0 ? has_first_router_ : node != nodes.back() || has_last_router_;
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

  Route hops;
  // Where each hop starts, and the last ends.
  std::vector<NodeId> nodes{0};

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

Way any_way(std::size_t hops, unsigned ports) {
  Way way(hops + 1);
  for (std::size_t hop = 0; hop < hops; ++hop) {
    way[hop].out = way[hop + 1].in = static_cast<Port>(hop % ports);
  }
  return way;
}

EmptyWay::EmptyWay(const Way& way, unsigned ports, Config config, FabricOptions options)
    : corridor_(std::make_unique<Corridor>(way, ports)) {
  for (NodeId stop = 0; stop < way.size(); ++stop) {
    if (way[stop].has_rtl && way[stop].has_router) options.rtl_nodes.push_back(stop);
  }
  // Under `cosim` it is the model that drives the wires. Ways over unequal links are too many to
  // build from signals. `fast` must stay, as its runs may be on any thread and SystemC may not.
  if (config.engine != Engine::kFast &&
      (config.engine == Engine::kCosim || options.rtl_nodes.empty())) {
    config.engine = corridor_->has_unequal_links() ? Engine::kFast : Engine::kPins;
  }
  fabric_ = std::make_unique<Fabric>(*corridor_, config, options);
}

EmptyWay::~EmptyWay() = default;

std::size_t EmptyWay::hops() const { return corridor_->hops.size(); }

std::optional<Cycle> EmptyWay::latency(std::size_t hops, std::uint32_t payload_flits) {
  Route route = corridor_->hops;
  route.resize(hops);
  fabric_->inject(*this, {0, corridor_->nodes[hops], route, payload_flits});
  fabric_->run();
  return std::exchange(latency_, std::nullopt);
}

void EmptyWay::on_delivery(const Delivery& delivery) {
  latency_ = delivery.delivered - delivery.created;
}

}  // namespace flitcube
