#include "app/commands/common_fields.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"

namespace flitcube {

Geometry geometry_of(const Topology& topology) {
  if (const auto geometry = topology.geometry()) return *geometry;
  throw InputError(
      fmt::format("{} has no partitions for jobs; take cube:N or bh:H,K,S", topology.name()));
}

void add_verdict(Outcome& outcome, const Verdict& verdict) {
  Json& fields = outcome.fields;
  fields["flit_hops"] = verdict.counters.flit_hops;
  fields["blocked_cycles"] = verdict.counters.blocked_cycles;
  fields["credit_wait_cycles"] = verdict.counters.credit_wait_cycles;
  fields["injection_wait_cycles"] = verdict.counters.injection_wait_cycles;
  fields["skipped_cycles"] = verdict.counters.skipped_cycles;
  fields["deadlock"] = !verdict.deadlock.empty();
  for (const Link link : verdict.deadlock) {
    fields["deadlock_cycle"].push_back({{"from", link.from}, {"to", link.to}});
  }
  if (const auto& mismatch = verdict.mismatch) {
    fields["mismatch"] = {{"cycle", mismatch->cycle}, {"node", mismatch->node},
                          {"port", mismatch->port},   {"field", mismatch->field},
                          {"model", mismatch->model}, {"rtl", mismatch->rtl}};
  }
  fields["failed_checks"] = verdict.failures;
  outcome.ok = outcome.ok && verdict.ok();
  fields["ok"] = outcome.ok;
  for (const std::string& failure : verdict.failures) outcome.text += "FAILED: " + failure + "\n";
}

void add_observations(Outcome& outcome, const Fabric& fabric, Cycle cycles) {
  outcome.trace = fabric.trace();
  outcome.activity = fabric.activity();
  outcome.active_cycles = outcome.ok ? cycles : fabric.now();
}

void add_rival(Outcome& outcome, Json& runs, std::string_view name, const Outcome& rival) {
  runs.push_back(rival.fields);
  if (!rival.ok) outcome.text += fmt::format("{} {}", name, rival.text);
  outcome.ok = outcome.ok && rival.ok;
  outcome.fields["ok"] = outcome.ok;
}

Cycle add_phases(Outcome& outcome, const Config& config, Cycle plan_cycles, Cycle migrate_cycles) {
  const Cycle cycles =
      config.node.suspend_cycles + plan_cycles + migrate_cycles + config.node.resume_cycles;
  outcome.fields["cycles"] = cycles;
  outcome.fields["seconds"] = config.seconds(cycles);
  outcome.fields["phases"] = {{"suspend", config.node.suspend_cycles},
                              {"plan", plan_cycles},
                              {"migrate", migrate_cycles},
                              {"resume", config.node.resume_cycles}};
  return cycles;
}

}  // namespace flitcube
