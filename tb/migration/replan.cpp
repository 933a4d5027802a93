#include "tb/migration/replan.h"

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>

#include "sw/base/status_line.h"
#include "sw/planner/move_plan.h"
#include "sw/topology/irregular/acyclic_turns.h"
#include "tb/migration/framing.h"
#include "tb/migration/timing_of.h"

namespace flitcube {
namespace {

using SendCycles = std::function<Cycle(NodeId source, const PlannedSend&)>;

// Steps of one hop need no change, and stay with the nodes.
Schedule with_routes_written_out(const Topology& topology, Schedule schedule) {
  Schedule result;
  for (Phase& phase : schedule) {
    const auto* own = std::get_if<SelfRoutedMove>(&phase);
    if (own == nullptr || own->strategy == Strategy::kStepwise) {
      result.push_back(std::move(phase));
      continue;
    }
    MovePlan plan = plan_move(topology, own->from, own->to, own->strategy);
    plan.self_routed = false;
    std::ranges::move(schedule_of(plan, own->bytes), std::back_inserter(result));
  }
  return result;
}

AcyclicTurns turns_of(const Topology& topology, const ChannelTable& wiring,
                      const NodeGroups& company) {
  AcyclicTurns turns(wiring);
  for (const std::vector<NodeId>& group : company) {
    for (const NodeId source : group) {
      for (const NodeId target : group) turns.admit(source, topology.route(source, target));
    }
  }
  return turns;
}

bool is_acyclic(const PlannedMove& move, AcyclicTurns turns) {
  return std::ranges::all_of(move.images, [&](const PlannedImage& image) {
    return std::ranges::all_of(
        image.sends, [&](const PlannedSend& send) { return turns.admit(image.from, send.route); });
  });
}

// The network's own routes close no cycle among themselves, so they are admitted first.
void break_cycles(const Topology& topology, PlannedMove& move, AcyclicTurns turns) {
  for (const PlannedImage& image : move.images) {
    turns.admit(image.from, topology.route(image.from, image.to));
  }
  for (PlannedImage& image : move.images) {
    for (PlannedSend& send : image.sends) {
      if (!turns.admit(image.from, send.route)) send.route = topology.route(image.from, image.to);
    }
  }
}

// Sends keep their order, and each starts as soon as all its channels are free.
void rebook(const ChannelTable& wiring, PlannedMove& move, const SendCycles& cycles_of) {
  std::vector<std::pair<NodeId, PlannedSend*>> sends;
  for (PlannedImage& image : move.images) {
    for (PlannedSend& send : image.sends) sends.emplace_back(image.from, &send);
  }
  std::ranges::stable_sort(sends, {}, [](const auto& send) { return send.second->delay; });
  std::unordered_map<ChannelId, Cycle> free_from;
  for (const auto& [source, send] : sends) {
    Cycle start = 0;
    wiring.for_each_hop(source, send->route,
                        [&](ChannelId id) { start = std::max(start, free_from[id]); });
    const Cycle end = start + cycles_of(source, *send);
    wiring.for_each_hop(source, send->route, [&](ChannelId id) { free_from[id] = end; });
    send->delay = start;
  }
}

}  // namespace

void replan(const Fabric& fabric, Migration& migration, const NodeGroups& company) {
  const StatusPhase status("checking the routes for deadlock");
  const Topology& topology = fabric.topology();
  const ChannelTable wiring(topology);
  const AcyclicTurns others = turns_of(topology, wiring, company);
  migration.schedule = with_routes_written_out(topology, std::move(migration.schedule));
  migration.promises_no_blocking = false;

  const bool uses_frames = migration.transport.uses_frames();
  std::vector<PlannedMove*> to_rebook;
  for (Phase& phase : migration.schedule) {
    auto* const move = std::get_if<PlannedMove>(&phase);
    if (move == nullptr) continue;
    for (PlannedImage& image : move->images) image.place_is_free_in_time = false;
    const bool has_cycle = !is_acyclic(*move, others);
    if (has_cycle) break_cycles(topology, *move, others);
    if (has_cycle || uses_frames) to_rebook.push_back(move);
  }

  SendCycles cycles_of = [timing = timing_of(topology, fabric.config())](NodeId source,
                                                                         const PlannedSend& send) {
    return timing.cycles_over(source, send.route, send.bytes);
  };
  if (uses_frames) cycles_of = std::bind_front(&Framing::cycles_of, Framing(fabric, migration));
  for (PlannedMove* move : to_rebook) rebook(wiring, *move, cycles_of);
}

}  // namespace flitcube
