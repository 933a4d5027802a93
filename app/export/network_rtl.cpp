#include "app/export/network_rtl.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/config/interface_channels.h"
#include "models/config/timing.h"
#include "models/fabric/network.h"
#include "models/fabric/scoreboard.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr unsigned kLoopChannel = 255;
constexpr unsigned kLongestTestPayload = 8;
constexpr std::size_t kMaxRouteTableBytes = std::size_t{64} << 20;

struct WrittenRoute {
  unsigned channel = kLoopChannel;
  std::size_t hops = 0;
  std::vector<std::uint8_t> header;
};

// The headers that the models would give the same packets.
class RouteWriter {
 public:
  RouteWriter(const Topology& topology, const Config& config)
      : topology_(topology), scoreboard_(topology, config, errors_, nullptr) {}

  WrittenRoute route(NodeId source, NodeId target) {
    const PacketFormat& format = scoreboard_.format();
    if (source == target) {
      WrittenRoute loop{.header = std::vector<std::uint8_t>(format.header_bytes(0))};
      format.write_header({}, loop.header);
      return loop;
    }
    const Route hops = topology_.route(source, target);
    const Tag tag = scoreboard_.add(nobody_, {source, target, hops, 1}, 0);
    const auto header = scoreboard_[tag].header(format.flit_bytes());
    WrittenRoute written{scoreboard_[tag].channel, hops.size(), {header.begin(), header.end()}};
    scoreboard_.discard(tag);
    return written;
  }

 private:
  const Topology& topology_;
  std::vector<std::string> errors_;
  Workload nobody_;
  Scoreboard scoreboard_;
};

class NetworkText {
 public:
  NetworkText(const Topology& topology, const Config& config)
      : topology_(topology), config_(config), writer_(topology, config) {
    for (NodeId source = 0; source < topology.endpoint_count(); ++source) {
      locals_ = std::max(locals_, interface_channels(config.router, topology, source));
      for (NodeId target = 0; target < topology.endpoint_count(); ++target) {
        const WrittenRoute route = writer_.route(source, target);
        header_bytes_ = std::max(header_bytes_, route.header.size());
        most_hops_ = std::max(most_hops_, route.hops);
        table_bytes_ += significant_bytes(route);
      }
      if (table_bytes_ > kMaxRouteTableBytes) {
        throw InputError(
            fmt::format("the routes of {} take more than the {} MiB that export writes",
                        topology.name(), kMaxRouteTableBytes >> 20));
      }
    }
  }

  std::string package(const RtlDesign& design) {
    return fmt::format(
        "// What flitcube_fabric is built from: {} nodes and the settings of their routers.\n"
        "package flitcube_network_pkg;\n  /* verilator lint_off UNUSEDPARAM */\n{}\n{}\n{}\n{}"
        "  /* verilator lint_on UNUSEDPARAM */\nendpackage\n",
        topology_.node_count(), settings(design), routers(), wiring(), test_routes());
  }

  std::string routes() {
    const NodeId endpoints = topology_.endpoint_count();
    std::string text = fmt::format(
        "// The route from each node to each target, as {{channel, header flits, header}}.\n"
        "module flitcube_routes (\n    input  logic [{}:0] targets_i,\n"
        "    output logic [{}:0] routes_o\n);\n",
        endpoints * dest_bits() - 1, endpoints * route_bits() - 1);
    for (NodeId source = 0; source < endpoints; ++source) {
      text += fmt::format(
          "  function automatic logic [{}:0] from_{}(input logic [{}:0] target);\n"
          "    case (target)\n",
          route_bits() - 1, source, dest_bits() - 1);
      for (NodeId target = 0; target < endpoints; ++target) {
        if (target == source) continue;
        text += fmt::format("      {}'d{}: from_{} = {{{}}};\n", dest_bits(), target, source,
                            fields(writer_.route(source, target)));
      }
      text += fmt::format(
          "      default: from_{0} = {{{1}}};\n    endcase\n  endfunction\n"
          "  assign routes_o[{2}+:{3}] = from_{0}(targets_i[{4}+:{5}]);\n\n",
          source, fields(writer_.route(source, source)), source * route_bits(), route_bits(),
          source * dest_bits(), dest_bits());
    }
    text.pop_back();
    return text + "endmodule\n";
  }

 private:
  unsigned dest_bits() const {
    return std::max<unsigned>(1, std::bit_width(topology_.endpoint_count() - 1));
  }
  std::size_t route_bits() const { return 8 + 16 + 8 * header_bytes_; }
  unsigned header_flits() const { return header_bytes_ / config_.router.flit_bytes; }

  static std::size_t significant_bytes(const WrittenRoute& route) {
    std::size_t bytes = route.header.size();
    while (bytes > 1 && route.header[bytes - 1] == 0) --bytes;
    return bytes;
  }

  std::string fields(const WrittenRoute& route) const {
    std::string text =
        fmt::format("8'd{}, 16'd{}, {}'h", route.channel,
                    route.header.size() / config_.router.flit_bytes, 8 * header_bytes_);
    for (std::size_t byte = significant_bytes(route); byte-- > 0;) {
      text += fmt::format("{:02x}", route.header[byte]);
    }
    return text;
  }

  std::string settings(const RtlDesign& design) const {
    const RouterConfig& router = config_.router;
    const NodeConfig& node = config_.node;
    const unsigned links = topology_.port_count();
    const unsigned room = payload_room(config_, header_flits());
    std::string text;
    const auto add = [&](const char* type, const char* name, const auto& value) {
      text += fmt::format("  localparam {} {} = {};\n", type, name, value);
    };
    add("int", "Nodes", topology_.node_count());
    add("int", "Endpoints", topology_.endpoint_count());
    add("int", "Locals", locals_);
    add("int", "Links", links);
    add("int", "RouterChannels", links + router.local_channels(links));
    add("int", "FlitBits", 8 * router.flit_bytes);
    add("int", "BufferFlits", router.buffer_flits);
    add("int", "Stages", router.stages);
    add("int", "Vcs", router.vcs);
    add("logic [8*20-1:0]", "Switching", design.parameters.at("SWITCHING"));
    add("logic [8*20-1:0]", "Arbiter", design.parameters.at("ARBITER"));
    add("logic [8*20-1:0]", "Ports", design.parameters.at("PORTS"));
    add("bit", "NeedsRoom", int{router.buffers_whole_packets()});
    add("bit", "NeedsEmpty", int{router.vc_release == VcRelease::kCredit});
    add("bit", "Acks", int{router.switching == Switching::kCircuit});
    add("int", "InjectCycles", node.inject_cycles);
    add("int", "InjectCreditCycles", node.injection_way_back());
    add("int", "EjectCycles", node.eject_cycles);
    add("int", "EjectCreditCycles", node.ejection_way_back());
    add("int", "HeaderFlits", header_flits());
    add("int", "DestBits", dest_bits());
    add("int", "VcBits", "Vcs > 1 ? $clog2(Vcs) : 1");
    add("int", "CountBits", "$clog2(BufferFlits + 1)");
    add("int", "ForwardBits", "1 + VcBits + 1 + CountBits + FlitBits");
    add("int", "RouteBits", "8 + 16 + HeaderFlits * FlitBits");
    add("int", "TestPayloadFlits", std::bit_floor(std::min(room, kLongestTestPayload)));
    // A circuit crosses the network three times, and a stored packet waits at each router.
    const Cycle hop_cycles = settle_cycles(with_longest_link(config_, topology_)) +
                             router.head_cycles + header_flits() + kLongestTestPayload;
    add("int", "TestPatienceCycles", 100 + 3 * (most_hops_ + 2) * hop_cycles);
    return text;
  }

  // Element 0 comes last, as in any concatenation.
  static std::string table(const char* meaning, const char* declaration,
                           std::vector<std::pair<std::string, std::string>> rows) {
    std::string text = fmt::format("  // {}\n  localparam logic {} = {{\n", meaning, declaration);
    for (; !rows.empty(); rows.pop_back()) {
      text += fmt::format("    {}{}  // {}\n", rows.back().first, rows.size() > 1 ? "," : "",
                          rows.back().second);
    }
    return text + "  };\n";
  }

  std::string routers() const {
    std::string bits;
    for (NodeId node = topology_.node_count(); node-- > 0;) {
      bits += topology_.has_router(node) ? '1' : '0';
    }
    return fmt::format("  localparam logic [Nodes-1:0] HasRouter = {}'b{};\n", bits.size(), bits);
  }

  std::string wiring() const {
    std::vector<std::pair<std::string, std::string>> rows;
    for (NodeId node = 0; node < topology_.node_count(); ++node) {
      for (unsigned number = 0; number < topology_.port_count(); ++number) {
        const auto port = static_cast<Port>(number);
        std::string row = "80'd0";
        if (const auto far = topology_.reverse({node, port})) {
          const LinkTiming link = link_timing(config_, topology_, {node, port});
          row = fmt::format("{{16'd{}, 16'd{}, 16'd{}, 16'd{}, 16'd{}}}", far->node, far->port,
                            link.wire.cycles, link.wire.cycles + link.wire.credit_delay,
                            link.cycles_per_flit);
        }
        rows.emplace_back(row, fmt::format("node {}, port {}", node, port));
      }
    }
    return table("{far node, far port, cycles, a credit's cycles, cycles a flit}; 0 for no link.",
                 "[Nodes*Links*80-1:0] Wiring", std::move(rows));
  }

  std::string test_routes() {
    std::vector<std::pair<std::string, std::string>> rows;
    for (NodeId source = 0; source < topology_.endpoint_count(); ++source) {
      std::vector<std::pair<std::size_t, std::string>> longest(
          locals_, {0, fmt::format("{}'d0", 16 + route_bits())});
      for (NodeId target = 0; target < topology_.endpoint_count(); ++target) {
        const WrittenRoute route = writer_.route(source, target);
        if (target == source || route.hops <= longest[route.channel].first) continue;
        longest[route.channel] = {route.hops, fmt::format("{{16'd{}, {}}}", target, fields(route))};
      }
      for (unsigned channel = 0; channel < locals_; ++channel) {
        rows.emplace_back(longest[channel].second,
                          fmt::format("node {}, channel {}", source, channel));
      }
    }
    return table("For the self-test: {target, route} of the longest route from each local channel.",
                 "[Endpoints*Locals*(16+RouteBits)-1:0] TestRoutes", std::move(rows));
  }

  const Topology& topology_;
  const Config& config_;
  RouteWriter writer_;
  unsigned locals_ = 1;
  std::size_t header_bytes_ = 0;
  std::size_t most_hops_ = 0;
  std::size_t table_bytes_ = 0;
};

}  // namespace

SourceFiles network_rtl(const Topology& topology, const Config& config, const RtlDesign& design) {
  if (topology.endpoint_count() > kMaxExportedEndpoints ||
      topology.node_count() > kMaxExportedNodes) {
    throw InputError(fmt::format(
        "export takes up to {} endpoints and {} nodes, as each endpoint has a table of all routes",
        with_commas(kMaxExportedEndpoints), with_commas(kMaxExportedNodes)));
  }
  require_buildable(topology, config);
  NetworkText text(topology, config);
  return {{"flitcube_network_pkg.sv", text.package(design)}, {"flitcube_routes.sv", text.routes()}};
}

}  // namespace flitcube
