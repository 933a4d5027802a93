#include "tb/workloads/collective/collective_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/firmware/records.h"
#include "sw/firmware/sending.h"
#include "sw/planner/move_plan.h"
#include "sw/topology/port_between.h"
#include "tb/experiment/seat.h"
#include "tb/workloads/collective/rank_routes.h"

namespace flitcube {
namespace {

template <Record T>
void append_records(std::vector<std::uint8_t>& bytes, const std::vector<T>& records) {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(records.data());
  bytes.insert(bytes.end(), first, first + records.size() * sizeof(T));
}

std::vector<Rank> peers_of(const Collective& collective, Rank rank) {
  std::vector<Rank> peers;
  for (unsigned step = 0; step < step_count(collective); ++step) {
    for (unsigned strand = 0; strand < collective.strands(); ++strand) {
      for (const Rank peer : step_of(collective, rank, strand, step).targets) peers.push_back(peer);
    }
  }
  std::ranges::sort(peers);
  peers.erase(std::unique(peers.begin(), peers.end()), peers.end());
  return peers;
}

// A way of all that one rank sends to a peer.
struct Message {
  Rank rank = 0;
  Rank peer = 0;
  NodeId from = 0;
  Route route;
};

// If no node sends on two ways or receives on two, as in a ring, they are those of a move. Gives
// them paths that share no channel, if there are any.
bool separate(const Topology& network, std::vector<Message>& messages) {
  constexpr std::size_t kMostPlanned = 256;
  Place from;
  Place to;
  std::set<std::pair<NodeId, Port>> channels;
  bool do_meet = false;
  for (const Message& message : messages) {
    if (message.peer == kAllOthers) return false;
    const std::vector<NodeId> way = network.nodes_on(message.from, message.route);
    if (std::ranges::count(from.nodes, message.from) + std::ranges::count(to.nodes, way.back()) > 0)
      return false;
    from.nodes.push_back(message.from);
    to.nodes.push_back(way.back());
    for (std::size_t hop = 0; hop < message.route.size(); ++hop) {
      do_meet |= !channels.emplace(way[hop], message.route[hop].port).second;
    }
  }
  if (do_meet) {
    if (messages.size() > kMostPlanned) return false;
    const MovePlan plan = plan_move(network, from, to, Strategy::kSingle);
    if (plan.rounds > 1) return false;
    const auto is_too_long = [](const auto& move) {
      return move.routes[0].size() > kMaxFirmwareHops;
    };
    if (std::ranges::any_of(plan.moves, is_too_long)) return false;
    for (std::size_t at = 0; at < messages.size(); ++at)
      messages[at].route = plan.moves[at].routes[0];
  }
  for (Message& message : messages) {
    for (Hop& hop : message.route) hop.vc_class = VcClass::kFirst;
  }
  return true;
}

// Fewer routes, which drop a copy at the end of each of `direct`. A cube keeps to its own links.
std::vector<Route> merged(Seat& seat, const CollectivePlan& plan, NodeId from,
                          const std::vector<Route>& direct) {
  const Topology& network = plan.job.topology();
  std::vector<Branch> branches;
  std::map<NodeId, const Route*> route_to;
  for (const Route& route : direct) {
    branches.push_back({network.nodes_on(from, route).back(), route});
    route_to[branches.back().target] = &route;
  }
  const PacketFormat format = plan.job.format();
  const std::uint32_t flits =
      format.placement_flits() + format.payload_flits(plan.collective.bytes);
  std::vector<Route> routes;
  for (Branch& branch :
       seat.multicast_routes(from, std::move(branches), flits, {}, true, kMaxFirmwareHops)) {
    const std::vector<NodeId> way = network.nodes_on(from, branch.route);
    const auto is_own = [&](NodeId node) { return plan.job.contains(node); };
    if (!plan.job.is_cube() || std::ranges::all_of(way, is_own)) {
      routes.push_back(std::move(branch.route));
      continue;
    }
    for (std::size_t hop = 0; hop < way.size(); ++hop) {
      if (hop == branch.route.size() || branch.route[hop].drops_copy) {
        routes.push_back(*route_to.at(way[hop]));
      }
    }
  }
  return routes;
}

std::vector<std::uint8_t> command_for(const Collective& collective, Rank rank,
                                      std::span<const Message> messages) {
  std::vector<PeerRoute> entries;
  Route hops;
  for (const auto& [own, peer, from, route] : messages) {
    entries.push_back(
        {peer, static_cast<std::uint32_t>(hops.size()), static_cast<std::uint32_t>(route.size())});
    hops.insert(hops.end(), route.begin(), route.end());
  }
  std::vector<std::uint8_t> bytes;
  append_records<CollectiveCommand>(
      bytes, {{collective, rank, static_cast<std::uint32_t>(entries.size())}});
  append_records(bytes, entries);
  append_records(bytes, hops);
  return bytes;
}

CollectiveMap map_within_limits(const Collective& collective) {
  const CollectiveMap map(collective);
  if (!fits_in_memory(collective)) {
    throw InputError(
        fmt::format("each of {} nodes would need {} bytes for the data and its messages, and the "
                    "limits are 1 GiB a node and {} GiB in all; take fewer bytes",
                    with_commas(collective.ranks), with_commas(map.end), kMaxMachineBytes >> 30));
  }
  return map;
}

std::vector<NodeSetup> setups_of(const CollectivePlan& plan,
                                 std::vector<CollectiveProgram>& programs) {
  // Every rank has room for all blocks, and only those near the root get many.
  const Operation operation = plan.collective.operation;
  const bool is_sparse = operation == Operation::kScatter || operation == Operation::kGather;
  std::vector<NodeSetup> setups;
  for (Rank rank = 0; rank < programs.size(); ++rank) {
    setups.push_back({plan.job.nodes()[rank], &programs[rank],
                      plan.mailbox + plan.commands[rank].size(), is_sparse, Role::kCollective});
  }
  return setups;
}

}  // namespace

bool is_list(const Topology& network, const Place& place) {
  return !place.partition && place != whole_network(network);
}

bool fits_in_memory(const Collective& collective) {
  const std::uint64_t bytes = CollectiveMap(collective).end;
  return bytes <= kMaxImageBytes && bytes * collective.ranks <= kMaxMachineBytes;
}

void visit_far_peers(const CollectiveJob& job, std::span<const CollectiveCall> calls,
                     const Needs::PairVisitor& visit) {
  const std::vector<NodeId>& nodes = job.nodes();
  for (const CollectiveCall& call : calls) {
    const Collective collective = job.collective(call);
    for (Rank rank = 0; rank < nodes.size(); ++rank) {
      const auto visit_if_far = [&](NodeId to) {
        if (to != nodes[rank] && !port_between(job.topology(), nodes[rank], to)) {
          visit(nodes[rank], to);
        }
      };
      for (const Rank peer : peers_of(collective, rank)) {
        if (peer == kAllOthers) {
          std::ranges::for_each(nodes, visit_if_far);
        } else {
          visit_if_far(nodes[peer]);
        }
      }
    }
  }
}

CollectivePlan::CollectivePlan(Seat& seat, std::vector<NodeId> nodes, const CollectiveCall& call,
                               bool may_plan_paths)
    : job(seat.fabric().topology(), seat.fabric().config(), std::move(nodes)),
      collective(job.collective(call)),
      mailbox(map_within_limits(collective).end) {
  const Topology& network = seat.fabric().topology();
  const RouteBook& book = seat.stage.routes.value();
  const auto routing = book.routing_of(seat.needs);
  // One link cannot deadlock in any class, so it keeps out of the way of another job's move.
  const bool meets_move = book.meets_move(seat.entry);
  RankRoutes routes(job, *routing, seat.seed(), meets_move ? VcClass::kUpper : VcClass::kFirst);
  std::vector<Message> messages;
  for (Rank rank = 0; rank < collective.ranks; ++rank) {
    for (const Rank peer : peers_of(collective, rank)) {
      const NodeId from = job.nodes()[rank];
      std::vector<Route> ways = routes.between(rank, peer);
      if (job.multicasts(collective)) ways = merged(seat, *this, from, ways);
      for (Route& route : ways) {
        shares_no_channel = shares_no_channel && route.size() == 1;
        messages.push_back({rank, peer, from, std::move(route)});
      }
    }
  }
  if (!shares_no_channel && may_plan_paths && !meets_move && !book.meets_senders(seat.entry)) {
    shares_no_channel = separate(network, messages);
  }
  for (auto first = messages.begin(); commands.size() < collective.ranks;) {
    const auto last =
        std::ranges::upper_bound(first, messages.end(), commands.size(), {}, &Message::rank);
    commands.push_back(
        command_for(collective, commands.size(), {std::exchange(first, last), last}));
  }
}

CollectiveRun::CollectiveRun(Scope& scope, const CollectivePlan& plan, std::uint64_t seed)
    : scope_(scope),
      plan_(plan),
      data_(plan.collective, seed),
      programs_(plan.collective.ranks),
      machine_(scope.fabric(), setups_of(plan, programs_), this, scope.account()) {
  for (Rank rank = 0; rank < programs_.size(); ++rank) {
    data_.load(rank, machine_.memory(plan.job.nodes()[rank]));
    machine_.command(plan.job.nodes()[rank], plan.mailbox, plan.commands[rank]);
  }
}

void CollectiveRun::on_done(NodeId /*node*/) {
  ++finished_ranks_;
  if (done()) scope_.wake_at(scope_.fabric().now());
}

std::span<const std::uint8_t> CollectiveRun::result_of(Rank rank) {
  const Extent result = data_.result_of(rank);
  return machine_.memory(plan_.job.nodes()[rank]).subspan(result.start, result.bytes);
}

std::uint64_t CollectiveRun::check(Results& failures) {
  for (const std::string& error : machine_.errors()) failures.fail(error);
  std::uint64_t bytes = 0;
  for (Rank rank = 0; done() && rank < programs_.size(); ++rank) {
    const NodeId node = plan_.job.nodes()[rank];
    if (const auto wrong = data_.first_difference(rank, machine_.memory(node))) {
      failures.fail(
          fmt::format("byte {} of the result is wrong at rank {}, node {}", *wrong, rank, node));
      break;
    }
    bytes += data_.result_of(rank).bytes;
  }
  return bytes;
}

}  // namespace flitcube
