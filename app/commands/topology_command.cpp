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
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Whole kAllNodes{"nodes", units::kNodes, "endpoints and switches"};
constexpr Whole kEndpoints{"endpoints", units::kNodes, "that send and receive"};
constexpr Whole kRouters{"routers", units::kNodes, "all but the endpoints that are plugged in"};
constexpr Whole kRouterPorts{"router_ports", units::kNone, "the link ports that every router has"};
constexpr Whole kLinks{"links", units::kNone, "between routers; each carries a channel both ways"};
constexpr Rows kDegrees{"degrees", units::kNone, "the routers, by their number of such links"};
constexpr Whole kDegree{"degree", units::kNone, "a number of links"};
constexpr Whole kWithDegree{"nodes", units::kNodes, "that have so many"};
constexpr Whole kDiameter{"diameter", units::kHops, "between the furthest endpoints", kLower};
constexpr Real kMeanDistance{"mean_distance", units::kHops, "between two different endpoints",
                             kLower};
constexpr Figure<Json> kDistances{"distance_histogram", units::kNone,
                                  "the ordered pairs at distance 0, 1, 2 and so on"};

constexpr Group kWires{"wires", units::kNone, "for data between routers, in both directions"};
constexpr Whole kWireBits{"bits", units::kNone, "over all channels; a narrow link has fewer",
                          kLower};
constexpr Whole kLinksWithLength{"links_with_length", units::kNone,
                                 "the links that have a length_mm"};
constexpr Real kLinkLength{"length_mm", {"mm"}, "of the links that have one", kLower};
constexpr Real kWireLength{"bit_mm", {"mm"}, "of all their data wires", kLower};

template <typename Number>
struct BisectionFigures {
  Figure<Number> exact, at_least, at_most;
};
constexpr BisectionFigures<std::uint64_t> kCutLinks{
    {"bisection_links", units::kNone,
     "in the narrowest cut that halves the endpoints; absent unless exact", kHigher},
    {"bisection_links_at_least", units::kNone, "no such cut has fewer links", kHigher},
    {"bisection_links_at_most", units::kNone, "some such cut has so many", kHigher}};
constexpr Unit kByteRate{"bytes a cycle"};
constexpr BisectionFigures<double> kCutRate{
    {"bisection_bytes_per_cycle", kByteRate,
     "each way over the slowest cut that halves the endpoints; absent unless exact", kHigher},
    {"bisection_bytes_per_cycle_at_least", kByteRate, "no such cut carries less", kHigher},
    {"bisection_bytes_per_cycle_at_most", kByteRate, "some such cut carries so much", kHigher}};

constexpr Group kRoutes{"routes", units::kNone, "of all pairs of endpoints"};
constexpr Real kMeanRouteHops{"hops_mean", units::kHops, "the mean", kLower};
constexpr Whole kMostRouteHops{"hops_max", units::kHops, "the longest", kLower};
constexpr Whole kBusiestChannel{"busiest_channel", units::kNone, "the most routes on one channel",
                                kLower};
constexpr Flag kAcyclic{"acyclic", units::kNone, "whether they cannot deadlock at any timing"};

}  // namespace
}  // namespace figures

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
  using namespace figures;
  NodeId routers = 0;
  Table degrees;
  std::vector<std::string> degree_texts;
  for (const auto& [degree, nodes] : measures.nodes_by_degree) {
    routers += nodes;
    degrees.emplace_back().set(kDegree, degree).set(kWithDegree, nodes);
    degree_texts.push_back(
        fmt::format("{} ({} node{})", degree, with_commas(nodes), nodes == 1 ? "" : "s"));
  }
  Results own;
  own.set(kAllNodes, topology.node_count()).set(kEndpoints, topology.endpoint_count());
  own.set(kRouters, routers).set(kRouterPorts, topology.port_count()).set(kLinks, measures.links);
  own.set(kDegrees, degrees).set(kDiameter, measures.diameter());
  outcome.add(own.set(kMeanDistance, measures.mean_distance));
  outcome.set(kDistances, measures.pairs_by_distance);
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
  using namespace figures;
  Results own;
  own.set(kWireBits, wires.bits);
  if (wires.links_with_length > 0) {
    own.set(kLinksWithLength, wires.links_with_length).set(kLinkLength, wires.length_mm);
    own.set(kWireLength, wires.bit_mm);
  }
  outcome.add(Results().set(kWires, own));
  rows.push_back({"wires", with_commas(wires.bits) + " bits of data, both directions together"});
  if (wires.links_with_length == 0) return;
  const std::string missing =
      fmt::format("; {} links have no length", with_commas(links - wires.links_with_length));
  rows.push_back(
      {"length", fmt::format("{:.10g} mm of links, {:.10g} mm of wire{}", wires.length_mm,
                             wires.bit_mm, links > wires.links_with_length ? missing : "")});
}

// Returns the same in words.
template <typename Number>
std::string add_bisection(Outcome& outcome, const figures::BisectionFigures<Number>& keys,
                          Bisection bisection, unsigned scale) {
  const auto least = static_cast<Number>(bisection.at_least * scale);
  const auto most = static_cast<Number>(bisection.at_most * scale);
  if (bisection.is_exact()) outcome.set(keys.exact, most);
  outcome.set(keys.at_least, least);
  outcome.set(keys.at_most, most);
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
  std::string text = add_bisection(outcome, figures::kCutLinks, *links, 1);
  text += text == "1" ? " link; " : " links; ";
  const auto flits = topology.has_unequal_links() ? bisection_in_flits(topology) : links;
  if (flits) {
    text +=
        add_bisection(outcome, figures::kCutRate, *flits, flit_bytes) + " bytes a cycle each way";
  } else {
    text += "their rate is " + unknown;
  }
  rows.push_back({"bisection", text});
}

void describe_routes(const Topology& topology, Outcome& outcome, TopologyRows& rows) {
  const RouteMeasures measures = measure_routes(topology, program_context());
  using namespace figures;
  Results own;
  own.set(kMeanRouteHops, measures.mean_hops).set(kMostRouteHops, measures.most_hops);
  own.set(kBusiestChannel, measures.routes_on_busiest_channel);
  outcome.add(Results().set(kRoutes, own.set(kAcyclic, !measures.dependency_cycle)));
  outcome.ok = !measures.dependency_cycle;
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
  outcome.set(figures::kRouting, routing);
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
