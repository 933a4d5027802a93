#include "app/peers/booksim_network.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "app/networks/open_topology.h"
#include "app/peers/booksim_torus.h"
#include "sw/base/inputs.h"
#include "sw/base/text.h"
#include "sw/firmware/packet_format.h"
#include "sw/topology/channel_table.h"
#include "sw/topology/make_topology.h"
#include "tb/base/routing_for.h"

namespace flitcube {
namespace {

struct BookSimNetwork {
  // As the file's `topology`; empty for one that we lack.
  std::string kind;
  // As --topology spells it; empty if it is a cause of refusal.
  std::string name;
  unsigned side = 0;
  unsigned dimensions = 0;
};

std::string anynet_name(BookSimKeys& keys) {
  const std::filesystem::path file = keys.text("network_file");
  if (file.empty()) {
    keys.refuse("topology", "it needs a network_file");
    return "";
  }
  // BookSim looks in the working directory; examples are usually run from their own.
  const auto beside = std::filesystem::path(keys.file_name()).parent_path() / file;
  note_input(file);
  std::error_code unreadable;
  return std::string(kGraphFilePrefix) + (exists(file, unreadable) ? file : beside).string();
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

BookSimNetwork read_network(BookSimKeys& keys) {
  BookSimNetwork network{keys.choice("topology", {"mesh", "torus", "anynet"})};
  if (network.kind == "anynet") {
    network.name = anynet_name(keys);
  } else if (!network.kind.empty()) {
    read_grid(keys, network);
  } else {
    keys.refuse_unless_default({"c", "xr", "yr"},
                               "only an anynet here can have several nodes on a router");
  }
  keys.refuse_unless_default({"subnets"}, "there is one network here");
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
  std::vector<NodeId> parents(wiring.node_count());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](NodeId node) {
    while (parents[node] != node) node = parents[node] = parents[parents[node]];
    return node;
  };
  std::vector<Edge> spare;
  for (const auto& [one, other] : links) {
    if (root(one) == root(other)) spare.emplace_back(one, other);
    parents[root(one)] = root(other);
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

void fail_links(BookSimKeys& keys, const BookSimNetwork& network) {
  if (keys.overridden("failed_links", {"link_failures", "fail_seed"})) return;
  const std::int64_t count = keys.integer("link_failures", 0, std::int64_t{kMaxNodes} * kMaxPorts);
  if (count == 0) return;
  const Random random(keys.seed("fail_seed"));
  const std::unique_ptr<Topology> healthy = open_topology(network.name, 1, {});
  keys.judged("link_failures", [&] {
    const std::vector<std::string> links = draw_failed_links(*healthy, count, random);
    keys.set("failed_links", joined(links, ","));
    keys.notice(
        fmt::format("For link_failures = {}, these links were drawn to fail, and routes go round "
                    "them: {}. BookSim would not draw the same.",
                    count, joined(links, ", ")));
  });
}

const Topology* open_network(BookSimKeys& keys, Invocation& invocation,
                             const BookSimNetwork& network) {
  if (network.name.empty()) return nullptr;
  try {
    if (invocation.shared().topology.value_or(network.name) != network.name) {
      throw InputError("--topology cannot be used with --booksim: the file names the network");
    }
    fail_links(keys, network);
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
        "num_vcs", "its two classes share the middle virtual channel, which here is the upper's");
  }
  if (vcs > 1) return;
  const std::string reason = user + " needs two classes of virtual channel";
  if (keys.overridden("router.vcs", {"num_vcs"})) {
    keys.add_cause("num_vcs", reason + ", so it cannot take router.vcs=1");
  } else {
    keys.refuse("num_vcs", reason);
  }
}

// The routes are planned here, and kept for the run, to learn whether the network is too large.
void route_by_least_delay(BookSimKeys& keys, const Topology& topology, TrafficSpec& spec) {
  constexpr const char* kPolicy = "least-delay";
  try {
    idle_routing(topology, keys.config(), kPolicy, spec.route_memo);
    spec.routing = kPolicy;
  } catch (const InputError&) {
    keys.not_modelled("routing_function",
                      "this network is too large to plan shortest routes, and takes its safe ones");
  }
}

void translate_routing(BookSimKeys& keys, const BookSimNetwork& network, const Topology* topology,
                       TrafficSpec& spec) {
  if (keys.overridden("--routing", {"routing_function"})) return;
  if (network.kind == "anynet") {
    keys.choice("routing_function", {"min"});
    if (topology != nullptr) route_by_least_delay(keys, *topology, spec);
  } else if (network.kind == "torus") {
    keys.choice("routing_function", {"dor", "dim_order"});
    if (topology != nullptr && topology->has_failed_links()) return;
    require_two_classes(keys, "a torus");
    spec.own_routing = booksim_torus_routing(network.side);
  } else if (network.kind.empty()) {
    keys.choice("routing_function", {"dor", "dim_order", "valiant", "min"});
  } else if (keys.choice("routing_function", {"dor", "dim_order", "valiant"}) == "valiant") {
    require_two_classes(keys, "valiant routing");
    spec.routing = "valiant";
  }
}

// On a healthy grid, exactly. Elsewhere twice the longest from a few nodes, which leaves room for
// the others.
std::size_t most_hops(const BookSimNetwork& network, const Topology& topology) {
  if (network.kind != "anynet" && !topology.has_failed_links()) {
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
    return PacketFormat(topology.port_count(), keys.config().router.vcs, bytes)
               .header_flits(hops) == 1;
  };
  unsigned bytes = kBookSimFlitBytes;
  while (bytes < kMaxFlitBytes && !fits(bytes)) bytes *= 2;
  keys.set("router.flit_bytes", std::to_string(bytes));
  if (fits(bytes)) return;
  keys.notice(
      fmt::format("A route of {} hops does not fit the widest flit, so the header of a packet that "
                  "goes far takes several flits. BookSim's packets have no header.",
                  hops));
}

}  // namespace

const Topology* translate_network(BookSimKeys& keys, Invocation& invocation, TrafficSpec& spec) {
  const BookSimNetwork network = read_network(keys);
  const Topology* const topology = open_network(keys, invocation, network);
  translate_routing(keys, network, topology, spec);
  if (topology == nullptr) return nullptr;
  const bool may_detour = spec.routing != kDefaultRouting;
  widen_flits(keys, *topology, most_hops(network, *topology) * (may_detour ? 2 : 1));
  return topology;
}

}  // namespace flitcube
