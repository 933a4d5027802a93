#include "sw/routing/minimal/balancer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <tuple>
#include <utility>

#include "sw/base/random.h"

namespace flitcube {
namespace {

using LaneIndex = std::uint32_t;

double seventh_power(double value) {
  const double cube = value * value * value;
  return cube * cube * value;
}

// Flits a cycle, of all channels together.
double total_rate(const RouteProblem& problem) {
  double rate = 0;
  for (const RouteProblem::Link& link : problem.links) {
    if (link.far_node != ChannelTable::kNoNode) rate += 1.0 / link.cycles_per_flit;
  }
  return std::max(rate, std::numeric_limits<double>::min());
}

// The best way from every node to one target. A route takes lanes in their order, so one sweep
// against that order finds them all.
class WaysToTarget {
 public:
  static constexpr std::uint64_t kNoWay = ~std::uint64_t{0};

  WaysToTarget(const RouteProblem& problem, const LaneOrder& order)
      : links_(problem.links), order_(order), ways_(problem.nodes), next_(order.size()) {}

  // The shortest, and among those the least sum of `price(lane)`.
  template <typename Price>
  void find(NodeId target, Price price) {
    std::ranges::fill(ways_, Way{});
    ways_[target].length = 0;
    for (auto lane = static_cast<LaneIndex>(order_.size()); lane-- > 0;) {
      const Way& rest = ways_[order_[lane].to];
      Way& best = ways_[order_[lane].from];
      if (rest.length >= best.length) continue;
      const Way way{rest.length + links_[order_[lane].channel].length, lane,
                    rest.price + price(lane)};
      if (std::tie(way.length, way.price) >= std::tie(best.length, best.price)) continue;
      next_[lane] = rest.first;
      best = way;
    }
  }

  std::uint64_t length_from(NodeId source) const { return ways_[source].length; }

  LaneIndex first_from(NodeId source) const { return ways_[source].first; }
  LaneIndex after(LaneIndex lane) const { return next_[lane]; }

  void write(NodeId source, std::span<Hop> route) const {
    LaneIndex lane = ways_[source].first;
    for (Hop& hop : route) {
      hop = order_[lane].hop;
      lane = next_[lane];
    }
  }

 private:
  struct Way {
    std::uint64_t length = kNoWay;
    LaneIndex first = 0;
    double price = 0;
  };

  const std::vector<RouteProblem::Link>& links_;
  const LaneOrder& order_;
  std::vector<Way> ways_;
  std::vector<LaneIndex> next_;
};

// Calls `visit(length)` for each pair of one of `targets` and an endpoint.
template <typename Visit>
void for_each_length(const RouteProblem& problem, const LaneOrder& order,
                     std::span<const NodeId> targets, Visit visit) {
  WaysToTarget ways(problem, order);
  for (const NodeId target : targets) {
    ways.find(target, [](LaneIndex) { return 0.0; });
    for (NodeId source = 0; source < problem.endpoints; ++source) visit(ways.length_from(source));
  }
}

// What it costs to lay one more route over a lane, given those that are laid. A narrow link fills
// sooner, and so gets a share in proportion to its rate.
class LanePrices {
 public:
  // All routes together will have `hops`.
  LanePrices(const RouteProblem& problem, std::uint64_t hops)
      : links_(problem.links),
        loads_(links_.size()),
        per_mean_time_(total_rate(problem) / std::max<double>(hops, 1)) {
    double cycles = 0;
    double channels = 0;
    for (const RouteProblem::Link& link : links_) {
      if (link.far_node == ChannelTable::kNoNode) continue;
      cycles += link.cycles;
      ++channels;
    }
    price_of_cycle_ = kPriceOfDelay * channels / std::max(cycles, 1.0);
  }

  double of(const RouteLane& lane) const {
    if (lane.is_stub) return 0;
    const RouteProblem::Link& link = links_[lane.channel];
    const Load load = loads_[lane.channel];
    const double routes = load.all + 1;
    const double of_class =
        lane.hop.vc_class == VcClass::kUpper ? load.upper : load.all - load.upper;
    return seventh_power(routes * link.cycles_per_flit * per_mean_time_) *
               (1 + kPriceOfClass * of_class / routes) +
           price_of_cycle_ * link.cycles;
  }

  void add(std::size_t channel, VcClass vc_class, std::int32_t routes) {
    loads_[channel].all += routes;
    if (vc_class == VcClass::kUpper) loads_[channel].upper += routes;
  }

 private:
  // Beside the price 1 of a channel with the mean load: of a link with the mean delay, and of a
  // class that carries all of its channel's load. Both are small, so that they only settle ties.
  static constexpr double kPriceOfDelay = 0.05;
  static constexpr double kPriceOfClass = 0.05;

  struct Load {
    std::int32_t all = 0;
    std::int32_t upper = 0;
  };

  const std::vector<RouteProblem::Link>& links_;
  std::vector<Load> loads_;
  double per_mean_time_;
  double price_of_cycle_ = 0;
};

PairRoutes room_for_routes(const RouteProblem& problem, const LaneOrder& order) {
  PairRoutes routes{{0}};
  for_each_length(problem, order, problem.targets(), [&](std::uint64_t length) {
    routes.starts.push_back(routes.starts.back() + length % kLengthOfCycle);
  });
  routes.hops.resize(routes.starts.back());
  return routes;
}

// Takes a few routes to one target out at a time, and lays them again round the load of the rest.
class Balancer {
 public:
  Balancer(const RouteProblem& problem, const LaneOrder& order)
      : problem_(problem),
        order_(order),
        ports_(problem.links.size() / problem.nodes),
        ways_(problem, order),
        routes_(room_for_routes(problem, order)),
        prices_(problem, routes_.hops.size()) {}

  PairRoutes run(WorkPhase& phase) && {
    const std::uint64_t endpoints = problem_.endpoints;
    const std::uint64_t sweeps = kWork / std::max<std::uint64_t>(endpoints * order_.size(), 1);
    const auto batches = std::clamp<std::uint64_t>(sweeps / kUsualPasses, 1, endpoints);
    const auto passes = std::clamp<std::uint64_t>(sweeps / batches, 2, 2 * kUsualPasses);
    std::vector<NodeId> sources = problem_.targets();
    Random random(0);
    for (std::uint64_t pass = 0; pass < passes; ++pass) {
      for (NodeId target = 0; target < endpoints; ++target) {
        phase.advance(pass * endpoints + target, passes * endpoints);
        random.shuffle(sources);
        for (std::uint64_t batch = 0; batch < batches; ++batch) {
          const std::span<const NodeId> some(sources.data() + batch * endpoints / batches,
                                             sources.data() + (batch + 1) * endpoints / batches);
          lay(some, target, pass > 0);
        }
      }
    }
    return std::move(routes_);
  }

 private:
  // Lanes that the sweeps may visit in all. What it allows goes into smaller batches of routes.
  static constexpr std::uint64_t kWork = 30'000'000;
  static constexpr std::uint64_t kUsualPasses = 5;

  std::span<Hop> route(NodeId source, NodeId target) {
    const std::size_t pair = std::size_t{target} * problem_.endpoints + source;
    return {routes_.hops.data() + routes_.starts[pair],
            routes_.hops.data() + routes_.starts[pair + 1]};
  }

  void add_load(NodeId source, NodeId target, std::int32_t amount) {
    NodeId node = source;
    for (const Hop hop : route(source, target)) {
      const std::size_t channel = node * ports_ + hop.port;
      prices_.add(channel, hop.vc_class, amount);
      node = problem_.links[channel].far_node;
    }
  }

  void lay(std::span<const NodeId> sources, NodeId target, bool again) {
    if (again) {
      for (const NodeId source : sources) add_load(source, target, -1);
    }
    ways_.find(target, [&](LaneIndex lane) { return prices_.of(order_[lane]); });
    for (const NodeId source : sources) {
      ways_.write(source, route(source, target));
      add_load(source, target, 1);
    }
  }

  const RouteProblem& problem_;
  const LaneOrder& order_;
  std::size_t ports_;
  WaysToTarget ways_;
  PairRoutes routes_;
  LanePrices prices_;
};

}  // namespace

std::optional<RouteTotals> route_totals(const RouteProblem& problem, const LaneOrder& order,
                                        std::span<const NodeId> targets) {
  RouteTotals totals;
  bool is_whole = true;
  for_each_length(problem, order, targets, [&](std::uint64_t length) {
    totals.length += length;
    totals.hops += length % kLengthOfCycle;
    is_whole = is_whole && length != WaysToTarget::kNoWay;
  });
  return is_whole ? std::optional(totals) : std::nullopt;
}

PairRoutes balanced_routes(const RouteProblem& problem, const LaneOrder& order, WorkPhase& phase) {
  return Balancer(problem, order).run(phase);
}

std::optional<TreeRoutes> balanced_trees(const RouteProblem& problem, const LaneOrder& order,
                                         std::uint64_t hops, WorkPhase& phase) {
  TreeRoutes trees(problem, order);
  WaysToTarget ways(problem, order);
  LanePrices prices(problem, hops);
  std::vector<std::int32_t> routes(order.size());
  std::vector<LaneIndex> taken;
  for (NodeId target = 0; target < problem.endpoints; ++target) {
    phase.advance(target, problem.endpoints);
    ways.find(target, [&](LaneIndex lane) { return prices.of(order[lane]); });
    for (NodeId source = 0; source < problem.endpoints; ++source) {
      if (ways.length_from(source) == WaysToTarget::kNoWay) return std::nullopt;
      if (source != target) ++routes[ways.first_from(source)];
    }
    taken.clear();
    for (LaneIndex lane = 0; lane < order.size(); ++lane) {
      if (routes[lane] == 0) continue;
      taken.push_back(lane);
      prices.add(order[lane].channel, order[lane].hop.vc_class, routes[lane]);
      if (order[lane].to != target) routes[ways.after(lane)] += routes[lane];
      routes[lane] = 0;
    }
    trees.add_target(taken);
  }
  return trees;
}

double congestion(const RouteProblem& problem, const std::vector<std::uint64_t>& loads) {
  double sum = 0;
  for (std::size_t channel = 0; channel < loads.size(); ++channel) {
    const auto load = static_cast<double>(loads[channel]);
    sum += load * seventh_power(load * problem.links[channel].cycles_per_flit);
  }
  return std::pow(sum / total_rate(problem), 1.0 / 8);
}

double least_congestion(const RouteProblem& problem, std::uint64_t hops) {
  return static_cast<double>(hops) / total_rate(problem);
}

}  // namespace flitcube
