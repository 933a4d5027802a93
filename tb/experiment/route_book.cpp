#include "tb/experiment/route_book.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "models/config/settings.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/parallel_links.h"
#include "sw/topology/route_tally.h"

namespace flitcube {
namespace {

// The routes between so many take seconds to follow, and on a large graph a minute.
constexpr std::size_t kMostCheckedNodes = 8192;

bool has_two_legs(const Needs& needs) {
  return needs.takes_routing && routing_policy(needs.routing).needs_vc_classes;
}

bool keeps_to_upper_class(const Needs& needs) {
  return needs.vc_class == VcClass::kUpper && !has_two_legs(needs);
}

// Any two hops in a row of such a network's own route are a route themselves.
bool has_local_routes(const Topology& network) {
  return (network.geometry() || !network.sides().empty()) && !network.has_failed_links() &&
         !network.routes_take_classes();
}

bool keeps_to_escape_channel(const Topology& network, NodeId source, const Route& route) {
  Route safe;
  append_leg(network, source, network.nodes_on(source, route).back(), VcClass::kFirst, safe);
  return route == safe;
}

void visit_near_pairs(const Topology& network, const Needs::PairVisitor& visit) {
  const ChannelTable links(network);
  for (NodeId source = 0; source < network.node_count(); ++source) {
    links.for_each_link(source, [&](ChannelId, NodeId middle) {
      links.for_each_link(middle, [&](ChannelId, NodeId target) { visit(source, target); });
    });
  }
}

}  // namespace

bool waits_for(const NamedWorkload& later, const NamedWorkload& earlier) {
  if (std::pair(earlier.at, &earlier) >= std::pair(later.at, &later)) return false;
  std::set<NodeId> nodes;
  for (const Relocation& move : earlier.moves) {
    nodes.insert(move.from.nodes.begin(), move.from.nodes.end());
    nodes.insert(move.to.nodes.begin(), move.to.nodes.end());
  }
  const auto is_shared = [&](NodeId node) { return nodes.contains(node); };
  return std::ranges::any_of(later.moves, [&](const Relocation& move) {
    return std::ranges::any_of(move.from.nodes, is_shared) ||
           std::ranges::any_of(move.to.nodes, is_shared);
  });
}

RouteBook::RouteBook(const Experiment& experiment, std::vector<Needs*> needs,
                     std::vector<Scope*> scopes, const Context& context)
    : experiment_(experiment),
      network_(*experiment.network),
      needs_(std::move(needs)),
      scopes_(std::move(scopes)),
      context_(context) {
  const unsigned vnets = experiment.config.router.vnets;
  for (std::size_t index = 0; index < needs_.size(); ++index) {
    const auto& further = needs_[index]->further_vnets;
    vnets_.push_back(1U << experiment.workloads[index].vnet |
                     (further && vnets > 1 ? further() : 0));
  }
  unsigned detoured = 0;
  std::vector<bool> names_routing;
  for (std::size_t index = 0; index < needs_.size(); ++index) {
    names_routing.push_back(!needs_[index]->routing.empty());
    if (names_routing.back() && has_two_legs(*needs_[index])) detoured |= vnets_[index];
  }
  for (std::size_t index = 0; index < needs_.size(); ++index) {
    if (names_routing[index]) continue;
    needs_[index]->routing = (detoured & vnets_[index]) != 0 ? kDefaultRouting : experiment.routing;
  }
  bool has_adaptive = false;
  for (unsigned vnet = 0; vnet < vnets; ++vnet) {
    if (!is_adaptive(vnet)) continue;
    has_adaptive = true;
    keep_to_escape(vnet, names_routing);
  }
  if (needs_.size() > 1) {
    for (const std::size_t index : senders_beside(nullptr)) {
      const Needs& one = *needs_[index];
      try {
        if (one.takes_routing && one.routing != kAdaptiveRouting) routing_of(one);
      } catch (const InputError& cause) {
        throw WorkloadError(experiment.workloads[index].name, cause);
      }
    }
    spare_lower_class();
    agree_on_routing(names_routing);
  }
  if (needs_.size() > 1 || has_adaptive) gather_own_routes();
}

RouteBook::Indexes RouteBook::in_vnets(Indexes workloads, unsigned vnets) const {
  std::erase_if(workloads, [&](std::size_t index) { return (vnets_[index] & vnets) == 0; });
  return workloads;
}

bool RouteBook::is_adaptive(unsigned vnet) const {
  return std::ranges::any_of(in_vnets(senders_beside(nullptr), 1U << vnet), [&](std::size_t index) {
    return needs_[index]->takes_routing && needs_[index]->routing == kAdaptiveRouting;
  });
}

bool RouteBook::has_move(unsigned vnet) const {
  return std::ranges::any_of(experiment_.workloads, [&](const NamedWorkload& workload) {
    return !workload.moves.empty() && workload.vnet == vnet;
  });
}

// Any other packet could queue in an adaptive channel, or wait there for one that is no escape.
void RouteBook::keep_to_escape(unsigned vnet, const std::vector<bool>& names_routing) {
  for (std::size_t index = 0; index < needs_.size(); ++index) {
    Needs& needs = *needs_[index];
    const NamedWorkload& workload = experiment_.workloads[index];
    const bool moves = !workload.moves.empty();
    if ((vnets_[index] >> vnet & 1) == 0) continue;
    if (!moves && (!needs.takes_routing || needs.routing == kAdaptiveRouting)) continue;
    if (moves || (names_routing[index] && needs.routing != kDefaultRouting) ||
        needs.vc_class.value_or(VcClass::kFirst) != VcClass::kFirst) {
      throw WorkloadError(
          workload.name,
          InputError(fmt::format("{} could deadlock with adaptive routes; keep them apart with "
                                 "router.vnets=2, and vnet 1 for one of them",
                                 moves ? "a move" : "the routes of " + needs.routing)));
    }
    needs.routing = kDefaultRouting;
    if (std::exchange(needs.vc_class, VcClass::kFirst)) continue;
    notices_.push_back(workload.name +
                       " keeps to the escape channel, so that it cannot deadlock with adaptive "
                       "routes. A virtual network of its own would give it more.");
  }
}

ChannelDependencies RouteBook::no_routes() const {
  const RouterConfig& router = experiment_.config.router;
  return ChannelDependencies(network_, router.vcs, router.ports == Ports::kOne);
}

void RouteBook::gather_own_routes() {
  if (std::exchange(has_gathered_, true)) return;
  std::array<bool, kMaxVnets> adapts{};
  for (unsigned vnet = 0; vnet < kMaxVnets; ++vnet) adapts[vnet] = is_adaptive(vnet);
  for (std::size_t index = 0; index < needs_.size(); ++index) {
    if (!needs_[index]->own_routes) continue;
    const auto add = [&](NodeId source, const Route& route, std::optional<std::uint8_t> own) {
      const unsigned vnet = own.value_or(experiment_.workloads[index].vnet);
      require_vnet(experiment_.config.router, vnet);
      if (adapts[vnet] && !keeps_to_escape_channel(network_, source, route)) {
        throw InputError(
            "this route could deadlock with adaptive ones: it must be in dimension order and of "
            "the class first, or else in another virtual network");
      }
      std::optional<ChannelDependencies>& graph = by_vnet_[vnet].own_routes;
      (graph ? *graph : graph.emplace(no_routes())).add(source, route);
    };
    needs_[index]->own_routes(*scopes_[index], {add});
  }
}

Multicaster* RouteBook::multicaster(unsigned vnet) {
  std::optional<Multicaster>& made = by_vnet_.at(vnet).multicaster;
  if (made) return &*made;
  if (!experiment_.config.router.multicast || !experiment_.options.link_deaths.empty() ||
      is_adaptive(vnet)) {
    return nullptr;
  }
  gather_own_routes();
  // A move has chosen its paths beside the turns that were known at the start.
  return &made.emplace(network_, graph_of(senders_beside(nullptr), vnet, true), !has_move(vnet));
}

bool RouteBook::meets_move(const NamedWorkload& workload) const {
  return std::ranges::any_of(experiment_.workloads, [&](const NamedWorkload& other) {
    if (other.moves.empty() || &other == &workload) return false;
    const bool stops_it = other.moves.size() == 1 && other.moves[0].job == workload.name;
    return !stops_it && !waits_for(workload, other) && !waits_for(other, workload);
  });
}

// A job that is moved by itself stands still meanwhile.
RouteBook::Indexes RouteBook::senders_beside(const NamedWorkload* workload) const {
  const bool stops_job =
      workload != nullptr && workload->moves.size() == 1 && !meets_move(*workload);
  Indexes senders;
  for (std::size_t index = 0; index < needs_.size(); ++index) {
    const NamedWorkload& other = experiment_.workloads[index];
    if (&other == workload || (stops_job && other.name == workload->moves[0].job)) continue;
    if (needs_[index]->takes_routing || needs_[index]->own_routes) senders.push_back(index);
  }
  return senders;
}

std::unique_ptr<Routing> RouteBook::routing_of(const Needs& needs) const {
  return routing_policy(needs.routing)
      .make({.topology = network_,
             .vcs = experiment_.config.router.vcs,
             .vc_class = needs.vc_class,
             .link_cycles = experiment_.config.link.cycles,
             .memo = experiment_.route_memo,
             .caller = &context_});
}

void RouteBook::spare_lower_class() {
  if (experiment_.config.router.vcs < 2 || network_.routes_take_classes()) return;
  for (std::size_t index = 0; index < needs_.size(); ++index) {
    const NamedWorkload& workload = experiment_.workloads[index];
    const auto& keeps_paths = needs_[index]->keeps_paths_beside;
    if (!keeps_paths && (!has_two_legs(*needs_[index]) || workload.is_backdrop)) continue;
    const Indexes senders = in_vnets(senders_beside(&workload), vnets_[index]);
    Indexes in_the_way = senders;
    std::erase_if(in_the_way, [&](std::size_t other) {
      const Needs& needs = *needs_[other];
      return needs.vc_class || !needs.takes_routing ||
             routing_of(needs)->legs() != Routing::Legs::kOne;
    });
    if (in_the_way.empty() ||
        (keeps_paths && keeps_paths(network_, graph_of(senders, workload.vnet, false))))
      continue;
    for (const std::size_t other : in_the_way) {
      needs_[other]->vc_class = VcClass::kUpper;
      notices_.push_back(fmt::format(
          "{} keeps to the upper virtual channels throughout, so that it cannot deadlock with {}.",
          experiment_.workloads[other].name, workload.name));
    }
  }
}

bool RouteBook::is_safe(unsigned vnet) const {
  const Indexes senders = in_vnets(senders_beside(nullptr), 1U << vnet);
  const auto routing = [&](std::size_t index) { return needs_[index]->routing; };
  return std::ranges::adjacent_find(senders, std::not_equal_to(), routing) == senders.end() ||
         is_adaptive(vnet) || !graph_of(senders, vnet, false).cycle();
}

void RouteBook::agree_on_routing(const std::vector<bool>& names_routing) {
  std::vector<bool> is_settled = names_routing;
  // A workload that changes its routing may be in an earlier virtual network too.
  for (unsigned vnet = 0; vnet < experiment_.config.router.vnets;) {
    if (is_safe(vnet)) {
      ++vnet;
      continue;
    }
    const Indexes senders = in_vnets(senders_beside(nullptr), 1U << vnet);
    const auto named =
        std::ranges::find_if(senders, [&](std::size_t at) { return is_settled[at]; });
    const std::string leader = needs_[named != senders.end() ? *named : senders[0]]->routing;
    std::set<std::string> policies;
    bool has_changed = false;
    for (const std::size_t index : senders) {
      policies.insert(needs_[index]->routing);
      if (is_settled[index] || needs_[index]->vc_class == VcClass::kFirst) continue;
      needs_[index]->routing = leader;
      is_settled[index] = has_changed = true;
      if (!has_two_legs(*needs_[index])) continue;
      // It now takes both classes, whatever it was to spare.
      needs_[index]->vc_class.reset();
      std::erase_if(notices_, [&](const std::string& notice) {
        return notice.starts_with(experiment_.workloads[index].name + " keeps to the upper");
      });
    }
    if (!has_changed) {
      throw InputError(fmt::format(
          "the routes of {} could deadlock together on {}; give the workloads one routing",
          joined(std::vector(policies.begin(), policies.end()), " and "), network_.name()));
    }
    vnet = 0;
  }
}

std::vector<std::vector<NodeId>> RouteBook::places_of(const Needs& needs) const {
  if (needs.job.empty()) return {needs.nodes.empty() ? whole_network(network_).nodes : needs.nodes};
  experiment_.place_of(needs.job);
  std::vector<std::vector<NodeId>> places{
      std::ranges::find(experiment_.jobs, needs.job, &Tenant::name)->place.nodes};
  for (const NamedWorkload& workload : experiment_.workloads) {
    for (const Relocation& move : workload.moves) {
      if (move.job == needs.job) places.push_back(move.apply(network_, places.back()));
    }
  }
  return places;
}

void RouteBook::add_policy_routes(const Needs& needs, ChannelDependencies& graph) const {
  const bool is_detoured = has_two_legs(needs);
  const auto routing = routing_of(needs);
  if (const TurnRule turns = routing->turns()) return graph.add_turns_where(turns);
  const LinkSpread spread(network_);
  Route route;
  Random unused(0);
  // Routes of two classes have no end in common.
  std::array tallies{RouteTally(graph.wiring()), RouteTally(graph.wiring())};
  const auto add = [&](NodeId source, RouteTally& tally) {
    for (unsigned way = 0, ways = spread.ways(source, route); way < ways; ++way) {
      spread.take(way, source, route);
      graph.add(source, route, tally.add(source, route));
    }
    route.clear();
  };
  const Needs::PairVisitor visit = [&](NodeId source, NodeId target) {
    if (!is_detoured) {
      routing->append_route(source, target, unused, route);
      return add(source, tallies[0]);
    }
    for (const VcClass leg : {VcClass::kLower, VcClass::kUpper}) {
      append_leg(network_, source, target, leg, route);
      add(source, tallies[leg == VcClass::kUpper ? 1 : 0]);
    }
  };
  if (is_detoured) graph.add_all_climbs();
  for (const std::vector<NodeId>& nodes : places_of(is_detoured ? Needs{} : needs)) {
    if (needs.pairs && !is_detoured) {
      needs.pairs(experiment_, nodes, visit);
    } else if (nodes.size() * nodes.size() > 256 * std::size_t{network_.node_count()} &&
               has_local_routes(network_) && routing->legs() != Routing::Legs::kPlanned) {
      visit_near_pairs(network_, visit);
    } else if (nodes.size() <= kMostCheckedNodes) {
      for (const NodeId target : nodes) {
        for (const NodeId source : nodes) visit(source, target);
      }
    } else {
      throw InputError(fmt::format("on {}, the routes of at most {} nodes can be checked together",
                                   network_.name(), with_commas(kMostCheckedNodes)));
    }
  }
}

ChannelDependencies RouteBook::graph_of(const Indexes& senders, unsigned vnet,
                                        bool with_own_routes) const {
  const WorkPhase phase(context_, "checking the routes for deadlock");
  const std::optional<ChannelDependencies>& own = by_vnet_[vnet].own_routes;
  ChannelDependencies graph = with_own_routes && own ? *own : no_routes();
  for (const std::size_t index : in_vnets(senders, 1U << vnet)) {
    if (needs_[index]->takes_routing) add_policy_routes(*needs_[index], graph);
  }
  return graph;
}

std::vector<Channel> RouteBook::cycle() const {
  for (unsigned vnet = 0; vnet < kMaxVnets; ++vnet) {
    if (!by_vnet_[vnet].own_routes || is_adaptive(vnet)) continue;
    if (auto cycle = graph_of(senders_beside(nullptr), vnet, true).cycle()) return *cycle;
  }
  return {};
}

Company RouteBook::company_of(const NamedWorkload& mover) {
  Indexes senders = in_vnets(senders_beside(&mover), 1U << mover.vnet);
  std::shared_ptr<ChannelDependencies>& shared = by_vnet_[mover.vnet].shared;
  // What keeps to the upper class cannot lead from one of a move's channels back to another.
  if (!by_vnet_[mover.vnet].own_routes && std::ranges::all_of(senders, [&](std::size_t at) {
        return keeps_to_upper_class(*needs_[at]);
      })) {
    senders.clear();
  }
  Company company{.keeps_routes = meets_move(mover)};
  for (const std::size_t index : senders) {
    const Needs& needs = *needs_[index];
    if (!needs.takes_routing) continue;
    auto routing = routing_of(needs);
    if (has_two_legs(needs) ? routing->turns() != nullptr : !needs.vc_class)
      company.routing = std::move(routing);
  }
  if (!company.keeps_routes || !shared) {
    company.routes = std::make_shared<ChannelDependencies>(graph_of(senders, mover.vnet, true));
  }
  if (!company.keeps_routes) return company;
  if (shared) {
    company.routes = shared;
    return company;
  }
  // No move may take a path that shuts out the safe route of a later one.
  shared = company.routes;
  for (const NamedWorkload& workload : experiment_.workloads) {
    if (workload.vnet != mover.vnet) continue;
    for (const Relocation& move : workload.moves) {
      const std::vector<NodeId> targets = targets_of(network_, move.from, move.to);
      for (std::size_t rank = 0; rank < targets.size(); ++rank) {
        const NodeId source = move.from.nodes[rank];
        shared->admit(source, company.safe_route(network_, source, targets[rank]));
      }
    }
  }
  return company;
}

}  // namespace flitcube
