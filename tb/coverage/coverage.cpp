#include "tb/coverage/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "models/config/settings.h"
#include "models/config/timing.h"
#include "sw/firmware/cube_paths.h"
#include "tb/coverage/router_visits.h"

namespace flitcube {
namespace {

const std::vector<std::string>& values_of(const ConfigKey& key) {
  return std::get<ConfigKey::Choice>(key.values).names;
}

void cover_port_pairs(const ObservedRun& run, const std::vector<RouterVisit>& visits,
                      Coverage& coverage) {
  // The index after the links stands for injection and ejection.
  const unsigned local = run.topology.port_count();
  std::vector<std::vector<std::uint64_t>> hits(local + 1, std::vector<std::uint64_t>(local + 1));
  for (const RouterVisit& visit : visits) {
    ++hits[visit.from.value_or(local)][visit.to.value_or(local)];
  }
  for (unsigned from = 0; from <= local; ++from) {
    for (unsigned to = 0; to <= local; ++to) {
      if (from == local && to == local) continue;
      coverage[fmt::format("port-pair.{}-{}", from == local ? "inject" : std::to_string(from),
                           to == local ? "eject" : std::to_string(to))] = hits[from][to];
    }
  }
}

// Whether `loser` surely asked for the output in the cycle in which `winner` got it.
bool lost_to(const RouterVisit& loser, const RouterVisit& winner, const RouterConfig& router) {
  return loser.ready <= winner.first && loser.input != winner.input && loser.vc == winner.vc &&
         (!router.buffers_whole_packets() || loser.flits <= winner.flits);
}

void cover_arbiter(const ObservedRun& run, std::vector<RouterVisit> visits, Coverage& coverage) {
  const ConfigKey& arbiter = *find_config_key("router.arbiter");
  // Its higher input never wins, so that bin would be a hole for ever.
  const std::string fixed = arbiter.text({.router = {.arbiter = Arbiter::kFixed}});
  for (const std::string& kind : values_of(arbiter)) {
    coverage["arbiter." + kind + ".at-once"] = 0;
    coverage["arbiter." + kind + ".lower-input-won"] = 0;
    if (kind != fixed) coverage["arbiter." + kind + ".higher-input-won"] = 0;
  }
  // Packets that the trace lacks would make others seem to be at the front of their buffers.
  if (run.trace.truncated || run.deadlocked) return;

  const RouterConfig& router = run.config.router;
  const std::string bin = fmt::format("arbiter.{}.", arbiter.text(run.config));
  std::erase_if(visits, [](const RouterVisit& visit) { return !visit.to; });
  std::ranges::sort(visits, {}, [](const RouterVisit& visit) {
    return std::tuple(visit.node, *visit.to, visit.vc, visit.first);
  });
  for (std::size_t i = 0; i < visits.size(); ++i) {
    const RouterVisit& winner = visits[i];
    if (winner.from && winner.first == winner.ready) ++coverage[bin + "at-once"];
    // A dropped flit wins the output in a cycle that the trace does not show.
    if (winner.drops_a_flit || i + 1 == visits.size()) continue;
    const RouterVisit& next = visits[i + 1];
    if (next.node == winner.node && next.to == winner.to && lost_to(next, winner, router)) {
      ++coverage[bin + (winner.input < next.input ? "lower-input-won" : "higher-input-won")];
    }
  }
}

void cover_flow_control(const ObservedRun& run, Coverage& coverage) {
  // Where the buffer covers the round trip, only a buffer that backs up leaves a sender no credit.
  const bool deep = run.config.router.buffer_flits >=
                    credit_round_trip(run.config, kinds_of_link(run.config, run.topology));
  const std::uint64_t waits = run.counters.credit_wait_cycles;
  const ConfigKey& switching = *find_config_key("router.switching");
  for (const std::string& name : values_of(switching)) {
    const bool used = name == switching.text(run.config);
    coverage["delivered." + name] = used ? run.trace.packets.size() : 0;
    coverage["blocked." + name] = used ? run.counters.blocked_cycles : 0;
    coverage["buffer-full." + name] = used && deep ? waits : 0;
  }
  coverage["event.short-buffer-wait"] = deep ? 0 : waits;
  coverage["event.injection-wait"] = run.counters.injection_wait_cycles;
  coverage["event.deadlock"] = run.deadlocked ? 1 : 0;
}

void cover_packet_events(const ObservedRun& run, const std::vector<RouterVisit>& visits,
                         Coverage& coverage) {
  coverage["event.header-flit-dropped"] =
      std::ranges::count(visits, true, &RouterVisit::drops_a_flit);
  coverage["event.self-addressed"] = std::ranges::count(run.trace.packets, 0U, &Delivery::hops);
  for (unsigned vc = 0; vc < run.config.router.all_vcs(); ++vc) {
    coverage[fmt::format("vc.{}", vc)] = std::ranges::count(run.trace.uses, vc, &ChannelUse::vc);
  }
}

const char* path_kind(const CubeMove& move, NodeId node, const std::vector<Port>& ports) {
  const auto is_among = [&](const Paths& paths) {
    return std::ranges::any_of(paths,
                               [&](const Path& path) { return std::ranges::equal(path, ports); });
  };
  if (move.half_overlaps())
    return is_among(half_overlap_paths(move, node)) ? "half-overlap" : "other";
  if (is_among(definite_paths(move, node))) return "definite";
  if (is_among(extended_paths(move, node))) return "extended";
  return is_among(outside_paths(move, node)) ? "outside" : "other";
}

void cover_path_kinds(const ObservedRun& run, Coverage& coverage) {
  for (const std::string kind : {"definite", "extended", "outside", "half-overlap", "other"}) {
    coverage["path." + kind] = 0;
  }
  std::map<std::pair<NodeId, NodeId>, const CubeMove*> move_between;
  for (const CubeMove& move : run.moves) {
    for (NodeId index = 0; index < move.from().size(); ++index) {
      const NodeId node = move.from().node(index);
      if (move.target_of(node) != node) move_between[{node, move.target_of(node)}] = &move;
    }
  }
  const std::vector<ChannelUse>& uses = run.trace.uses;
  std::vector<Port> ports;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    ports.push_back(uses[i].port);
    if (i + 1 < uses.size() && uses[i + 1].packet == uses[i].packet) continue;
    const Delivery& packet = run.trace.packets[uses[i].packet];
    const auto move = move_between.find({packet.source, packet.target});
    if (move != move_between.end()) {
      ++coverage[std::string("path.") + path_kind(*move->second, packet.source, ports)];
    }
    ports.clear();
  }
}

}  // namespace

Coverage coverage_of(const ObservedRun& run) {
  Coverage coverage;
  const std::vector<RouterVisit> visits = visits_of(run);
  cover_port_pairs(run, visits, coverage);
  cover_arbiter(run, visits, coverage);
  cover_flow_control(run, coverage);
  cover_packet_events(run, visits, coverage);
  cover_path_kinds(run, coverage);
  return coverage;
}

}  // namespace flitcube
