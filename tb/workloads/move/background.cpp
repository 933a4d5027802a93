#include "tb/workloads/move/background.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "tb/checkers/verdict_figures.h"
#include "tb/experiment/seat.h"
#include "tb/experiment/studies.h"
#include "tb/workloads/move/move.h"
#include "tb/workloads/move/move_figures.h"
#include "tb/workloads/traffic/traffic.h"

namespace flitcube {
namespace {

std::string traffic_name(const Neighbour& neighbour) { return "traffic of " + neighbour.name; }

// The jobs cannot overlap, so they go in without the checks of Experiment::add().
void add_neighbours(const std::vector<Neighbour>& neighbours, Experiment& experiment) {
  const Config& config = experiment.config;
  const Cycle begins = experiment.workloads[0].at;
  const Cycle warmup = config.node.startup_cycles + Load().warmup;
  experiment.workloads[0].at += warmup;
  for (LinkDeath& death : experiment.options.link_deaths) death.cycle += warmup;
  std::map<NodeId, std::string> by_first_node;
  for (const Neighbour& neighbour : neighbours) {
    if (!neighbour.traffic) continue;
    TrafficSpec spec = *neighbour.traffic;
    spec.cycles = kMaxTrafficCycles;
    spec.kinds[0].flits = std::min(spec.kinds[0].flits, config.packet_limit_flits());
    // As beside a move, so that the run without it has the very same packets.
    if (config.router.vcs > 1 && experiment.workloads[0].vnet == 0 &&
        spec.routing != kAdaptiveRouting && !experiment.network->routes_take_classes())
      spec.vc_class = VcClass::kUpper;
    if (spec.absent.empty()) {
      spec.job = by_first_node[neighbour.place.nodes[0]] = neighbour.name;
      experiment.jobs.push_back({neighbour.name, neighbour.place});
    }
    NamedWorkload traffic = traffic_workload(traffic_name(neighbour), spec);
    traffic.at = begins;
    traffic.stream = spec.absent.empty() ? stream_named(neighbour.name) : 0;
    traffic.is_backdrop = true;
    experiment.workloads.push_back(std::move(traffic));
  }
  for (Relocation& move : experiment.workloads[0].moves)
    move.job = by_first_node[move.from.nodes[0]];
}

// Of some jobs' packets, with the moves and without.
struct Harm {
  LatencyRecord with;
  LatencyRecord without;
  std::int64_t added_delay = 0;

  Harm() = default;
  Harm(const Tally& moved, const Tally& calm) : with(moved.latency), without(calm.latency) {
    // Lost packets, and those that a job did not send while it moved, leave the sums other terms.
    const auto packets = [](const Tally& tally) {
      return static_cast<double>(tally.latency.batches.count() + tally.later_packets);
    };
    const auto cycles = [](const Tally& tally) {
      return tally.latency.batches.sum() + static_cast<double>(tally.later_cycles);
    };
    if (packets(calm) > 0)
      added_delay = std::llround(cycles(moved) - packets(moved) / packets(calm) * cycles(calm));
  }

  void report(Results& results) const {
    using namespace figures;
    results.set(kAddedDelay, added_delay).set(kPackets, with.batches.count());
    results.set(kLatencyWith, with.summary()).set(kLatencyAlone, without.summary());
  }
};

}  // namespace

Results run_among(Experiment experiment, const std::vector<Neighbour>& neighbours,
                  const std::function<Results(const Experiment&)>& simulate,
                  const Context& context) {
  using namespace figures;
  const NamedWorkload mover = experiment.workloads.at(0);
  Experiment quiet = as_reference(experiment);
  quiet.options.link_deaths.clear();
  const Cycle cycles_alone = run(quiet, context).workload(mover.name)[kPhases][kMigrate];
  add_neighbours(neighbours, experiment);
  Results results = simulate(experiment);
  quiet = without_finite(as_reference(experiment), results);
  quiet.options.link_deaths.clear();
  const Results calm = run(quiet, context);

  Results own = results.workload(mover.name);
  std::map<NodeId, PhaseSpan> spans;
  for (std::size_t job = 0; job < mover.moves.size(); ++job) {
    spans[mover.moves[job].from.nodes[0]] = own.attached<Moved>()->jobs[job];
  }
  Table jobs;
  Harm total;
  std::uint64_t node_cycles_still = 0, lost = 0;
  double senders = 0, offered = 0, accepted = 0, accepted_alone = 0;
  std::optional<double> worst_ratio;
  for (const Neighbour& neighbour : neighbours) {
    const std::size_t nodes = neighbour.place.nodes.size();
    const auto span = spans.find(neighbour.place.nodes[0]);
    const bool moved = span != spans.end();
    const Cycle still = moved ? own[kPhases][kSuspend] + span->second.end - span->second.start +
                                    own[kPhases][kResume]
                              : 0;
    node_cycles_still += still * nodes;
    Results& job = jobs.emplace_back().set(kJob, neighbour.name).set(kJobNodes, nodes);
    job.set(kMoved, moved).set(kJobCyclesStill, still);
    if (!neighbour.traffic) {
      Harm().report(job);
      continue;
    }
    const Results& with = results.workload(traffic_name(neighbour));
    const Results& without = calm.workload(traffic_name(neighbour));
    const Harm harm(with.attached<Measurement>()->tally, without.attached<Measurement>()->tally);
    harm.report(job);
    total.with.pool(harm.with);
    total.without.pool(harm.without);
    total.added_delay += harm.added_delay;
    lost += with.find(kLostPackets) != nullptr ? with[kLostPackets] : 0;
    const auto weight = static_cast<double>(nodes);
    senders += weight;
    offered += weight * with[kOffered];
    accepted += weight * with[kAccepted];
    accepted_alone += weight * without[kAccepted];
    if (moved || harm.with.batches.count() == 0 || harm.without.batches.count() == 0) continue;
    worst_ratio =
        std::max(worst_ratio.value_or(0), harm.with.batches.mean() / harm.without.batches.mean());
  }
  const auto cycles = static_cast<double>(own[kPhases][kMigrate]);
  Results& costs = own.group(kBackground, kBackground.key).set(kCyclesAlone, cycles_alone);
  costs.set(kSlowdown, cycles_alone > 0 ? cycles / static_cast<double>(cycles_alone) : 1);
  costs.set(kNodeCyclesStill, node_cycles_still)
      .set(kWorstLatencyRatio, worst_ratio)
      .set(kLostPackets, lost);
  senders = std::max(senders, 1.0);
  costs.set(kOffered, offered / senders).set(kAccepted, accepted / senders);
  total.report(costs.set(kAcceptedAlone, accepted_alone / senders));
  costs.set(kJobs, std::move(jobs));

  // The traffic is part of the study, and so its packets count as the move's.
  Verdict verdict = results.attached<Observed>()->verdict;
  verdict.failures.clear();
  report_verdict(verdict, own);
  results.set(kTimeline, Table{results[kTimeline][0]});
  results.set(kWorkloads, Results())
      .group(kWorkloads, kWorkloads.key)
      .group(kWorkload, mover.name) = std::move(own);
  return results;
}

}  // namespace flitcube
