#include "tb/workloads/traffic/saturation_bound.h"

#include <algorithm>
#include <functional>
#include <map>

#include "sw/topology/endpoints.h"
#include "sw/topology/parallel_links.h"
#include "tb/workloads/traffic/channel_loads.h"
#include "tb/workloads/traffic/packet_maker.h"
#include "tb/workloads/traffic/sources.h"

namespace flitcube {
namespace {

// Following this many takes a few tenths of a second.
constexpr double kAffordableHops = 1 << 25;
constexpr std::size_t kMostListedPairs = 1 << 22;

// Values, each with its share or its rate.
using Mix = std::map<std::uint32_t, double>;
using Lengths = std::map<PacketLength, double>;

// The share of each node's packets that goes to each node: from s to t, it is
// `from[s] + to[t]`, plus any entries of `pairs`.
struct Demand {
  struct Pair {
    NodeId source;
    NodeId target;
    double share;
  };

  std::vector<double> from;
  std::vector<double> to;
  std::vector<Pair> pairs;
};

Demand demand_of(const Sources& senders, NodeId nodes, bool of_replies) {
  Demand demand{std::vector(nodes, senders.share_to_all() / nodes), std::vector(nodes, 0.0)};
  senders.for_each_share([&](NodeId source, NodeId target, double share) {
    demand.pairs.push_back({of_replies ? target : source, of_replies ? source : target, share});
  });
  return demand;
}

// The packets that it gets while each source sends one.
double busiest_target(const Demand& demand) {
  std::vector<double> packets(demand.from.size(),
                              demand.from[0] * static_cast<double>(demand.from.size()));
  for (const Demand::Pair& pair : demand.pairs) packets[pair.target] += pair.share;
  return std::ranges::max(packets);
}

// The demand of one leg, if a packet goes by way of any node.
Demand by_any_node(const Demand& whole, bool is_first_leg) {
  const std::size_t nodes = whole.from.size();
  Demand leg{whole.from, whole.to};
  for (const Demand::Pair& pair : whole.pairs) {
    (is_first_leg ? leg.from[pair.source] : leg.to[pair.target]) +=
        pair.share / static_cast<double>(nodes);
  }
  return leg;
}

// A stretch of the packets' routes, and the hops that they take before and after it.
struct Leg {
  Demand demand;
  std::optional<VcClass> vc_class;
  ChannelLoads::Parts parts;
  double weight = 1;
  Mix hops_before{{0, 1}};
  Mix hops_after{{0, 1}};
  // If the routes are not the topology's own. They need not share its symmetry.
  const Routing* planned = nullptr;
};

using RouteVisitor = std::function<void(NodeId source, NodeId target, double share, bool alike)>;

// Without a visitor it only counts them.
double for_each_route(const Leg& leg, const ChannelLoads& loads, const RouteVisitor& visit) {
  const Demand& demand = leg.demand;
  const NodeId alike_nodes = leg.planned != nullptr ? 1 : loads.alike_nodes();
  const auto nodes = static_cast<NodeId>(demand.from.size());
  double routes = 0;
  const auto spread = [&](NodeId node, bool is_source, double share, bool alike) {
    if (share <= 0) return;
    routes += nodes;
    for (NodeId other = 0; visit && other < nodes; ++other) {
      visit(is_source ? node : other, is_source ? other : node, share, alike);
    }
  };
  const double least_from = std::ranges::min(demand.from);
  const double least_to = std::ranges::min(demand.to);
  for (NodeId node = 0; node < nodes; ++node) {
    if (node % alike_nodes == 0) spread(node, true, least_from + least_to, leg.planned == nullptr);
    spread(node, true, demand.from[node] - least_from, false);
    spread(node, false, demand.to[node] - least_to, false);
  }
  for (const Demand::Pair& pair : demand.pairs) {
    if (visit) visit(pair.source, pair.target, pair.share, false);
  }
  return routes + static_cast<double>(demand.pairs.size());
}

// Of the routes between any two nodes, from a sample.
Mix hops_to_any_node(const Topology& topology) {
  constexpr unsigned kSamples = 1024;
  Random random(0);
  Mix hops;
  for (unsigned sample = 0; sample < kSamples; ++sample) {
    const auto source = static_cast<NodeId>(random.below(topology.endpoint_count()));
    const auto target = static_cast<NodeId>(random.below(topology.endpoint_count()));
    hops[topology.route(source, target).size()] += 1.0 / kSamples;
  }
  return hops;
}

std::vector<Leg> legs_of(const Demand& demand, const Routing& routing, const Mix& hops) {
  if (routing.legs() == Routing::Legs::kOne) return {{demand}};
  if (routing.legs() != Routing::Legs::kTwoByAnyNode)
    return {{.demand = demand, .planned = &routing}};
  const Mix none{{0, 1}};
  // If the node on the way is the source or the target, the other leg is the whole route.
  const double one_in = 1 / static_cast<double>(demand.from.size());
  return {{by_any_node(demand, true), VcClass::kLower, {true, true, false, false}, 1, none, hops},
          {by_any_node(demand, false), VcClass::kUpper, {false, true, true, false}, 1, hops, none},
          {demand, VcClass::kUpper, {true, false, true, true}, one_in}};
}

// The flits a cycle that enter each router of a leg. Packets grow to fit their headers, and shrink
// as routers drop the header flits that are spent.
std::vector<double> flits_along(const Leg& leg, std::size_t hops, const Lengths& lengths,
                                const PacketFormat& format) {
  double injected = 0;
  for (const auto& [before, early] : leg.hops_before) {
    for (const auto& [after, late] : leg.hops_after) {
      const unsigned header = format.header_flits(before + hops + after);
      for (const auto& [length, rate] : lengths) {
        injected += early * late * rate * (header + length.payload_flits(header));
      }
    }
  }
  double packets = 0;
  for (const auto& [length, rate] : lengths) packets += rate;
  std::vector<double> entering(hops + 1, injected);
  for (std::size_t router = 0; router <= hops; ++router) {
    for (const auto& [before, early] : leg.hops_before) {
      entering[router] -= early * packets * (format.header_flits(before + router) - 1);
    }
  }
  return entering;
}

void add_leg(const Leg& leg, const Lengths& lengths, const PacketFormat& format,
             ChannelLoads& loads) {
  std::vector<std::vector<double>> flits_by_hops;
  Route route;
  const LinkSpread spread(loads.topology());
  const auto add_route = [&](NodeId source, double share, bool alike) {
    const std::size_t hops = hops_in_header(loads.topology(), source, route).size();
    if (hops >= flits_by_hops.size()) flits_by_hops.resize(hops + 1);
    std::vector<double>& flits = flits_by_hops[hops];
    if (flits.empty()) flits = flits_along(leg, hops, lengths, format);
    const unsigned ways = spread.ways(source, route);
    for (unsigned way = 0; way < ways; ++way) {
      spread.take(way, source, route);
      loads.add(source, route, leg.weight * share / ways, flits, leg.parts, alike);
    }
    route.clear();
  };
  for_each_route(leg, loads, [&](NodeId source, NodeId target, double share, bool alike) {
    if (leg.planned == nullptr) {
      append_leg(loads.topology(), source, target, leg.vc_class, route);
      return add_route(source, share, alike);
    }
    const std::size_t choices = leg.planned->choices(source, target);
    for (std::size_t number = 0; number < choices; ++number) {
      leg.planned->append_choice(source, target, number, route);
      add_route(source, share / static_cast<double>(choices), alike);
    }
  });
}

// Packets a node a cycle of each length, if `packets` requests are made.
Lengths lengths_of(const std::vector<PacketKind>& kinds, double packets, bool of_replies) {
  double total = 0;
  for (const PacketKind& kind : kinds) total += kind.weight;
  Lengths lengths;
  for (const PacketKind& kind : kinds) {
    if (of_replies && kind.reply_flits == 0) continue;
    lengths[kind.length(of_replies)] += packets * kind.weight / total;
  }
  return lengths;
}

}  // namespace

std::optional<double> saturation_bound(const Fabric& fabric, const TrafficSpec& spec) {
  if (spec.flows || spec.fanout > 1) return std::nullopt;
  const NodeId nodes = fabric.topology().endpoint_count();
  const Sources senders(fabric.topology(), spec);
  if (senders.listed_pairs() > kMostListedPairs) return std::nullopt;
  const double packets_a_flit = 1 / mean_size(fabric, spec).flits;
  const Mix hops = hops_to_any_node(fabric.topology());
  double mean_hops = 1;
  for (const auto& [count, share] : hops) mean_hops += count * share;
  // A route is followed in a small part of the time that simulating a packet takes.
  const double packets_of_run =
      spec.rate * packets_a_flit * nodes * static_cast<double>(spec.warmup + spec.cycles);
  double routes_left = std::max(kAffordableHops / mean_hops, packets_of_run);

  ChannelLoads loads(fabric);
  for (const bool of_replies : {false, true}) {
    const Lengths lengths = lengths_of(spec.kinds, packets_a_flit, of_replies);
    if (lengths.empty()) continue;
    const auto routing = routing_of(fabric, spec, of_replies);
    if (of_replies && spec.reply_vnet.value_or(spec.vnet) != spec.vnet) loads.change_vnet();
    if (routing->legs() == Routing::Legs::kUnknown) return std::nullopt;
    for (const Leg& leg : legs_of(demand_of(senders, nodes, of_replies), *routing, hops)) {
      routes_left -= for_each_route(leg, loads, nullptr);
      if (routes_left < 0) return std::nullopt;
      add_leg(leg, lengths, fabric.format(), loads);
    }
  }
  if (spec.service_interval == 0) return loads.headroom();
  const double busy_cycles = busiest_target(demand_of(senders, nodes, false)) * packets_a_flit *
                             static_cast<double>(spec.service_interval);
  return std::min(loads.headroom(), 1 / busy_cycles);
}

}  // namespace flitcube
