#include "tb/migration/replan.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <unordered_map>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/planner/move_plan.h"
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

Route as_sent(Route route) {
  for (Hop& hop : route) {
    if (hop.vc_class != VcClass::kUpper) hop.vc_class = VcClass::kFirst;
  }
  return route;
}

bool admits_all(const PlannedMove& move, ChannelDependencies& routes) {
  return std::ranges::all_of(move.images, [&](const PlannedImage& image) {
    return std::ranges::all_of(image.sends, [&](const PlannedSend& send) {
      return routes.admit(image.from, as_sent(send.route));
    });
  });
}

// The safe routes close no cycle among themselves, so they are admitted first.
void break_cycles(const Topology& topology, const Company& company, PlannedMove& move,
                  ChannelDependencies& routes) {
  for (const PlannedImage& image : move.images) {
    if (routes.admit(image.from, company.safe_route(topology, image.from, image.to))) continue;
    throw InputError(fmt::format(
        "no route from node {} to node {} was found that cannot deadlock with the other workloads",
        image.from, image.to));
  }
  for (PlannedImage& image : move.images) {
    for (PlannedSend& send : image.sends) {
      if (routes.admit(image.from, as_sent(send.route))) continue;
      send.route = company.safe_route(topology, image.from, image.to);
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

Route Company::safe_route(const Topology& topology, NodeId source, NodeId target) const {
  if (!routing) return as_sent(topology.route(source, target));
  Route route;
  Random unused(0);
  routing->append_route(source, target, unused, route);
  return as_sent(route);
}

bool keeps_paths(const Topology& topology, const Schedule& schedule,
                 const ChannelDependencies& company) {
  return std::ranges::all_of(with_routes_written_out(topology, schedule), [&](const Phase& phase) {
    ChannelDependencies routes = company;
    return !std::holds_alternative<PlannedMove>(phase) ||
           admits_all(std::get<PlannedMove>(phase), routes);
  });
}

void replan(const Fabric& fabric, Migration& migration, const Company& company) {
  const bool uses_frames = migration.transport.uses_frames();
  const bool is_upset = migration.has_timetable && fabric.options().eject_stall > 0;
  const bool runs_at_any_time = uses_frames || is_upset || migration.has_company ||
                                (migration.live && migration.has_timetable);
  if (!runs_at_any_time && !migration.live) return;
  const Topology& topology = fabric.topology();
  migration.schedule = with_routes_written_out(topology, std::move(migration.schedule));
  if (!runs_at_any_time) return;
  const WorkPhase status(*fabric.options().context, "checking the routes for deadlock");
  const ChannelTable wiring(topology);
  const auto others =
      company.routes ? company.routes
                     : std::make_shared<ChannelDependencies>(topology, fabric.config().router.vcs);
  migration.promises_no_blocking = false;

  std::vector<PlannedMove*> to_rebook;
  for (Phase& phase : migration.schedule) {
    auto* const move = std::get_if<PlannedMove>(&phase);
    if (move == nullptr) continue;
    for (PlannedImage& image : move->images) image.place_is_free_in_time = false;
    // One phase has ended before the next begins, so each starts from the company alone.
    std::optional<ChannelDependencies> routes = *others;
    const bool has_cycle = !admits_all(*move, *routes);
    if (has_cycle) break_cycles(topology, company, *move, routes.emplace(*others));
    if (company.keeps_routes) admits_all(*move, *others);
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
