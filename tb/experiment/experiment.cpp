#include "tb/experiment/experiment.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "sw/base/input_error.h"
#include "sw/base/named.h"
#include "tb/experiment/seat.h"

namespace flitcube {
namespace {

const Place& last_place(const Experiment& experiment, const Tenant& job) {
  const Place* place = &job.place;
  for (const NamedWorkload& workload : experiment.workloads) {
    for (const Relocation& move : workload.moves) place = move.job == job.name ? &move.to : place;
  }
  return *place;
}

void require_own_nodes(const Experiment& experiment, std::string_view job, const Place& place) {
  std::vector<bool> is_wanted(experiment.network->node_count());
  for (const NodeId node : place.nodes) is_wanted[node] = true;
  for (const Tenant& other : experiment.jobs) {
    if (other.name == job) continue;
    for (const NodeId node : last_place(experiment, other).nodes) {
      if (!is_wanted[node]) continue;
      throw InputError(fmt::format("the jobs {} and {} would both be on node {}",
                                   excerpt(other.name), excerpt(job), node));
    }
  }
}

}  // namespace

void Experiment::add_job(std::string name, Place place) {
  if (std::ranges::count(jobs, name, &Tenant::name) != 0) {
    throw InputError("there is already a job named " + excerpt(name));
  }
  require_own_nodes(*this, name, place);
  jobs.push_back({std::move(name), std::move(place)});
}

void Experiment::add(NamedWorkload workload) {
  if (std::ranges::count(workloads, workload.name, &NamedWorkload::name) != 0) {
    throw InputError("there is already a workload named " + excerpt(workload.name));
  }
  // The first endless one draws what it would by itself.
  const auto is_endless = [](const NamedWorkload& other) { return other.load.has_value(); };
  if (workload.load && std::ranges::any_of(workloads, is_endless)) {
    workload.stream = stream_named(workload.name);
  }
  for (const Relocation& move : workloads.emplace_back(std::move(workload)).moves) {
    if (!move.job.empty()) require_own_nodes(*this, move.job, place_of(move.job));
  }
}

NamedWorkload& Experiment::operator[](std::string_view name) {
  const auto found = std::ranges::find(workloads, name, &NamedWorkload::name);
  if (found == workloads.end()) throw InputError("there is no workload named " + excerpt(name));
  return *found;
}

const Place& Experiment::place_of(std::string_view job) const {
  const auto found = std::ranges::find(jobs, job, &Tenant::name);
  if (found == jobs.end()) {
    throw InputError(
        fmt::format("there is no job named {}{}", excerpt(job), suggestion(job, names_in(jobs))));
  }
  return last_place(*this, *found);
}

std::vector<NodeId> Relocation::apply(const Topology& network, std::vector<NodeId> nodes) const {
  const std::vector<NodeId> targets = targets_of(network, from, to);
  std::unordered_map<NodeId, NodeId> target_of;
  for (std::size_t at = 0; at < targets.size(); ++at) target_of[from.nodes[at]] = targets[at];
  for (NodeId& node : nodes) node = target_of.at(node);
  return nodes;
}

}  // namespace flitcube
