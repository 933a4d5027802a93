#include "sw/routing/minimal/route_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/status_line.h"
#include "sw/base/text.h"
#include "sw/routing/minimal/balancer.h"
#include "sw/topology/channel_dependencies.h"

namespace flitcube {
namespace {

// Lanes that the search for a root may visit, for one kind of order.
constexpr std::uint64_t kRootWork = 20'000'000;
constexpr std::uint64_t kMostRoots = 64;
// Routes replace simpler ones of the same length only if they cut congestion or delay to this
// share.
constexpr double kClearGain = 0.99;

RouteProblem problem_of(const RoutingContext& context, const ChannelTable& wiring,
                        Shortest shortest) {
  const Topology& topology = context.topology;
  RouteProblem problem{topology.node_count(), topology.endpoint_count(),
                       context.vcs > 1 && !context.vc_class ? 2U : 1U};
  problem.links.resize(wiring.id_count());
  for (ChannelId id = 0; id < wiring.id_count(); ++id) {
    if (!wiring.works(id)) continue;
    const LinkTraits traits = topology.link_traits(wiring.channel(id));
    const unsigned cycles = traits.cycles != 0 ? traits.cycles : context.link_cycles;
    problem.links[id] = {wiring.far_node(id), cycles, traits.cycles_per_flit,
                         shortest == Shortest::kInHops ? 1 : 1 + cycles * kLengthOfCycle};
  }
  return problem;
}

constexpr std::uint64_t kNoRoutes = ~std::uint64_t{0};

// Of the routes between all pairs of endpoints.
struct Merit {
  std::uint64_t length = kNoRoutes;
  double congestion = 0;
  double link_cycles = 0;

  bool beats(const Merit& other) const {
    if (length != other.length) return length < other.length;
    if (kClearGain * congestion > other.congestion) return false;
    return congestion < kClearGain * other.congestion ||
           link_cycles < kClearGain * other.link_cycles;
  }
};

Merit merit_of(const RouteProblem& problem, const std::vector<std::uint64_t>& loads) {
  Merit merit{0, congestion(problem, loads)};
  for (std::size_t channel = 0; channel < loads.size(); ++channel) {
    merit.length += loads[channel] * problem.links[channel].length;
    merit.link_cycles += static_cast<double>(loads[channel] * problem.links[channel].cycles);
  }
  return merit;
}

class RoutePlanner {
 public:
  RoutePlanner(const Topology& topology, const ChannelTable& wiring, RouteProblem problem)
      : topology_(topology), wiring_(wiring), plan_{std::move(problem)} {
    for (NodeId source = 0; source < plan_.problem.endpoints; ++source) {
      const std::vector<unsigned> distances = wiring.distances_from(source);
      least_hops_ = std::accumulate(distances.begin(), distances.begin() + plan_.problem.endpoints,
                                    least_hops_);
    }
  }

  // Simplest first: one class leaves every virtual channel to every packet, and routes that take
  // dimensions in order turn least, and so block least.
  RoutePlan run() && {
    require_affordable(least_hops_);
    consider(std::nullopt);
    std::vector<std::vector<unsigned>> layerings{dimensions_without_stubs(wiring_)};
    if (std::ranges::max(layerings[0]) > 0) layerings.emplace_back(wiring_.id_count());
    std::vector<Choice> choices;
    std::uint64_t shortest = merit_.length;
    for (unsigned classes = 1; classes <= plan_.problem.classes && !is_ideal_; ++classes) {
      for (const std::vector<unsigned>& dimensions : layerings) {
        choices.push_back(best_over_roots(dimensions, classes));
        shortest = std::min(shortest, choices.back().totals.length);
      }
    }
    std::erase_if(choices, [&](const Choice& choice) {
      return choice.totals.length != shortest || choice.order.empty();
    });
    // Balancing takes most of the time, so only the simplest and the freest order get it.
    if (choices.size() > 2) choices.erase(choices.begin() + 1, choices.end() - 1);
    for (const Choice& choice : choices) {
      if (is_ideal_) break;
      require_affordable(choice.totals.hops);
      consider(balanced_routes(plan_.problem, choice.order));
    }
    if (merit_.length == kNoRoutes) {
      throw InputError("minimal routing found no safe routes on " + topology_.name());
    }
    return std::move(plan_);
  }

 private:
  struct Choice {
    LaneOrder order;
    RouteTotals totals{kNoRoutes};
  };

  void require_affordable(std::uint64_t hops) const {
    if (hops <= kMaxPlannedHops) return;
    throw InputError(fmt::format(
        "the routes of {} have {} hops in all, past minimal routing's limit of {}; use dor",
        topology_.name(), with_commas(hops), with_commas(kMaxPlannedHops)));
  }

  Choice best_over_roots(const std::vector<unsigned>& dimensions, unsigned classes) const {
    const RouteProblem& problem = plan_.problem;
    const std::uint64_t affordable = kRootWork / problem.endpoints / classes / wiring_.id_count();
    const auto roots = std::clamp<NodeId>(std::min(affordable, kMostRoots), 1, problem.nodes);
    Choice best;
    for (NodeId attempt = 0; attempt < roots && best.totals.length != least_hops_; ++attempt) {
      LaneOrder order = lane_order(wiring_, dimensions, attempt * problem.nodes / roots, classes);
      const std::optional<RouteTotals> totals = route_totals(problem, order);
      if (!totals) break;
      if (totals->length < best.totals.length) best = {std::move(order), *totals};
    }
    return best;
  }

  // Keeps `routes` if they are better than the best so far, and their channel dependency graph has
  // no cycle. No other routes get into a plan.
  void consider(std::optional<PairRoutes> routes) {
    RoutePlan candidate{plan_.problem, std::move(routes)};
    ChannelDependencies dependencies(topology_, plan_.problem.classes);
    std::vector<std::uint64_t> loads(wiring_.id_count());
    Route route;
    for (NodeId target = 0; target < plan_.problem.endpoints; ++target) {
      for (NodeId source = 0; source < plan_.problem.endpoints; ++source) {
        route.clear();
        candidate.append_route(topology_, source, target, route);
        dependencies.add(source, route);
        wiring_.for_each_hop(source, route, [&](ChannelId id) { ++loads[id]; });
      }
    }
    const Merit merit = merit_of(plan_.problem, loads);
    if (!merit.beats(merit_) || dependencies.cycle()) return;
    plan_ = std::move(candidate);
    merit_ = merit;
    is_ideal_ = merit.length == least_hops_ &&
                kClearGain * merit.congestion <= least_congestion(plan_.problem, least_hops_);
  }

  const Topology& topology_;
  const ChannelTable& wiring_;
  // No routes are shorter, so reaching it ends a search early.
  std::uint64_t least_hops_ = 0;
  // The best so far.
  RoutePlan plan_;
  Merit merit_;
  bool is_ideal_ = false;
};

}  // namespace

void RoutePlan::append_route(const Topology& topology, NodeId source, NodeId target,
                             Route& route) const {
  if (!routes) return topology.append_route(source, target, route);
  const std::size_t pair = std::size_t{target} * problem.endpoints + source;
  route.insert(route.end(), routes->hops.begin() + routes->starts[pair],
               routes->hops.begin() + routes->starts[pair + 1]);
}

std::shared_ptr<const RoutePlan> plan_routes(const RoutingContext& context, Shortest shortest) {
  const Topology& topology = context.topology;
  if (topology.endpoint_count() > kMaxPlannedEndpoints) {
    throw InputError(fmt::format("{} has {} endpoints, past minimal routing's limit of {}; use dor",
                                 topology.name(), with_commas(topology.endpoint_count()),
                                 with_commas(kMaxPlannedEndpoints)));
  }
  const ChannelTable wiring(topology);
  RouteProblem problem = problem_of(context, wiring, shortest);
  std::shared_ptr<const RoutePlan>& known = *context.memo.plan;
  if (!known || known->problem != problem) {
    const StatusPhase phase("planning minimal routes");
    known = std::make_shared<RoutePlan>(RoutePlanner(topology, wiring, std::move(problem)).run());
  }
  return known;
}

}  // namespace flitcube
