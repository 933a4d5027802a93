#include "sw/routing/minimal/route_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/routing/minimal/balancer.h"
#include "sw/routing/shortest_routes.h"
#include "sw/topology/channel_dependencies.h"
#include "sw/topology/make_topology.h"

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

struct Choice {
  LaneOrder order;
  RouteTotals totals{kNoRoutes};
};

// Compares orders of lanes by their routes to some targets.
class OrderSearch {
 public:
  OrderSearch(const ChannelTable& wiring, const RouteProblem& problem, std::vector<NodeId> targets)
      : wiring_(wiring), problem_(problem), targets_(std::move(targets)) {
    for (const NodeId target : targets_) {
      const std::vector<unsigned> distances = wiring.distances_from(target);
      least_hops_ =
          std::accumulate(distances.begin(), distances.begin() + problem.endpoints, least_hops_);
    }
  }

  std::uint64_t least_hops() const { return least_hops_; }

  // The best of each kind, simplest first: one class leaves every virtual channel to every packet,
  // and routes that take dimensions in order turn least, and so block least.
  std::vector<Choice> choices() const {
    std::vector<std::vector<unsigned>> layerings{dimensions_without_stubs(wiring_)};
    if (std::ranges::max(layerings[0]) > 0) layerings.emplace_back(wiring_.id_count());
    std::vector<Choice> choices;
    for (unsigned classes = 1; classes <= problem_.classes; ++classes) {
      for (const std::vector<unsigned>& dimensions : layerings) {
        Choice best = best_over_roots(dimensions, classes);
        if (!best.order.empty()) choices.push_back(std::move(best));
      }
    }
    return choices;
  }

 private:
  Choice best_over_roots(const std::vector<unsigned>& dimensions, unsigned classes) const {
    const std::uint64_t affordable = kRootWork / targets_.size() / classes / wiring_.id_count();
    const auto roots = std::clamp<NodeId>(std::min(affordable, kMostRoots), 1, problem_.nodes);
    Choice best;
    for (NodeId attempt = 0; attempt < roots && best.totals.length != least_hops_; ++attempt) {
      LaneOrder order = lane_order(wiring_, dimensions, attempt * problem_.nodes / roots, classes);
      const std::optional<RouteTotals> totals = route_totals(problem_, order, targets_);
      if (!totals) break;
      if (totals->length < best.totals.length) best = {std::move(order), *totals};
    }
    return best;
  }

  const ChannelTable& wiring_;
  const RouteProblem& problem_;
  std::vector<NodeId> targets_;
  // No routes are shorter, so reaching it ends a search early.
  std::uint64_t least_hops_ = 0;
};

// For networks whose routes are too many to list, or to compare: a sample of targets chooses the
// order, which alone makes the routes safe.
RoutePlan plan_trees(const Topology& topology, const ChannelTable& wiring, RouteProblem problem,
                     WorkPhase& phase) {
  constexpr std::size_t kSampledTargets = 64;
  std::vector<NodeId> targets = problem.targets();
  Random(0).shuffle(targets);
  targets.resize(std::min(targets.size(), kSampledTargets));
  std::uint64_t own_length = 0;
  for (const NodeId target : targets) {
    for (NodeId source = 0; source < problem.endpoints; ++source) {
      wiring.for_each_hop(source, topology.route(source, target),
                          [&](ChannelId id) { own_length += problem.links[id].length; });
    }
  }
  if (topology.routes_take_classes() && problem.classes == 1) own_length = kNoRoutes;

  std::vector<Choice> choices = OrderSearch(wiring, problem, targets).choices();
  std::ranges::stable_sort(choices, {}, [](const Choice& choice) { return choice.totals.length; });
  for (const Choice& choice : choices) {
    if (choice.totals.length > own_length) break;
    if (choice.totals.length == own_length && own_routes_suffice(topology)) break;
    const std::uint64_t hops = choice.totals.hops * problem.endpoints / targets.size();
    if (auto trees = balanced_trees(problem, choice.order, hops, phase)) {
      return {std::move(problem), std::move(*trees)};
    }
  }
  return {std::move(problem)};
}

class ListPlanner {
 public:
  ListPlanner(const Topology& topology, const ChannelTable& wiring, const RouteProblem& problem)
      : topology_(topology),
        wiring_(wiring),
        search_(wiring, problem, problem.targets()),
        plan_{problem} {}

  // Nothing if the routes have more than `most_hops` in all.
  std::optional<RoutePlan> run(std::uint64_t most_hops, WorkPhase& phase) && {
    if (search_.least_hops() > most_hops) return std::nullopt;
    consider({plan_.problem});
    if (is_ideal_) return std::move(plan_);
    std::vector<Choice> choices = search_.choices();
    std::uint64_t shortest = merit_.length;
    for (const Choice& choice : choices) shortest = std::min(shortest, choice.totals.length);
    std::erase_if(choices, [&](const Choice& choice) { return choice.totals.length != shortest; });
    // Balancing takes most of the time, so only the simplest and the freest order get it.
    if (choices.size() > 2) choices.erase(choices.begin() + 1, choices.end() - 1);
    for (const Choice& choice : choices) {
      if (is_ideal_) break;
      if (choice.totals.hops > most_hops) return std::nullopt;
      consider({plan_.problem, balanced_routes(plan_.problem, choice.order, phase)});
    }
    if (merit_.length == kNoRoutes) {
      throw InputError("minimal routing found no safe routes on " + topology_.name());
    }
    return std::move(plan_);
  }

 private:
  // Keeps `candidate` if it is better than the best so far, and its channel dependency graph has no
  // cycle.
  void consider(RoutePlan candidate) {
    ChannelDependencies dependencies(wiring_, plan_.problem.classes);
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
    const std::uint64_t least_hops = search_.least_hops();
    is_ideal_ = merit.length == least_hops &&
                kClearGain * merit.congestion <= least_congestion(plan_.problem, least_hops);
  }

  const Topology& topology_;
  const ChannelTable& wiring_;
  OrderSearch search_;
  // The best so far.
  RoutePlan plan_;
  Merit merit_;
  bool is_ideal_ = false;
};

}  // namespace

void RoutePlan::append_route(const Topology& topology, NodeId source, NodeId target,
                             Route& route) const {
  if (keeps_own_routes()) return topology.append_route(source, target, route);
  if (const auto* trees = std::get_if<TreeRoutes>(&routes)) {
    return trees->append_route(source, target, route);
  }
  const auto& [starts, hops] = std::get<PairRoutes>(routes);
  const std::size_t pair = std::size_t{target} * problem.endpoints + source;
  route.insert(route.end(), hops.begin() + starts[pair], hops.begin() + starts[pair + 1]);
}

std::shared_ptr<const RoutePlan> plan_routes(const RoutingContext& context, Shortest shortest,
                                             std::uint64_t most_listed_hops) {
  const Topology& topology = context.topology;
  if (topology.node_count() > kMaxGraphNodes) {
    throw InputError(fmt::format("{} has {} nodes, past minimal routing's limit of {}; use dor",
                                 topology.name(), with_commas(topology.node_count()),
                                 with_commas(kMaxGraphNodes)));
  }
  const ChannelTable wiring(topology);
  RouteProblem problem = problem_of(context, wiring, shortest);
  const std::lock_guard lock(*context.memo.mutex);
  std::shared_ptr<const RoutePlan>& known = *context.memo.plan;
  if (known && known->problem == problem) return known;
  WorkPhase phase(*context.caller, "planning minimal routes");
  std::optional<RoutePlan> plan;
  if (problem.endpoints <= kMaxPairRouteEndpoints) {
    plan = ListPlanner(topology, wiring, problem).run(most_listed_hops, phase);
  }
  if (!plan) plan = plan_trees(topology, wiring, std::move(problem), phase);
  known = std::make_shared<RoutePlan>(std::move(*plan));
  return known;
}

}  // namespace flitcube
