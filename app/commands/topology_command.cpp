#include <fmt/core.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/commands/notices.h"
#include "app/networks/dot.h"
#include "sw/base/files.h"
#include "sw/base/text.h"
#include "sw/topology/measures.h"

namespace flitcube {
namespace {

struct TopologyArguments {
  std::optional<std::string> dot;
  bool check_routes = false;

  void declare(Options& options) {
    options.add("--dot", dot, output_file(), "Write the network as a Graphviz file");
    options.flag("--check-routes", check_routes,
                 "Measure the routes of all pairs, and check that they cannot deadlock");
  }
};

using TopologyRows = std::vector<std::vector<std::string>>;

void describe_network(const Topology& topology, Outcome& outcome, TopologyRows& rows) {
  const NetworkMeasures measures = measure_network(topology);
  Json degrees = Json::array();
  std::vector<std::string> degree_texts;
  for (const auto& [degree, nodes] : measures.nodes_by_degree) {
    degrees.push_back({{"degree", degree}, {"nodes", nodes}});
    degree_texts.push_back(
        fmt::format("{} ({} node{})", degree, with_commas(nodes), nodes == 1 ? "" : "s"));
  }
  outcome.fields = {{"nodes", topology.node_count()},
                    {"links", measures.links},
                    {"degrees", degrees},
                    {"diameter", measures.diameter()},
                    {"mean_distance", measures.mean_distance},
                    {"distance_histogram", measures.pairs_by_distance}};
  rows = {{"topology", topology.name()},
          {"nodes", with_commas(topology.node_count())},
          {"links", with_commas(measures.links)},
          {"degrees", joined(degree_texts, ", ")},
          {"diameter", std::to_string(measures.diameter())},
          {"mean distance", fmt::format("{:.4f}", measures.mean_distance)}};
}

void describe_routes(const Topology& topology, Outcome& outcome, TopologyRows& rows) {
  const RouteMeasures measures = measure_routes(topology);
  outcome.ok = !measures.dependency_cycle;
  outcome.fields["routes"] = {{"hops_mean", measures.mean_hops},
                              {"hops_max", measures.most_hops},
                              {"busiest_channel", measures.routes_on_busiest_channel},
                              {"acyclic", outcome.ok}};
  rows.push_back({"route hops",
                  fmt::format("{:.4f} mean, {} at most", measures.mean_hops, measures.most_hops)});
  rows.push_back({"busiest channel", with_commas(measures.routes_on_busiest_channel) + " routes"});
  rows.push_back({"deadlock", outcome.ok ? "impossible: the channel dependencies have no cycle"
                                         : "possible: the channel dependencies have a cycle"});
}

Outcome run_topology(const TopologyArguments& arguments, Invocation& invocation) {
  const Topology& topology = invocation.topology();
  Outcome outcome;
  TopologyRows rows;
  describe_network(topology, outcome, rows);
  if (arguments.check_routes) {
    describe_routes(topology, outcome, rows);
    notice_torus_without_classes(outcome, topology, invocation.config);
  }
  if (arguments.dot) write_file(*arguments.dot, dot_text(topology));
  for (const auto& row : rows) outcome.text += fmt::format("{:17}{}\n", row[0], row[1]);
  return outcome;
}

}  // namespace

Command topology_command() {
  return {.name = "topology",
          .summary = "Describe a network: nodes, links, degrees and distances",
          .example = "--topology bh:4,3,2",
          .declare = with_options<TopologyArguments, run_topology>};
}

}  // namespace flitcube
