#include "app/peers/booksim_parts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <filesystem>
#include <optional>

#include "app/networks/graph_files.h"
#include "app/networks/open_topology.h"
#include "app/peers/booksim_anynet.h"
#include "app/peers/booksim_switches.h"
#include "app/peers/booksim_torus.h"
#include "app/terminal/program_context.h"
#include "sw/base/text.h"
#include "sw/firmware/packet_format.h"
#include "sw/topology/channel_table.h"
#include "sw/topology/make_topology.h"

namespace flitcube {
namespace {

struct BookSimNetwork {
  // As the file's `topology`; empty for one that we lack.
  std::string kind;
  // As --topology spells it; empty if it is a cause of refusal.
  std::string name;
  unsigned side = 0;
  unsigned dimensions = 0;
  // Of an anynet.
  std::string file;
  std::shared_ptr<const FileGraph> graph;
  // Of the other networks whose nodes share routers.
  std::shared_ptr<const BookSimSwitches> switches;
};

void find_anynet(BookSimKeys& keys, BookSimNetwork& network) {
  const std::filesystem::path file = keys.text("network_file");
  if (file.empty()) return keys.refuse("topology", "it needs a network_file");
  // BookSim looks in the working directory; examples are usually run from their own.
  const auto beside = std::filesystem::path(keys.file_name()).parent_path() / file;
  program_context().on_input(file);
  std::error_code unreadable;
  network.file = (exists(file, unreadable) ? file : beside).string();
  network.name = std::string(kGraphFilePrefix) + network.file;
}

void read_grid(BookSimKeys& keys, BookSimNetwork& network) {
  network.side = keys.integer("k", 2, kMaxNodes);
  network.dimensions = keys.integer("n", 1, kMaxDimensions);
  if (network.kind == "torus") {
    if (network.side == 2) keys.refuse("k", "a torus needs k >= 3; a hypercube is a mesh");
    keys.set_number("link.cycles", {"use_noc_latency"},
                    [&] { return keys.integer("use_noc_latency", 0, kMaxNodes) == 1 ? 2 : 1; });
  }
  if (keys.is_refused("k") || keys.is_refused("n")) return;
  const std::vector<std::string> sides(network.dimensions, std::to_string(network.side));
  network.name = network.side == 2 ? fmt::format("cube:{}", network.dimensions)
                                   : network.kind + ":" + joined(sides, "x");
}

void read_switches(BookSimKeys& keys, const BookSimSwitchKind& kind, BookSimNetwork& network) {
  if (!keys.judged("topology", [&] {
        network.switches = std::make_shared<BookSimSwitches>(kind.read(keys));
      })) {
    return;
  }
  if (network.switches->is_one_way &&
      (keys.overridden("--routing", {}) || keys.overridden("failed_links", {}) ||
       !keys.has_default("link_failures"))) {
    return keys.refuse("topology",
                       "a butterfly has one route for each pair of nodes, so it takes neither "
                       "--routing nor failed links");
  }
  network.name = network.switches->name;
}

BookSimNetwork read_network(BookSimKeys& keys) {
  BookSimKeys::Names names{"mesh", "torus", "anynet"};
  for (const BookSimSwitchKind& kind : booksim_switch_kinds()) names.emplace_back(kind.topology);
  BookSimNetwork network{keys.choice("topology", names)};
  if (network.kind == "anynet") {
    find_anynet(keys, network);
  } else if (network.kind == "mesh" || network.kind == "torus") {
    read_grid(keys, network);
  }
  for (const BookSimSwitchKind& kind : booksim_switch_kinds()) {
    if (kind.topology == network.kind) read_switches(keys, kind, network);
  }
  keys.only_default({"subnets"}, "one network carries all packets");
  return network;
}

// Links at random, but none of a random spanning tree, so that no node is cut off.
std::vector<std::string> draw_failed_links(const Topology& topology, std::size_t count,
                                           Random random) {
  const ChannelTable wiring(topology);
  std::vector<Edge> links;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    wiring.for_each_link(node, [&](ChannelId, NodeId far) {
      if (node < far) links.emplace_back(node, far);
    });
  }
  random.shuffle(links);
  boost::disjoint_sets_with_storage<> parts(wiring.node_count());
  std::vector<Edge> spare;
  for (const auto& [one, other] : links) {
    if (parts.find_set(one) == parts.find_set(other)) spare.emplace_back(one, other);
    parts.union_set(one, other);
  }
  if (count > spare.size()) {
    throw InputError(fmt::format("link_failures is {}; more than {} would cut a node of {} off",
                                 count, spare.size(), topology.name()));
  }
  spare.erase(spare.begin(), spare.end() - static_cast<std::ptrdiff_t>(count));
  std::ranges::sort(spare);
  std::vector<std::string> names;
  names.reserve(count);
  for (const auto& [one, other] : spare) names.push_back(fmt::format("{}-{}", one, other));
  return names;
}

void fail_links(BookSimKeys& keys, const BookSimNetwork& network, const Invocation& invocation) {
  if (keys.overridden("failed_links", {"link_failures", "fail_seed"})) return;
  const std::int64_t count = keys.integer("link_failures", 0, std::int64_t{kMaxNodes} * kMaxPorts);
  if (count == 0) return;
  const Random random(keys.seed("fail_seed"));
  const std::unique_ptr<Topology> healthy =
      open_topology(network.name, 1, {}, "", invocation.make_network);
  keys.judged("link_failures", [&] {
    const std::vector<std::string> links = draw_failed_links(*healthy, count, random);
    keys.set("failed_links", joined(links, ","));
    keys.not_modelled("link_failures",
                      "BookSim has no routes round a failed link. Here they go round these, drawn "
                      "at random: " +
                          joined(links, ", "));
  });
}

const Topology* open_network(BookSimKeys& keys, Invocation& invocation, BookSimNetwork& network) {
  if (network.name.empty()) return nullptr;
  try {
    if (invocation.shared().topology.value_or(network.name) != network.name) {
      throw InputError("--topology cannot be used with --booksim: the file names the network");
    }
    if (network.kind == "anynet") {
      network.graph = std::make_shared<FileGraph>(read_graph(LineReader(network.file)));
      invocation.make_network = [network] { return open_graph(network.file, *network.graph); };
    } else if (network.switches) {
      invocation.make_network = [network, vcs = keys.config().router.vcs] {
        return network.switches->make(vcs);
      };
    }
    fail_links(keys, network, invocation);
    return &invocation.topology(network.name);
  } catch (const InputError& cause) {
    keys.add_cause("topology", fmt::format("{}: {}", keys.file_name(), cause.what()));
    return nullptr;
  }
}

void require_two_classes(BookSimKeys& keys, const std::string& user) {
  const unsigned vcs = keys.config().router.vcs;
  if (vcs > 1 && vcs % 2 == 1) {
    keys.not_modelled(
        "num_vcs",
        "the middle virtual channel is the upper class's here, and both share it in BookSim");
  }
  if (vcs > 1) return;
  const std::string reason = user + " needs two classes of virtual channel";
  if (keys.overridden("router.vcs", {"num_vcs"})) {
    keys.add_cause("num_vcs", reason + ", so it cannot take router.vcs=1");
  } else {
    keys.refuse("num_vcs", reason);
  }
}

void notice_cycle(BookSimKeys& keys, const std::vector<NodeId>& routers) {
  if (routers.empty()) return;
  keys.notice(fmt::format(
      "BookSim's routes can deadlock, there and here: they form a cycle through routers {}. "
      "--routing least-delay takes routes that cannot.",
      fmt::join(routers, ", ")));
}

// Returns the most hops that a header names, if the routes are BookSim's.
std::optional<std::size_t> route_anynet(BookSimKeys& keys, const std::string& file,
                                        const FileGraph& graph, const Topology& topology,
                                        TrafficSpec& spec) {
  if (!graph.anynet) {
    keys.refuse("network_file", "it is a graph, but not in the anynet format");
    return std::nullopt;
  }
  const AnynetDetails& details = *graph.anynet;
  if (details.misread_line != 0) {
    keys.notice(fmt::format(
        "Line {} of {} gives a node a latency, which counts here. BookSim ignores it, against its "
        "own format, so its result differs.",
        details.misread_line, file));
  }
  if (keys.overridden("--routing", {})) return std::nullopt;
  if (details.routers.size() > kMaxAnynetRouters) {
    keys.not_modelled("routing_function",
                      fmt::format("a network of over {} routers takes the routes of --routing {}",
                                  with_commas(kMaxAnynetRouters), spec.routing));
    return std::nullopt;
  }
  const auto routing =
      std::make_shared<const AnynetRouting>(topology, keys.config(), details.routers);
  notice_cycle(keys, routing->cycle());
  spec.own_routing = routing;
  // The way out to a node that is plugged in counts too.
  return routing->most_hops() + 1;
}

// Empty if BookSim's function is none of `ours`. Of its `others`, --nearest makes dimension order.
std::string routing_function(BookSimKeys& keys, const BookSimKeys::Names& ours,
                             std::string_view others) {
  const std::string name = lower_case(keys.text("routing_function"));
  if (std::ranges::count(split(others, " "), name) == 0) {
    return keys.choice("routing_function", ours);
  }
  keys.not_modelled("routing_function", "packets here go in dimension order");
  return "";
}

// Our classes are halves of the virtual channels, so two channels are what makes each class one.
void keep_to_two_vcs(BookSimKeys& keys) {
  keys.set("node.eject_vcs", "class");
  const RouterConfig& router = keys.config().router;
  if (router.vcs <= 2 || keys.overridden("router.vcs", {})) return;
  keys.set("router.input_speedup", std::to_string(std::min(router.input_speedup, 2U)));
  keys.set("router.vcs", "2");
  keys.approximated("num_vcs",
                    "these routes take two virtual channels, so the routers here have no more; "
                    "BookSim's nodes also send into the others");
}

void route_switches(BookSimKeys& keys, const BookSimSwitches& network, const Topology* topology,
                    TrafficSpec& spec) {
  BookSimKeys::Names functions;
  for (const BookSimRoutes& one : network.routes) functions.emplace_back(one.function);
  const auto named = [&](std::string_view function) -> const BookSimRoutes& {
    return *std::ranges::find(network.routes, function, &BookSimRoutes::function);
  };
  const std::string function = keys.choice("routing_function", functions);
  if (function.empty()) return;
  const BookSimRoutes* routes = &named(function);
  if (!routes->fault.empty()) return keys.refuse("routing_function", std::string(routes->fault));
  if (!routes->nearest_policy.empty()) {
    spec.routing = routes->nearest_policy;
    keys.not_modelled("routing_function",
                      "sources choose the routes, by --routing " + spec.routing);
    if (keys.config().router.vcs < 2) require_two_classes(keys, function);
    return;
  }
  if (!routes->nearest_function.empty()) {
    routes = &named(routes->nearest_function);
    keys.not_modelled("routing_function",
                      fmt::format("routers do not choose by their credits, so the routes are those "
                                  "of {}",
                                  routes->function));
  }
  if (topology != nullptr && topology->has_failed_links()) return;
  if (routes->takes_two_vcs) keep_to_two_vcs(keys);
  if (routes->takes_classes) require_two_classes(keys, function);
  if (routes->steer && topology != nullptr) spec.own_routing = steered_routing(*topology, *routes);
}

void translate_routing(BookSimKeys& keys, const BookSimNetwork& network, const Topology* topology,
                       TrafficSpec& spec) {
  if (keys.overridden("--routing", {"routing_function"})) return;
  if (network.switches) {
    route_switches(keys, *network.switches, topology, spec);
  } else if (network.kind == "anynet") {
    keys.choice("routing_function", {"min"});
  } else if (network.kind == "torus") {
    routing_function(keys, {"dor", "dim_order"},
                     "dim_order_ni dim_order_bal min_adapt valiant valiant_ni chaos");
    if (topology != nullptr && topology->has_failed_links()) return;
    require_two_classes(keys, "a torus");
    spec.own_routing = booksim_torus_routing(network.side);
  } else if (network.kind == "mesh" &&
             routing_function(keys, {"dor", "dim_order", "valiant"},
                              "xy_yx adaptive_xy_yx dim_order_ni dim_order_pni romm romm_ni "
                              "min_adapt planar_adapt chaos") == "valiant") {
    require_two_classes(keys, "valiant routing");
    spec.routing = "valiant";
  }
}

// On a healthy network with a rule, exactly. Elsewhere twice the longest from a few nodes, which
// leaves room for the others.
std::size_t most_hops(const BookSimNetwork& network, const Topology& topology) {
  if (network.kind != "anynet" && !topology.has_failed_links()) {
    if (network.switches) return network.switches->most_hops;
    return std::size_t{network.dimensions} *
           (network.kind == "mesh" ? network.side - 1 : network.side / 2);
  }
  const NodeId nodes = topology.endpoint_count();
  std::size_t hops = 0;
  for (const NodeId source : {NodeId{0}, nodes / 2, nodes - 1}) {
    for (NodeId target = 0; target < nodes; ++target) {
      hops = std::max(hops, topology.route(source, target).size());
    }
  }
  return 2 * hops;
}

// BookSim's packets have no header, so ours must fit their first flit.
void widen_flits(BookSimKeys& keys, const Topology& topology, std::size_t hops) {
  if (keys.overridden("router.flit_bytes", {})) return;
  constexpr unsigned kBookSimFlitBytes = 16;
  const auto fits = [&](unsigned bytes) {
    return PacketFormat(topology.port_count(), keys.config().router.vcs, bytes, false,
                        keys.config().router.multicast)
               .header_flits(hops) == 1;
  };
  unsigned bytes = kBookSimFlitBytes;
  while (bytes < kMaxFlitBytes && !fits(bytes)) bytes *= 2;
  keys.set("router.flit_bytes", std::to_string(bytes));
  if (fits(bytes)) return;
  keys.not_modelled("topology",
                    fmt::format("a route of {} hops does not fit the widest flit, so a packet that "
                                "goes far has several flits of header",
                                hops));
}

}  // namespace

const Topology* translate_network(BookSimKeys& keys, Invocation& invocation, TrafficSpec& spec) {
  BookSimNetwork network = read_network(keys);
  const Topology* const topology = open_network(keys, invocation, network);
  translate_routing(keys, network, topology, spec);
  if (topology == nullptr) return nullptr;
  std::optional<std::size_t> hops;
  if (network.kind == "anynet")
    hops = route_anynet(keys, network.file, *network.graph, *topology, spec);
  const bool may_detour = spec.routing != kDefaultRouting;
  widen_flits(keys, *topology, hops ? *hops : most_hops(network, *topology) * (may_detour ? 2 : 1));
  return topology;
}

}  // namespace flitcube
