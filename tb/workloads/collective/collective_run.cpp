#include "tb/workloads/collective/collective_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/firmware/records.h"
#include "sw/firmware/sending.h"
#include "sw/topology/port_between.h"
#include "tb/experiment/seat.h"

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

std::vector<std::uint8_t> command_for(const Collective& collective, Rank rank,
                                      const std::function<Route(Rank)>& route_to) {
  std::vector<PeerRoute> entries;
  Route hops;
  for (const Rank peer : peers_of(collective, rank)) {
    const Route route = route_to(peer);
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
  if (map.end > kMaxImageBytes || map.end * collective.ranks > kMaxMachineBytes) {
    throw InputError(
        fmt::format("each of {} nodes would need {} bytes for the data and its messages, and the "
                    "limits are 1 GiB a node and {} GiB in all; take fewer bytes",
                    with_commas(collective.ranks), with_commas(map.end), kMaxMachineBytes >> 30));
  }
  return map;
}

std::vector<NodeSetup> setups_of(const CollectivePlan& plan,
                                 std::vector<CollectiveProgram>& programs) {
  std::vector<NodeSetup> setups;
  for (Rank rank = 0; rank < programs.size(); ++rank) {
    setups.push_back(
        {plan.job.nodes()[rank], &programs[rank], plan.mailbox + plan.commands[rank].size()});
  }
  return setups;
}

}  // namespace

decltype(Needs::pairs) far_peers(std::vector<CollectiveCall> calls) {
  return [calls = std::move(calls)](const Experiment& experiment, const std::vector<NodeId>& nodes,
                                    const Needs::PairVisitor& visit) {
    const Topology& network = *experiment.network;
    for (const CollectiveCall& call : calls) {
      const Collective collective =
          CollectiveJob(network, experiment.config, nodes).collective(call);
      for (Rank rank = 0; rank < nodes.size(); ++rank) {
        for (const Rank peer : peers_of(collective, rank)) {
          if (!port_between(network, nodes[rank], nodes[peer])) visit(nodes[rank], nodes[peer]);
        }
      }
    }
  };
}

CollectivePlan::CollectivePlan(Seat& seat, std::vector<NodeId> nodes, const CollectiveCall& call)
    : job(seat.fabric().topology(), seat.fabric().config(), std::move(nodes)),
      collective(job.collective(call)),
      mailbox(map_within_limits(collective).end) {
  const Experiment& experiment = seat.stage.experiment;
  const auto routing = seat.stage.routes.value().routing_of(seat.needs);
  Random random(experiment.config.seed);
  for (Rank rank = 0; rank < collective.ranks; ++rank) {
    commands.push_back(command_for(collective, rank, [&](Rank peer) -> Route {
      const NodeId from = job.nodes()[rank];
      const NodeId to = job.nodes()[peer];
      if (const auto port = port_between(*experiment.network, from, to)) {
        return {{*port, seat.needs.vc_class.value_or(VcClass::kFirst)}};
      }
      shares_no_channel = false;
      Route route;
      routing->append_route(from, to, random, route);
      if (route.size() <= kMaxFirmwareHops) return route;
      throw InputError(
          fmt::format("the route from node {} to node {} has {} hops; the firmware takes {}", from,
                      to, route.size(), kMaxFirmwareHops));
    }));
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
