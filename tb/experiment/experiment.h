#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/base/context.h"
#include "sw/base/input_error.h"
#include "sw/routing/routing.h"
#include "sw/topology/place.h"
#include "tb/checkers/verdict.h"
#include "tb/measure/load.h"
#include "tb/results/results.h"

namespace flitcube {

struct Experiment;

inline constexpr std::size_t kMaxWorkloads = 1000;

// A job as the machine knows it: a name on some nodes. A workload of that name is what it runs.
struct Tenant {
  std::string name;
  Place place;
};

struct Relocation {
  // Empty for a job that is only images in memory.
  std::string job;
  Place from;
  Place to;

  // Where it takes each of `nodes`, which are among those that it leaves.
  std::vector<NodeId> apply(const Topology& network, std::vector<NodeId> nodes) const;
};

struct NamedWorkload {
  std::string name;
  // Called for each run.
  std::function<std::unique_ptr<Workload>()> make;
  // Makes it endless: it sends until it is told to stop, and is measured in a window.
  std::optional<Load> load;
  // Its first cycle. The cycles in its results count from there.
  Cycle at = 0;
  // It waits for earlier workloads that move anything from or to the same nodes.
  std::vector<Relocation> moves;
  // Set by Experiment::add(), so that it makes the same packets when others are left out.
  std::uint64_t stream = 0;
  // One of very many: it has no counters, bound or use of channels of its own.
  bool is_backdrop = false;
  // The virtual network of its packets, unless they name their own.
  std::uint8_t vnet = 0;
  // Roughly the most memory that its data take, if that can be much. It limits runs side by side.
  std::function<double(const Experiment&)> held_bytes;
  // For FabricOptions::expected. It is given the workload itself, whose load a study may edit.
  std::function<ExpectedWork(const Experiment&, const NamedWorkload&)> expected;
};

// A network, its settings and the workloads that share it. A study edits a copy, and runs that.
struct Experiment {
  std::shared_ptr<const Topology> network;
  Config config;
  FabricOptions options;
  // For workloads that name no policy.
  std::string routing{kDefaultRouting};
  RouteMemo route_memo;
  // Endless workloads go on after the others, unmeasured, for as long again as those took.
  bool awaits_recovery = false;
  std::vector<Tenant> jobs;
  std::vector<NamedWorkload> workloads;
  // How many runs a study may make at a time, on the engine `fast`. No result depends on it. Above
  // 1, the Context and each workload's `make` are called from several threads.
  unsigned threads = 1;

  // Each throws InputError for a name that is taken or unknown, or for two jobs on one node. Add
  // the jobs first, and the moves in the order of their `at`.
  void add_job(std::string name, Place place);
  void add(NamedWorkload workload);
  NamedWorkload& operator[](std::string_view name);
  // Where the moves so far leave it.
  const Place& place_of(std::string_view job) const;
};

// Of nodes that send long packets on all their channels.
inline ExpectedWork streams_from(std::size_t nodes, const Experiment& experiment) {
  const unsigned channels =
      experiment.config.router.local_channels(experiment.network->port_count());
  return {.flits = static_cast<double>(nodes * channels)};
}

// Bad input that showed when a workload was made ready.
struct WorkloadError : InputError {
  WorkloadError(std::string its_workload, const InputError& cause)
      : InputError(cause), workload(std::move(its_workload)) {}

  std::string workload;
};

// Attached to the results of an experiment.
struct Observed {
  // Of the fabric, without the workloads' own checks.
  Verdict verdict;
  // Each is empty unless the options ask for it.
  Trace trace;
  std::vector<ChannelActivity> activity;
  // That the activity covers: the window of an endless workload that is alone, or else all.
  Cycle first_cycle = 0;
  Cycle cycles = 0;
  // From the start of the first finite workload to the end of the last.
  std::optional<std::pair<Cycle, Cycle>> finite_work;
};

// Checks all routes together, simulates until the finite workloads have ended and the endless ones
// have drained, and checks the fabric. Throws InputError for what cannot run, and Cancelled.
Results run(const Experiment& experiment, const Context& context = kNoContext);

}  // namespace flitcube
