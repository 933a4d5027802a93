#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/networks/dot.h"
#include "app/terminal/program_context.h"
#include "app/terminal/status_line.h"
#include "app/workloads/common_options.h"
#include "sw/base/text.h"
#include "sw/topology/measures/bisection.h"
#include "sw/topology/measures/measures.h"

namespace flitcube {
namespace {

struct TopologyArguments {
  std::optional<std::string> dot;
  bool check_routes = false;
  std::optional<std::string> routing;

  void declare(Options& options) {
    options.add("--dot", dot, output_file(), "Write the network as a Graphviz file");
    options.flag("--check-routes", check_routes,
                 "Measure the routes of all pairs, and check that they cannot deadlock");
    add_routing_option(options, routing, "Which routes those are")
        .needs("--check-routes", "--routing needs --check-routes");
  }
};

using TopologyRows = std::vector<std::vector<std::string>>;

void describe_network(const Topology& topology, const NetworkMeasures& measures, Outcome& outcome,
                      TopologyRows& rows) {
  NodeId routers = 0;
  Json degrees = Json::array();
  std::vector<std::string> degree_texts;
  for (const auto& [degree, nodes] : measures.nodes_by_degree) {
    routers += nodes;
    degrees.push_back({{"degree", degree}, {"nodes", nodes}});
    degree_texts.push_back(
        fmt::format("{} ({} node{})", degree, with_commas(nodes), nodes == 1 ? "" : "s"));
  }
  outcome.fields = {{"nodes", topology.node_count()},
                    {"endpoints", topology.endpoint_count()},
                    {"routers", routers},
                    {"router_ports", topology.port_count()},
                    {"links", measures.links},
                    {"degrees", degrees},
                    {"diameter", measures.diameter()},
                    {"mean_distance", measures.mean_distance},
                    {"distance_histogram", measures.pairs_by_distance}};
  std::string nodes = with_commas(topology.node_count());
  if (const NodeId endpoints = topology.endpoint_count(); endpoints < topology.node_count()) {
    nodes += fmt::format(": endpoints 0 to {}, switches {} to {}", endpoints - 1, endpoints,
                         topology.node_count() - 1);
  }
  rows = {{"topology", topology.name()},
          {"nodes", nodes},
          {"routers", fmt::format("{}, each with {} link port{}", with_commas(routers),
                                  topology.port_count(), topology.port_count() == 1 ? "" : "s")},
          {"links", with_commas(measures.links)},
          {"degrees", joined(degree_texts, ", ")},
          {"diameter", std::to_string(measures.diameter())},
          {"mean distance", fmt::format("{:.4f}", measures.mean_distance)}};
}

void describe_wires(const WireMeasures& wires, std::uint64_t links, Outcome& outcome,
                    TopologyRows& rows) {
  Json& fields = outcome.fields["wires"];
  fields["bits"] = wires.bits;
  rows.push_back({"wires", with_commas(wires.bits) + " bits of data, both directions together"});
  if (wires.links_with_length == 0) return;
  fields["links_with_length"] = wires.links_with_length;
  fields["length_mm"] = wires.length_mm;
  fields["bit_mm"] = wires.bit_mm;
  const std::string missing =
      fmt::format("; {} links have no length", with_commas(links - wires.links_with_length));
  rows.push_back(
      {"length", fmt::format("{:.10g} mm of links, {:.10g} mm of wire{}", wires.length_mm,
                             wires.bit_mm, links > wires.links_with_length ? missing : "")});
}

// `key` itself is given only for an exact value. Returns the same in words.
template <typename Number>
std::string add_bisection(Outcome& outcome, const std::string& key, Bisection bisection,
                          unsigned scale) {
  const auto least = static_cast<Number>(bisection.at_least * scale);
  const auto most = static_cast<Number>(bisection.at_most * scale);
  if (bisection.is_exact()) outcome.fields[key] = most;
  outcome.fields[key + "_at_least"] = least;
  outcome.fields[key + "_at_most"] = most;
  const auto text = [](double number) { return fmt::format("{:.7g}", number); };
  return bisection.is_exact() ? text(most) : text(least) + " to " + text(most);
}

void describe_bisection(const Topology& topology, unsigned flit_bytes, Outcome& outcome,
                        TopologyRows& rows) {
  const std::string unknown =
      fmt::format("unknown for such a network of over {} nodes", with_commas(kMaxNodesToBisect));
  const WorkPhase phase(program_context(), "looking for the bisection");
  const auto links = bisection_in_links(topology);
  if (!links) return rows.push_back({"bisection", unknown});
  std::string text = add_bisection<std::uint64_t>(outcome, "bisection_links", *links, 1);
  text += text == "1" ? " link; " : " links; ";
  const auto flits = topology.has_unequal_links() ? bisection_in_flits(topology) : links;
  if (flits) {
    text += add_bisection<double>(outcome, "bisection_bytes_per_cycle", *flits, flit_bytes) +
            " bytes a cycle each way";
  } else {
    text += "their rate is " + unknown;
  }
  rows.push_back({"bisection", text});
}

void describe_routes(const Topology& topology, Outcome& outcome, TopologyRows& rows) {
  const RouteMeasures measures = measure_routes(topology, program_context());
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
  const std::string routing = invocation.routing(arguments.routing);
  const Topology& topology = invocation.topology();
  Outcome outcome;
  TopologyRows rows;
  const unsigned flit_bytes = invocation.config.router.flit_bytes;
  const NetworkMeasures measures = measure_network(topology, program_context());
  describe_network(topology, measures, outcome, rows);
  describe_wires(measure_wires(topology, 8 * flit_bytes), measures.links, outcome, rows);
  describe_bisection(topology, flit_bytes, outcome, rows);
  const unsigned vcs = invocation.config.router.vcs;
  outcome.fields["routing"] = routing;
  rows.push_back(
      {"routing", fmt::format("{}, on {} virtual channel{}", routing, vcs, vcs == 1 ? "" : "s")});
  if (arguments.check_routes) {
    require_measurable_routes(topology);
    describe_routes(*invocation.routed_topology(routing), outcome, rows);
  }
  if (arguments.dot) write_output(*arguments.dot, dot_text(topology));
  for (const auto& row : rows) outcome.text += fmt::format("{:17}{}\n", row[0], row[1]);
  return outcome;
}

}  // namespace

Command topology_command() {
  return {.name = "topology",
          .summary = "Describe a network: nodes, links, distances, wires and bisection",
          .example = "--topology bh:4,3,2",
          .declare = with_options<TopologyArguments, run_topology>};
}

}  // namespace flitcube
