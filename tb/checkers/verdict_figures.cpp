#include "tb/checkers/verdict_figures.h"

#include "sw/topology/channel_dependencies.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Group kMismatch{"mismatch", units::kNone, "where the model and the RTL first differ"};
constexpr Whole kMismatchCycle{"cycle", units::kNone,
                               "the first cycle in which the model and the RTL differ"};
constexpr Whole kMismatchNode{"node", units::kNone, "the node whose router differs"};
constexpr Text kMismatchPort{"port", units::kNone, "the router's output that differs"};
constexpr Text kMismatchField{"field", units::kNone, "the wire of the output that differs"};
constexpr Text kModelValue{"model", units::kNone, "what the model drives on the wire"};
constexpr Text kRtlValue{"rtl", units::kNone, "what the RTL drives on the wire"};

}  // namespace
}  // namespace figures

namespace {

Table links_table(const std::vector<Link>& links) {
  Table table;
  for (const Link link : links) {
    table.emplace_back().set(figures::kFrom, link.from).set(figures::kTo, link.to);
  }
  return table;
}

}  // namespace

void report_verdict(const Verdict& verdict, Results& results) {
  using namespace figures;
  results.set(kFlitHops, verdict.counters.flit_hops);
  results.set(kBlockedCycles, verdict.counters.blocked_cycles);
  results.set(kCreditWaitCycles, verdict.counters.credit_wait_cycles);
  results.set(kInjectionWaitCycles, verdict.counters.injection_wait_cycles);
  results.set(kSkippedCycles, verdict.counters.skipped_cycles);
  results.set(kDeadlock, !verdict.deadlock.empty());
  if (!verdict.deadlock.empty()) results.set(kDeadlockCycle, links_table(verdict.deadlock));
  if (const auto& mismatch = verdict.mismatch) {
    Results& where = results.group(kMismatch, kMismatch.key);
    where.set(kMismatchCycle, mismatch->cycle).set(kMismatchNode, mismatch->node);
    where.set(kMismatchPort, mismatch->port).set(kMismatchField, mismatch->field);
    where.set(kModelValue, mismatch->model).set(kRtlValue, mismatch->rtl);
  }
  std::vector<std::string> failures = verdict.failures;
  if (const auto* own = results.find(kFailedChecks)) {
    failures.insert(failures.end(), own->begin(), own->end());
  }
  results.set(kFailedChecks, failures).set(kOk, failures.empty());
}

std::string report_dependencies(const Topology& topology, const std::vector<Channel>& cycle,
                                Results& results) {
  std::vector<Link> links;
  links.reserve(cycle.size());
  for (const Channel channel : cycle) {
    links.push_back({channel.node, topology.reverse(channel).value().node});
  }
  results.set(figures::kRoutesAcyclic, cycle.empty());
  results.set(figures::kDependencyCycle, links_table(links));
  return cycle.empty() ? "" : describe_cycle(topology, cycle);
}

}  // namespace flitcube
