#include <fmt/format.h>

#include <numeric>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/commands/common_fields.h"
#include "app/commands/common_options.h"
#include "app/commands/energy_output.h"
#include "app/commands/move_fields.h"
#include "app/commands/notices.h"
#include "app/io/display.h"
#include "sw/base/text.h"
#include "tb/base/routing_for.h"
#include "tb/collective/run_collective.h"

namespace flitcube {
namespace {

constexpr auto kOperations = std::to_array<Named<Operation>>({
    {"broadcast", Operation::kBroadcast, "every node gets the first node's vector"},
    {"scatter", Operation::kScatter, "each node gets its block from the first"},
    {"gather", Operation::kGather, "the first node gets every node's block"},
    {"all-gather", Operation::kAllGather, "every node gets every node's block"},
    {"reduce-scatter", Operation::kReduceScatter, "each node gets its part of the vectors' sum"},
    {"all-reduce", Operation::kAllReduce, "every node gets the whole sum"},
    {"all-to-all", Operation::kAllToAll, "each node gets its block from every node"},
});

constexpr auto kAlgorithms = std::to_array<Named<Algorithm>>({
    {"cube", Algorithm::kCube, "on all dimensions at once; the default on an all-port cube"},
    {"butterfly", Algorithm::kButterfly, "on one dimension after another"},
    {"ring", Algorithm::kRing, "from each node to the next; the default elsewhere"},
    {"tree", Algorithm::kTree, "up and down a binomial tree"},
});

struct CollectiveArguments {
  std::optional<Operation> operation;
  std::optional<std::string> place;
  ByteCount bytes = 4096;
  std::optional<Algorithm> algorithm;
  bool compare = false;
  std::optional<std::string> routing;

  void declare(Options& options) {
    options.add("--op", operation, value_among(kOperations), "The operation").required();
    options.add("--on", place, any_text("PLACE"),
                "The job's subcube or BH partition, if it is not the whole network");
    options.add("--bytes", bytes, byte_size(kMaxImageBytes),
                "The whole vector of a broadcast or a sum; otherwise one block");
    options.add("--algorithm", algorithm, value_among(kAlgorithms), "How the data travels");
    options.flag("--compare", compare, "Run every algorithm that suits the job, side by side")
        .excludes({"--algorithm", "--vcd"},
                  "--compare runs every algorithm, so it does not go with {}");
    add_routing_option(options, routing, "How messages go between nodes that are no neighbours");
  }
};

std::vector<NodeId> nodes_of_job(const CollectiveArguments& arguments, const Topology& topology) {
  if (arguments.place) {
    return nodes_of(geometry_of(topology), place_of("--on", *arguments.place, topology));
  }
  std::vector<NodeId> nodes(topology.endpoint_count());
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

// Its text names only what failed.
Outcome run_algorithm(Algorithm algorithm, const CollectiveArguments& arguments,
                      const CollectiveJob& job, const Routing& routing, Invocation& invocation) {
  const Operation operation = arguments.operation.value();
  const Collective collective = job.collective(operation, algorithm, arguments.bytes);
  Fabric fabric(invocation.topology(), invocation.config, invocation.fabric);
  CollectiveResult result = run_collective(fabric, job, collective, routing);
  audit_credits(fabric, result.verdict);
  Outcome outcome{{{"op", name_in(kOperations, operation)},
                   {"algorithm", name_in(kAlgorithms, algorithm)},
                   {"nodes", collective.ranks},
                   {"bytes", collective.bytes},
                   {"cycles", result.cycles},
                   {"seconds", invocation.config.seconds(result.cycles)},
                   {"bound_cycles", job.cycles_at_least(operation, arguments.bytes)},
                   {"bytes_verified", result.bytes_verified}}};
  add_verdict(outcome, result.verdict);
  add_observations(outcome, fabric, result.cycles);
  add_energy(invocation, outcome);
  return outcome;
}

std::string algorithms_table(const Json& runs) {
  std::vector<std::vector<std::string>> rows{
      {"algorithm", "cycles", "time", "over the bound", "blocked cycles", "bytes verified"}};
  const Cycle bound = runs[0]["bound_cycles"];
  for (const Json& run : runs) {
    const double ratio = run["cycles"].get<double>() / static_cast<double>(bound);
    rows.push_back({run["algorithm"], with_commas(run["cycles"]), format_seconds(run["seconds"]),
                    bound == 0 ? "-" : fmt::format("{:.3f}", ratio),
                    with_commas(run["blocked_cycles"]), with_commas(run["bytes_verified"])});
  }
  add_energy_column(rows, runs);
  const std::uint64_t nodes = runs[0]["nodes"];
  return fmt::format("{} of {} bytes on {} node{}; the bound is {} cycles.\n\n{}",
                     runs[0]["op"].get<std::string>(), with_commas(runs[0]["bytes"]),
                     with_commas(nodes), nodes == 1 ? "" : "s", with_commas(bound),
                     format_table(rows));
}

Outcome run_collective_command(const CollectiveArguments& arguments, Invocation& invocation) {
  const std::string policy = invocation.routing(
      arguments.routing, arguments.place ? cube_implied_by("--on", *arguments.place) : "");
  const Topology& topology = invocation.topology();
  const CollectiveJob job(topology, invocation.config, nodes_of_job(arguments, topology));
  const RouteMemo memo;
  const auto routing =
      idle_routing(topology, invocation.config, policy, memo, *invocation.fabric.context);
  const Algorithm chosen =
      arguments.algorithm.value_or(job.is_cube() ? Algorithm::kCube : Algorithm::kRing);

  Outcome outcome = run_algorithm(chosen, arguments, job, *routing, invocation);
  Json runs = Json::array({outcome.fields});
  if (arguments.compare) {
    invocation.stop_watching();
    for (const Named<Algorithm>& row : kAlgorithms) {
      if (row.value == chosen || !job.can_run(row.value)) continue;
      add_rival(outcome, runs, row.name,
                run_algorithm(row.value, arguments, job, *routing, invocation));
    }
    outcome.fields["algorithms"] = runs;
  }
  outcome.fields["routing"] = policy;
  const bool stays_among_neighbours =
      job.is_cube() && chosen == Algorithm::kCube && !arguments.compare;
  if (!stays_among_neighbours)
    notice_long_routes(outcome, topology, invocation.config, policy, memo);
  outcome.text = algorithms_table(runs) + outcome.text;
  return outcome;
}

}  // namespace

Command collective_command() {
  return {.name = "collective",
          .summary = "Run a collective operation, such as all-reduce, and check its result",
          .example = "--topology cube:4 --op all-reduce --bytes 64KiB --compare",
          .declare = with_options<CollectiveArguments, run_collective_command>,
          .abilities = {.simulates = true, .has_html = true, .has_trace = true}};
}

}  // namespace flitcube
