#include "sw/topology/measures/bisection.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <valarray>

#include "sw/topology/endpoints.h"
#include "sw/topology/kinds/grid.h"
#include "sw/topology/measures/narrow_cut.h"
#include "sw/topology/route_tally.h"

namespace flitcube {
namespace {

constexpr double kRounding = 1e-7;

// A cut across the longest side, with a step along the next for as long as sides are odd (Azizoglu
// and Egecioglu for meshes; Arjona Aroca and Fernandez Anta for tori, where it is twice that).
std::optional<double> links_by_formula(const Topology& topology) {
  if (topology.endpoint_count() == 1) return 0;
  if (topology.has_failed_links()) return std::nullopt;
  if (const auto geometry = topology.geometry(); geometry && geometry->is_hypercube()) {
    return topology.node_count() / 2;
  }
  std::vector<unsigned> sides = topology.sides();
  if (sides.empty()) return std::nullopt;
  const bool is_torus = has_rings(topology, std::ranges::max_element(sides) - sides.begin());
  std::erase(sides, 1);
  std::ranges::sort(sides, std::greater());
  // A side of 2 is no ring, and may be the cheaper one to cut.
  if (is_torus && sides.back() == 2 && sides.front() % 2 == 1) return std::nullopt;
  NodeId links = 0;
  NodeId section = topology.node_count();
  for (const unsigned side : sides) {
    section /= side;
    links += section;
    if (side % 2 == 0) break;
  }
  return is_torus ? 2 * links : links;
}

// Each endpoint sends one unit to each, in some way. These give for each channel at least what it
// carries of the units that cross a bisection, wherever that lies.
using Loads = std::vector<double>;

Loads loads_of_routes(const Topology& topology, const ChannelTable& wiring) {
  RouteTally tally(wiring);
  for (NodeId target = 0; target < topology.endpoint_count(); ++target) {
    for_each_route_to(topology, target,
                      [&](NodeId source, const Route& route) { tally.add(source, route); });
  }
  const std::vector<std::uint64_t> routes = tally.loads();
  return {routes.begin(), routes.end()};
}

// Over all shortest paths (Brandes), each with a share that is the product of its links' `favours`.
// Only half of a source's targets are across the cut, which matters where a channel serves most of
// them, as in a fat tree. The paths are the same both ways, so that holds of sources too.
Loads loads_of_shortest_paths(const ChannelTable& wiring, NodeId endpoints,
                              const std::vector<double>& favours) {
  const NodeId half = divide_rounding_up(endpoints, 2U);
  constexpr NodeId kMostToTellApart = 256;
  const bool has_switches = endpoints < wiring.node_count();
  const NodeId told_apart = has_switches && endpoints <= kMostToTellApart ? endpoints : 0;
  Loads loads(wiring.id_count());
  std::vector<NodeId> order(wiring.node_count());
  std::iota(order.begin(), order.end(), 0);
  for (NodeId source = 0; source < endpoints; ++source) {
    const std::vector<unsigned> distances = wiring.distances_from(source);
    std::ranges::sort(order, {}, [&](NodeId node) { return std::pair(distances[node], node); });
    const auto for_each_link_back = [&](NodeId node, auto visit) {
      wiring.for_each_link(node, [&](ChannelId id, NodeId before) {
        if (distances[before] < distances[node]) visit(wiring.opposite(id), before);
      });
    };
    // Long enough that no product of a thousand favours becomes zero.
    std::vector<long double> paths(order.size());
    paths[source] = 1;
    for (const NodeId node : order) {
      for_each_link_back(
          node, [&](ChannelId id, NodeId before) { paths[node] += paths[before] * favours[id]; });
    }
    // What reaches each node: in all, and for each target that is told apart.
    std::vector<double> total(order.size());
    std::fill_n(total.begin(), endpoints, 1);
    std::vector by_target(order.size(), std::valarray<double>(told_apart));
    for (NodeId target = 0; target < told_apart; ++target) by_target[target][target] = 1;
    std::ranges::reverse(order);
    for (const NodeId node : order) {
      const double crossing =
          told_apart == 0 ? total[node] : std::min(total[node], half * by_target[node].max());
      for_each_link_back(node, [&](ChannelId id, NodeId before) {
        const double share = favours[id] * static_cast<double>(paths[before] / paths[node]);
        loads[id] += share * crossing;
        total[before] += share * total[node];
        by_target[before] += share * by_target[node];
      });
    }
  }
  for (ChannelId id = 0; id < wiring.id_count(); ++id) {
    if (wiring.works(id)) loads[id] = std::min(loads[id], loads[wiring.opposite(id)]);
  }
  return loads;
}

// What the halves send each other has to cross the cut, and no link carries more of that for its
// width than the busiest (Leighton).
double least_width(const ChannelTable& wiring, NodeId endpoints, const std::vector<double>& widths,
                   const Loads& loads) {
  double busiest = 0;
  for (ChannelId id = 0; id < wiring.id_count(); ++id) {
    if (!wiring.works(id)) continue;
    busiest = std::max(busiest, (loads[id] + loads[wiring.opposite(id)]) / widths[id]);
  }
  const NodeId half = endpoints / 2;
  return 2.0 * half * (endpoints - half) / busiest;
}

// A link's width is 1 / `slowness` of its slower channel. Where no formula holds, least_width()
// gives the lower limit, by the best of a few ways to spread the traffic, and a local search the
// upper.
std::optional<Bisection> bisect(const Topology& topology,
                                const std::function<unsigned(Channel)>& slowness) {
  const ChannelTable wiring(topology);
  std::vector<double> widths(wiring.id_count());
  // Every cut is a whole number of such parts of a flit; 0 if they are too small to matter.
  unsigned parts = 1;
  for (ChannelId id = 0; id < wiring.id_count(); ++id) {
    if (!wiring.works(id)) continue;
    const unsigned cycles =
        std::max(slowness(wiring.channel(id)), slowness(wiring.channel(wiring.opposite(id))));
    widths[id] = 1.0 / cycles;
    parts = parts > 1000 ? 0 : std::lcm(parts, cycles);
  }
  const double widest = std::ranges::max(widths);
  const bool are_alike =
      std::ranges::all_of(widths, [&](double width) { return width == 0 || width == widest; });
  if (const auto links = links_by_formula(topology); links && are_alike) {
    return Bisection{*links * widest, *links * widest};
  }
  if (topology.node_count() > kMaxNodesToBisect) return std::nullopt;

  const NodeId endpoints = topology.endpoint_count();
  const auto proved_by = [&](const Loads& loads) {
    return least_width(wiring, endpoints, widths, loads);
  };
  const std::vector<double> no_favours(widths.size(), 1);
  double least = std::max(proved_by(loads_of_routes(topology, wiring)),
                          proved_by(loads_of_shortest_paths(wiring, endpoints, no_favours)));
  if (!are_alike) {
    least = std::max(least, proved_by(loads_of_shortest_paths(wiring, endpoints, widths)));
  }
  if (parts != 0) least = std::ceil((least - kRounding) * parts) / parts;
  const double found = search_narrow_cut(topology, widths, least);
  return found <= least + kRounding ? Bisection{least, least} : Bisection{least, found};
}

}  // namespace

std::optional<Bisection> bisection_in_links(const Topology& topology) {
  return bisect(topology, [](Channel) { return 1U; });
}

std::optional<Bisection> bisection_in_flits(const Topology& topology) {
  return bisect(topology,
                [&](Channel channel) { return topology.link_traits(channel).cycles_per_flit; });
}

}  // namespace flitcube
