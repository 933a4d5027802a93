#include "tests/rtl/lockstep/random_walks.h"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <tuple>

namespace flitcube {

void Tetrahedron::append_route(NodeId /*source*/, NodeId /*target*/, Route& /*route*/) const {
  throw std::logic_error("every packet here brings its own route");
}

RandomWalks::RandomWalks(Fabric& fabric, Random random, Cycle end, Tally& tally)
    : fabric_(fabric),
      random_(random),
      end_(end),
      tally_(tally),
      may_deadlock_(random_.chance(0.25)),
      ranks_(fabric.topology().node_count() * fabric.topology().port_count()) {
  const RouterConfig& router = fabric.config().router;
  const std::uint64_t lanes = ranks_.size() * router.all_vcs();
  backlog_ = may_deadlock_ ? 1 + random_.below(4) : lanes * (1 + random_.below(8));
  longest_payload_ = random_.chance(0.5) ? 3 : 2 * router.buffer_flits + 2;
  for (std::uint64_t& rank : ranks_) rank = random_.next();
  fabric_.wake_at(random_.below(8), *this);
}

void RandomWalks::on_wake(Cycle /*now*/) { refill(); }

void RandomWalks::on_delivery(const Delivery& delivery) {
  tally_["copies"] += delivery.is_copy ? 1 : 0;
  if (!delivery.is_last) return;
  ++tally_["packets"];
  tally_["adaptive_packets"] += delivery.is_adaptive ? 1 : 0;
  tally_["one_flit_packets"] += delivery.flits == 1 ? 1 : 0;
  tally_["long_headers"] += fabric_.format().header_flits(delivery.hops) > 1 ? 1 : 0;
  tally_["u_turns"] += delivery.label;
  fabric_.wake_at(fabric_.now() + 1 + random_.below(4), *this);
}

void RandomWalks::refill() {
  while (fabric_.now() < end_ && fabric_.packets_in_flight() < backlog_) send();
}

void RandomWalks::send() {
  const PacketFormat& format = fabric_.format();
  const std::uint32_t limit = fabric_.config().packet_limit_flits();
  const std::uint32_t header_flits = std::min<std::uint32_t>(1 + random_.below(3), limit);
  const std::size_t fields_per_flit = 8 * format.flit_bytes() / format.field_bits();

  const auto source = static_cast<NodeId>(random_.below(fabric_.topology().node_count()));
  Route route = random_.chance(0.05) ? Route{} : walk(source, header_flits * fields_per_flit - 1);
  const RouterConfig& router = fabric_.config().router;
  if (router.adapts() && random_.chance(0.5)) {
    leave_order_to_routers(route);
  } else if (router.multicast && random_.chance(0.7)) {
    drop_copies(source, route);
  }
  const auto vnet = static_cast<std::uint8_t>(router.vnets > 1 ? random_.below(router.vnets) : 0);
  const std::uint32_t payload = random_.chance(0.3) ? 0 : random_.below(longest_payload_ + 1);
  const auto same_port = [](Hop first, Hop second) { return first.port == second.port; };
  fabric_.inject(*this,
                 {.source = source,
                  .target = fabric_.topology().nodes_on(source, route).back(),
                  .route = route,
                  .payload_flits = std::min(payload, limit - format.header_flits(route.size())),
                  .label = std::adjacent_find(route.begin(), route.end(), same_port) != route.end(),
                  .vnet = vnet});
}

// Hops commute here, as in a cube.
void RandomWalks::leave_order_to_routers(Route& route) const {
  std::map<Port, unsigned> counts;
  std::erase_if(
      route, [&](Hop hop) { return ++counts[hop.port] > fabric_.format().most_adaptive_hops(); });
  for (Hop& hop : route) hop.vc_class = VcClass::kAdaptive;
}

void RandomWalks::drop_copies(NodeId source, Route& route) {
  const std::vector<NodeId> nodes = fabric_.topology().nodes_on(source, route);
  std::set<NodeId> served{nodes.back()};
  for (std::size_t hop = 1; hop < route.size(); ++hop) {
    route[hop].drops_copy = random_.chance(0.6) && served.insert(nodes[hop]).second;
  }
}

Route RandomWalks::walk(NodeId source, std::size_t most_hops) {
  const Topology& topology = fabric_.topology();
  const std::size_t hops = std::min<std::size_t>(1 + random_.below(most_hops + 1), most_hops);
  Route route;
  std::uint64_t rank = 0;
  for (NodeId node = source, misses = 0; route.size() < hops && misses < 3;) {
    const Channel next{node, static_cast<Port>(random_.below(topology.port_count()))};
    const std::uint64_t next_rank = ranks_[node * topology.port_count() + next.port];
    if (!may_deadlock_ && next_rank <= rank) {
      ++misses;
      continue;
    }
    route.push_back({next.port, static_cast<VcClass>(random_.below(4))});
    rank = next_rank;
    node = topology.reverse(next)->node;
  }
  return route;
}

std::uint64_t count_tailgaters(const Trace& trace) {
  const auto input_of = [&](std::size_t use) {
    const bool is_first = use == 0 || trace.uses[use - 1].packet != trace.uses[use].packet;
    return is_first ? -1 : trace.uses[use - 1].port;
  };
  std::map<std::tuple<NodeId, Port, Cycle>, int> tails;
  for (std::size_t index = 0; index < trace.uses.size(); ++index) {
    const ChannelUse& use = trace.uses[index];
    tails[{use.from, use.port, use.last}] = input_of(index);
  }
  std::uint64_t count = 0;
  for (std::size_t index = 0; index < trace.uses.size(); ++index) {
    const ChannelUse& use = trace.uses[index];
    const auto tail = tails.find({use.from, use.port, use.first - 1});
    if (use.flits == 1 && tail != tails.end() && tail->second != input_of(index)) ++count;
  }
  return count;
}

}  // namespace flitcube
