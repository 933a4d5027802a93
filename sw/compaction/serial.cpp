#include "sw/compaction/serial.h"

#include <algorithm>

#include "sw/planner/move_plan.h"

namespace flitcube {

// A job is listed when a depth-first search through its blockers returns. A blocker that is listed
// later than its job is then one that was still being searched, so the two lie on a cycle.
std::vector<JobIndex> serial_order(const Geometry& geometry, const Layout& layout,
                                   const Targets& targets) {
  const std::vector<JobIndex> owners = owners_of(geometry, layout);
  std::vector<JobIndex> movers;
  std::vector<std::vector<JobIndex>> blockers(layout.size());
  for (JobIndex job = 0; job < layout.size(); ++job) {
    if (layout[job].partition == targets[job]) continue;
    movers.push_back(job);
    for_each_node(geometry, targets[job], [&](NodeId node) {
      if (owners[node] != kNoJob) blockers[job].push_back(owners[node]);
    });
  }
  std::ranges::stable_sort(movers, std::greater{},
                           [&](JobIndex job) { return targets[job].size(); });

  std::vector<JobIndex> order;
  std::vector<JobIndex> waiting;
  std::vector<bool> seen(layout.size());
  const auto visit = [&](JobIndex job) {
    if (!seen[job]) waiting.push_back(job);
    seen[job] = true;
  };
  for (const JobIndex mover : movers) {
    for (visit(mover); !waiting.empty();) {
      std::vector<JobIndex>& left = blockers[waiting.back()];
      if (left.empty()) {
        order.push_back(waiting.back());
        waiting.pop_back();
      } else {
        visit(left.back());
        left.pop_back();
      }
    }
  }
  return order;
}

Schedule plan_serial(const Topology& topology, const Layout& layout, const Targets& targets,
                     Strategy strategy, const SendTiming& timing, const Context& context) {
  Schedule schedule;
  for (const JobIndex job : serial_order(topology.geometry().value(), layout, targets)) {
    const MovePlan plan = plan_move(topology, layout[job].partition, targets[job], strategy, timing,
                                    layout[job].bytes, context);
    for (Phase& phase : schedule_of(plan, layout[job].bytes)) schedule.push_back(std::move(phase));
  }
  return schedule;
}

}  // namespace flitcube
