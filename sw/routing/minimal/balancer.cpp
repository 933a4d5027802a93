#include "sw/routing/minimal/balancer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <tuple>

#include "sw/base/random.h"
#include "sw/base/status_line.h"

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

// Calls `visit(length)` for each pair of endpoints, by target and then source.
template <typename Visit>
void for_each_length(const RouteProblem& problem, const LaneOrder& order, Visit visit) {
  WaysToTarget ways(problem, order);
  for (NodeId target = 0; target < problem.endpoints; ++target) {
    ways.find(target, [](LaneIndex) { return 0.0; });
    for (NodeId source = 0; source < problem.endpoints; ++source) visit(ways.length_from(source));
  }
}

// Takes a few routes to one target out at a time, and lays them again round the load of the rest.
class Balancer {
 public:
  Balancer(const RouteProblem& problem, const LaneOrder& order)
      : problem_(problem),
        order_(order),
        ports_(problem.links.size() / problem.nodes),
        ways_(problem, order),
        loads_(problem.links.size()) {
    routes_.starts.push_back(0);
    for_each_length(problem, order, [&](std::uint64_t length) {
      routes_.starts.push_back(routes_.starts.back() + length % kLengthOfCycle);
    });
    routes_.hops.resize(routes_.starts.back());
    double cycles = 0;
    double channels = 0;
    for (const RouteProblem::Link& link : problem.links) {
      if (link.far_node == ChannelTable::kNoNode) continue;
      cycles += link.cycles;
      ++channels;
    }
    per_mean_time_ = total_rate(problem) / std::max<double>(routes_.starts.back(), 1);
    price_of_cycle_ = kPriceOfDelay * channels / std::max(cycles, 1.0);
  }

  PairRoutes run() && {
    const std::uint64_t endpoints = problem_.endpoints;
    const std::uint64_t sweeps = kWork / std::max<std::uint64_t>(endpoints * order_.size(), 1);
    const auto batches = std::clamp<std::uint64_t>(sweeps / kUsualPasses, 1, endpoints);
    const auto passes = std::clamp<std::uint64_t>(sweeps / batches, 2, 2 * kUsualPasses);
    std::vector<NodeId> sources(endpoints);
    std::iota(sources.begin(), sources.end(), 0);
    Random random(0);
    StatusPhase phase("balancing");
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
  // Beside the price 1 of a channel with the mean load: of a link with the mean delay, and of a
  // class that carries all of its channel's load. Both are small, so that they only settle ties.
  static constexpr double kPriceOfDelay = 0.05;
  static constexpr double kPriceOfClass = 0.05;

  struct Load {
    std::int32_t all = 0;
    std::int32_t upper = 0;
  };

  double price(const RouteLane& lane) const {
    if (lane.is_stub) return 0;
    const RouteProblem::Link& link = problem_.links[lane.channel];
    const Load load = loads_[lane.channel];
    const double routes = load.all + 1;
    const double of_class =
        lane.hop.vc_class == VcClass::kUpper ? load.upper : load.all - load.upper;
    return seventh_power(routes * link.cycles_per_flit * per_mean_time_) *
               (1 + kPriceOfClass * of_class / routes) +
           price_of_cycle_ * link.cycles;
  }

  std::span<Hop> route(NodeId source, NodeId target) {
    const std::size_t pair = std::size_t{target} * problem_.endpoints + source;
    return {routes_.hops.data() + routes_.starts[pair],
            routes_.hops.data() + routes_.starts[pair + 1]};
  }

  void add_load(NodeId source, NodeId target, std::int32_t amount) {
    NodeId node = source;
    for (const Hop hop : route(source, target)) {
      const std::size_t channel = node * ports_ + hop.port;
      loads_[channel].all += amount;
      if (hop.vc_class == VcClass::kUpper) loads_[channel].upper += amount;
      node = problem_.links[channel].far_node;
    }
  }

  void lay(std::span<const NodeId> sources, NodeId target, bool again) {
    if (again) {
      for (const NodeId source : sources) add_load(source, target, -1);
    }
    ways_.find(target, [&](LaneIndex lane) { return price(order_[lane]); });
    for (const NodeId source : sources) {
      ways_.write(source, route(source, target));
      add_load(source, target, 1);
    }
  }

  const RouteProblem& problem_;
  const LaneOrder& order_;
  std::size_t ports_;
  WaysToTarget ways_;
  std::vector<Load> loads_;
  PairRoutes routes_;
  double per_mean_time_ = 0;
  double price_of_cycle_ = 0;
};

}  // namespace

std::optional<RouteTotals> route_totals(const RouteProblem& problem, const LaneOrder& order) {
  RouteTotals totals;
  bool is_whole = true;
  for_each_length(problem, order, [&](std::uint64_t length) {
    totals.length += length;
    totals.hops += length % kLengthOfCycle;
    is_whole = is_whole && length != WaysToTarget::kNoWay;
  });
  return is_whole ? std::optional(totals) : std::nullopt;
}

PairRoutes balanced_routes(const RouteProblem& problem, const LaneOrder& order) {
  return Balancer(problem, order).run();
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
