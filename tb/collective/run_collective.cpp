#include "tb/collective/run_collective.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "models/node/machine.h"
#include "sw/base/input_error.h"
#include "sw/base/status_line.h"
#include "sw/base/text.h"
#include "sw/firmware/collective/collective_program.h"
#include "sw/firmware/records.h"
#include "sw/firmware/sending.h"
#include "sw/topology/port_between.h"
#include "tb/collective/collective_data.h"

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

// Writes each rank's command.
class Commander {
 public:
  Commander(const Fabric& fabric, const CollectiveJob& job, const Collective& collective,
            const Routing& routing)
      : topology_(fabric.topology()),
        nodes_(job.nodes()),
        collective_(collective),
        routing_(routing),
        random_(fabric.config().seed) {}

  std::vector<std::uint8_t> command_for(Rank rank) {
    std::vector<PeerRoute> entries;
    Route hops;
    for (const Rank peer : peers_of(collective_, rank)) {
      const Route route = route_between(nodes_[rank], nodes_[peer]);
      entries.push_back({peer, static_cast<std::uint32_t>(hops.size()),
                         static_cast<std::uint32_t>(route.size())});
      hops.insert(hops.end(), route.begin(), route.end());
      longest_route_ = std::max(longest_route_, route.size());
    }
    std::vector<std::uint8_t> bytes;
    append_records<CollectiveCommand>(
        bytes, {{collective_, rank, static_cast<std::uint32_t>(entries.size())}});
    append_records(bytes, entries);
    append_records(bytes, hops);
    return bytes;
  }

  std::size_t longest_route() const { return longest_route_; }

 private:
  Route route_between(NodeId from, NodeId to) {
    if (const auto port = port_between(topology_, from, to)) return {{*port, VcClass::kFirst}};
    Route route;
    routing_.append_route(from, to, random_, route);
    if (route.size() <= kMaxFirmwareHops) return route;
    throw InputError(
        fmt::format("the route from node {} to node {} has {} hops; the firmware takes {}", from,
                    to, route.size(), kMaxFirmwareHops));
  }

  const Topology& topology_;
  const std::vector<NodeId>& nodes_;
  Collective collective_;
  const Routing& routing_;
  Random random_;
  std::size_t longest_route_ = 0;
};

CollectiveMap map_within_limits(const Collective& collective) {
  const CollectiveMap map(collective);
  if (map.end > kMaxImageBytes || map.end * collective.ranks > kMaxMachineBytes) {
    throw InputError(
        fmt::format("each of {} nodes would need {} bytes for the data and its messages, and the "
                    "limits are 1 GiB "
                    "a node and {} GiB in all; lower --bytes",
                    with_commas(collective.ranks), with_commas(map.end), kMaxMachineBytes >> 30));
  }
  return map;
}

void check_results(Machine& machine, const CollectiveJob& job, const CollectiveData& data,
                   CollectiveResult& result) {
  for (Rank rank = 0; rank < job.nodes().size(); ++rank) {
    const NodeId node = job.nodes()[rank];
    if (const auto wrong = data.first_difference(rank, machine.memory(node))) {
      result.verdict.failures.push_back(
          fmt::format("byte {} of the result is wrong at rank {}, node {}", *wrong, rank, node));
      return;
    }
    result.bytes_verified += data.result_of(rank).bytes;
  }
}

}  // namespace

CollectiveResult run_collective(Fabric& fabric, const CollectiveJob& job,
                                const Collective& collective, const Routing& routing) {
  const StatusPhase phase("running the collective");
  const auto mailbox = static_cast<Address>(map_within_limits(collective).end);
  Commander commander(fabric, job, collective, routing);
  std::vector<std::vector<std::uint8_t>> commands;
  std::vector<CollectiveProgram> programs(collective.ranks);
  std::vector<NodeSetup> setups;
  for (Rank rank = 0; rank < collective.ranks; ++rank) {
    commands.push_back(commander.command_for(rank));
    setups.push_back({job.nodes()[rank], &programs[rank], mailbox + commands.back().size()});
  }
  Machine machine(fabric, setups);
  const CollectiveData data(collective, fabric.config().seed);
  for (Rank rank = 0; rank < collective.ranks; ++rank) {
    data.load(rank, machine.memory(job.nodes()[rank]));
    machine.command(job.nodes()[rank], mailbox, commands[rank]);
  }

  CollectiveResult result{.verdict = judge(fabric, fabric.run())};
  std::vector<std::string>& failures = result.verdict.failures;
  failures.insert(failures.end(), machine.errors().begin(), machine.errors().end());
  const bool has_ended = machine.signals() == collective.ranks;
  result.cycles = has_ended ? machine.last_signal() : fabric.now();
  if (has_ended) check_results(machine, job, data, result);
  if (!has_ended && failures.empty()) failures.emplace_back("the collective did not finish");
  if (commander.longest_route() <= 1 && fabric.config().router.ports == Ports::kAll) {
    require_no_blocking(result.verdict);
  }
  return result;
}

}  // namespace flitcube
