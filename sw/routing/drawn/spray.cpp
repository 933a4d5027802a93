#include <cstddef>
#include <memory>
#include <vector>

#include "sw/routing/drawn/safe_paths.h"
#include "sw/routing/routing.h"
#include "sw/routing/stretch.h"
#include "sw/topology/kinds/grid.h"

namespace flitcube {
namespace {

// On a cube, mesh or torus the hops of a shortest route can be taken in any order, so this needs no
// table. It takes a random part of each dimension's hops in the lower class, and then the rest in
// the upper (Nesson and Johnsson's ROMM). On a ring, neither class passes through coordinate 0. So
// a route changes class there, and one that goes halfway round takes either direction.
class GridSpray final : public Routing {
 public:
  explicit GridSpray(const Topology& topology) : topology_(topology) {
    NodeId stride = 1;
    for (const unsigned side : topology.sides()) {
      rings_.push_back({has_rings(topology, rings_.size()) ? side : 0, stride});
      stride *= side;
    }
  }

  // Without rings, the two parts are routes of the network's own.
  TurnRule turns() const override {
    if (!topology_.routes_take_classes()) return nullptr;
    return [this](Channel held, VcClass held_class, Channel next, VcClass next_class) {
      if (held_class != next_class) return held_class == VcClass::kLower;
      if (held.port != next.port) return held.port / 2 < next.port / 2;
      const Ring ring = ring_of(held.port);
      return ring.side == 0 || ring.coordinate(next.node) != 0;
    };
  }

  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override {
    own_.clear();
    rest_.clear();
    topology_.append_route(source, target, own_);
    for (std::size_t start = 0, end = 0; start < own_.size(); start = end) {
      Port port = own_[start].port;
      while (end < own_.size() && own_[end].port == port) ++end;
      const std::size_t hops = end - start;
      std::size_t early = random.below(hops + 1);
      if (const Ring ring = ring_of(port); ring.side != 0) {
        if (2 * hops == ring.side && random.chance(0.5)) port ^= 1;
        const unsigned here = ring.coordinate(source);
        const unsigned to_zero = port % 2 == 0 ? ring.side - here : here;
        if (here != 0 && to_zero < hops) early = to_zero;
      }
      route.insert(route.end(), early, Hop{port, VcClass::kLower});
      rest_.insert(rest_.end(), hops - early, Hop{port, VcClass::kUpper});
    }
    route.insert(route.end(), rest_.begin(), rest_.end());
  }

 private:
  struct Ring {
    // 0 if the dimension is a line.
    unsigned side = 0;
    NodeId stride = 1;

    unsigned coordinate(NodeId node) const { return node / stride % side; }
  };

  Ring ring_of(Port port) const { return rings_.empty() ? Ring{} : rings_[port / 2]; }

  const Topology& topology_;
  std::vector<Ring> rings_;
  mutable Route own_;
  mutable Route rest_;
};

// On any other network, each packet draws one of the shortest of its safe paths.
class GraphSpray final : public Routing {
 public:
  explicit GraphSpray(const RoutingContext& context) : paths_(safe_paths_for(context, "spray")) {}

  TurnRule turns() const override { return paths_->turns(); }

  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override {
    if (source != target) paths_->append_shortest(source, target, random, route);
  }

 private:
  std::shared_ptr<const SafePaths> paths_;
};

}  // namespace

std::unique_ptr<Routing> make_spray(const RoutingContext& context) {
  const Topology& topology = context.topology;
  const auto geometry = topology.geometry();
  if (!is_routed_by_shortest_rule(topology) || (geometry && !geometry->is_hypercube())) {
    return std::make_unique<GraphSpray>(context);
  }
  require_two_classes(context, "spray");
  return std::make_unique<GridSpray>(topology);
}

}  // namespace flitcube
