#include "tb/experiment/route_book.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/parallel_links.h"

namespace flitcube {
namespace {

// Following the routes between so many takes a minute.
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
                     const std::vector<Scope*>& scopes, const Context& context)
    : experiment_(experiment),
      network_(*experiment.network),
      needs_(std::move(needs)),
      context_(context) {
  const bool has_detours = std::ranges::any_of(
      needs_, [](const Needs* one) { return !one->routing.empty() && has_two_legs(*one); });
  std::vector<bool> names_routing;
  for (Needs* one : needs_) {
    names_routing.push_back(!one->routing.empty());
    if (one->routing.empty()) one->routing = has_detours ? kDefaultRouting : experiment.routing;
  }
  if (needs_.size() == 1) return;
  for (std::size_t index = 0; index < needs_.size(); ++index) {
    try {
      if (needs_[index]->takes_routing) routing_of(*needs_[index]);
    } catch (const InputError& cause) {
      throw WorkloadError(experiment.workloads[index].name, cause);
    }
  }
  spare_lower_class();
  agree_on_routing(names_routing);
  for (std::size_t index = 0; index < needs_.size(); ++index) {
    if (!needs_[index]->own_routes) continue;
    needs_[index]->own_routes(*scopes[index], [&](NodeId source, const Route& route) {
      if (!own_routes_) own_routes_.emplace(network_, experiment.config.router.vcs);
      own_routes_->add(source, route);
    });
  }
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
    const Indexes senders = senders_beside(&workload);
    Indexes in_the_way = senders;
    std::erase_if(in_the_way, [&](std::size_t other) {
      const Needs& needs = *needs_[other];
      return needs.vc_class || !needs.takes_routing ||
             routing_of(needs)->legs() != Routing::Legs::kOne;
    });
    if (in_the_way.empty() || (keeps_paths && keeps_paths(network_, graph_of(senders, false))))
      continue;
    for (const std::size_t other : in_the_way) {
      needs_[other]->vc_class = VcClass::kUpper;
      notices_.push_back(fmt::format(
          "{} keeps to the upper virtual channels throughout, so that it cannot deadlock with {}.",
          experiment_.workloads[other].name, workload.name));
    }
  }
}

void RouteBook::agree_on_routing(const std::vector<bool>& names_routing) {
  const Indexes senders = senders_beside(nullptr);
  const auto policies = [&] {
    std::set<std::string> names;
    for (const std::size_t index : senders) names.insert(needs_[index]->routing);
    return std::vector(names.begin(), names.end());
  };
  const auto is_safe = [&] { return policies().size() < 2 || !graph_of(senders, false).cycle(); };
  if (is_safe()) return;
  const Needs& leader = *needs_[std::ranges::find(names_routing, true) - names_routing.begin()];
  for (const std::size_t index : senders) {
    if (!names_routing[index]) needs_[index]->routing = leader.routing;
  }
  if (is_safe()) return;
  throw InputError(
      fmt::format("the routes of {} could deadlock together on {}; give the workloads one routing",
                  joined(policies(), " and "), network_.name()));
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
  const LinkSpread spread(network_);
  Route route;
  Random unused(0);
  const auto add = [&](NodeId source) {
    for (unsigned way = 0, ways = spread.ways(source, route); way < ways; ++way) {
      spread.take(way, source, route);
      graph.add(source, route);
    }
    route.clear();
  };
  const Needs::PairVisitor visit = [&](NodeId source, NodeId target) {
    if (!is_detoured) {
      routing->append_route(source, target, unused, route);
      return add(source);
    }
    for (const VcClass leg : {VcClass::kLower, VcClass::kUpper}) {
      append_leg(network_, source, target, leg, route);
      add(source);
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
      for (const NodeId source : nodes) {
        for (const NodeId target : nodes) visit(source, target);
      }
    } else {
      throw InputError(fmt::format("on {}, the routes of at most {} nodes can be checked together",
                                   network_.name(), with_commas(kMostCheckedNodes)));
    }
  }
}

ChannelDependencies RouteBook::graph_of(const Indexes& senders, bool with_own_routes) const {
  const WorkPhase phase(context_, "checking the routes for deadlock");
  ChannelDependencies graph = with_own_routes && own_routes_
                                  ? *own_routes_
                                  : ChannelDependencies(network_, experiment_.config.router.vcs);
  for (const std::size_t index : senders) {
    if (needs_[index]->takes_routing) add_policy_routes(*needs_[index], graph);
  }
  return graph;
}

std::vector<Channel> RouteBook::cycle() const {
  if (!own_routes_) return {};
  return graph_of(senders_beside(nullptr), true).cycle().value_or(std::vector<Channel>());
}

Company RouteBook::company_of(const NamedWorkload& mover) {
  Indexes senders = senders_beside(&mover);
  // What keeps to the upper class cannot lead from one of a move's channels back to another.
  if (!own_routes_ && std::ranges::all_of(senders, [&](std::size_t at) {
        return keeps_to_upper_class(*needs_[at]);
      })) {
    senders.clear();
  }
  Company company{.keeps_routes = meets_move(mover)};
  for (const std::size_t index : senders) {
    const Needs& needs = *needs_[index];
    if (needs.takes_routing && !needs.vc_class && !has_two_legs(needs))
      company.routing = routing_of(needs);
  }
  if (!company.keeps_routes || !shared_) {
    company.routes = std::make_shared<ChannelDependencies>(graph_of(senders, true));
  }
  if (!company.keeps_routes) return company;
  if (shared_) {
    company.routes = shared_;
    return company;
  }
  // No move may take a path that shuts out the safe route of a later one.
  shared_ = company.routes;
  for (const NamedWorkload& workload : experiment_.workloads) {
    for (const Relocation& move : workload.moves) {
      const std::vector<NodeId> targets = targets_of(network_, move.from, move.to);
      for (std::size_t rank = 0; rank < targets.size(); ++rank) {
        const NodeId source = move.from.nodes[rank];
        shared_->admit(source, company.safe_route(network_, source, targets[rank]));
      }
    }
  }
  return company;
}

}  // namespace flitcube
