#include "app/export/network_rtl.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>
#include <vector>

#include "app/export/stream_routes.h"
#include "models/config/timing.h"
#include "models/config/wiring_of.h"
#include "models/fabric/network.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/firmware/packet_format.h"
#include "sw/topology/endpoints.h"

namespace flitcube {
namespace {

constexpr unsigned kLoopChannel = 255;
constexpr unsigned kLongestTestPayload = 16;
constexpr unsigned kTrailerFlits = 1;
constexpr unsigned kKindBits = 2;
constexpr std::size_t kMaxRouteTableBytes = std::size_t{64} << 20;

struct WrittenRoute {
  unsigned channel = kLoopChannel;
  std::size_t hops = 0;
  std::vector<std::uint8_t> header;
};

std::size_t significant_bytes(const WrittenRoute& route) {
  std::size_t bytes = route.header.size();
  while (bytes > 1 && route.header[bytes - 1] == 0) --bytes;
  return bytes;
}

WrittenRoute write_adaptive_route(const Wiring& wiring, const PacketFormat& format, NodeId source,
                                  const Route& route) {
  WrittenRoute written{route[0].port % wiring.interface_channels(source), route.size(),
                       std::vector<std::uint8_t>(format.flit_bytes())};
  std::uint64_t counts = 0;
  for (const Hop hop : hops_in_header(wiring.topology(), source, route)) {
    counts += format.one_hop(hop.port);
  }
  for (std::size_t byte = 0; counts != 0; counts >>= 8) written.header[byte++] = counts & 0xff;
  return written;
}

// The headers that the models would give the same packets, but that all leave the network on
// virtual channel 0. So packets reach a port one after another.
WrittenRoute write_route(const Wiring& wiring, const PacketFormat& format, bool has_classes,
                         NodeId source, const Route& route) {
  if (PacketFormat::is_adaptive(route)) return write_adaptive_route(wiring, format, source, route);
  const Topology& topology = wiring.topology();
  const std::span<const Hop> hops = hops_in_header(topology, source, route);
  WrittenRoute written{.hops = route.size(),
                       .header = std::vector<std::uint8_t>(format.header_bytes(hops.size()))};
  format.write_header(hops, written.header);
  if (route.empty()) return written;
  written.channel = route[0].port % wiring.interface_channels(source);
  // The end mark is the header's highest field, and `first` sets the two bits above its port.
  if (has_classes && format.hop_at(written.header, hops.size()).vc_class != VcClass::kFirst) {
    const std::size_t last = significant_bytes(written) - 1;
    const std::size_t end = 8 * last + std::bit_width(written.header[last]);
    for (const std::size_t bit : {end, end + 1}) written.header[bit / 8] |= 1U << bit % 8;
  }
  return written;
}

class NetworkText {
 public:
  NetworkText(const Topology& topology, const Config& config, bool adapts, ExportedNodes nodes,
              const Context& context)
      : topology_(topology),
        config_(config),
        has_dmas_(nodes == ExportedNodes::kDma),
        context_(context),
        wiring_(wiring_of(topology, config)),
        format_(config.router.packet_format(topology.port_count())),
        streams_(topology, config.router, adapts) {
    for (NodeId source = 0; source < topology.endpoint_count(); ++source) {
      locals_ = std::max(locals_, wiring_.interface_channels(source));
      for_each_route(source, [&](unsigned /*tdest*/, const WrittenRoute& written) {
        header_bytes_ = std::max(header_bytes_, written.header.size());
        most_hops_ = std::max(most_hops_, written.hops);
        table_bytes_ += significant_bytes(written);
      });
      if (table_bytes_ > kMaxRouteTableBytes) {
        throw InputError(
            fmt::format("the routes of {} take more than the {} MiB that export writes",
                        topology.name(), kMaxRouteTableBytes >> 20));
      }
    }
  }

  std::string package(const RtlDesign& design) const {
    return fmt::format(
        "// What flitcube_fabric is built from: {} nodes and the settings of their routers.\n"
        "package flitcube_network_pkg;\n{}\n{}\n{}\n{}"
        "  /* verilator lint_on UNUSEDPARAM */\nendpackage\n",
        topology_.node_count(), settings(design), routers(), wiring(), test_ways());
  }

  const StreamRoutes& streams() const { return streams_; }
  unsigned locals() const { return locals_; }
  std::size_t most_hops() const { return most_hops_; }

  unsigned max_beats() const {
    if (!config_.router.buffers_whole_packets()) return 0;
    return payload_room({.router = config_.router}, overhead_flits());
  }

  std::string readme_table() const {
    std::string text = "| Name | Value |\n|---|---|\n";
    for (const auto& [name, value] : sizes()) text += fmt::format("| `{}` | {} |\n", name, value);
    return text;
  }

  std::string routes() const {
    const NodeId endpoints = topology_.endpoint_count();
    std::string text = fmt::format(
        "// The route from each node to each TDEST, as {{channel, header flits, header}}.\n"
        "module flitcube_routes (\n    input  logic [{}:0] targets_i,\n"
        "    output logic [{}:0] routes_o\n);\n",
        endpoints * tdest_bits() - 1, endpoints * route_bits() - 1);
    for (NodeId source = 0; source < endpoints; ++source) {
      text += fmt::format(
          "  function automatic logic [{}:0] from_{}(input logic [{}:0] target);\n"
          "    case (target)\n",
          route_bits() - 1, source, tdest_bits() - 1);
      for_each_route(source, [&](unsigned tdest, const WrittenRoute& written) {
        if (written.channel == kLoopChannel) return;
        text += fmt::format("      {}'d{}: from_{} = {{{}}};\n", tdest_bits(), tdest, source,
                            fields(written));
      });
      text += fmt::format(
          "      default: from_{0} = {{{1}}};\n    endcase\n  endfunction\n"
          "  assign routes_o[{2}+:{3}] = from_{0}(targets_i[{4}+:{5}]);\n\n",
          source, fields(written(source, {})), source * route_bits(), route_bits(),
          source * tdest_bits(), tdest_bits());
    }
    text.pop_back();
    return text + "endmodule\n";
  }

 private:
  unsigned dest_bits() const {
    return std::max<unsigned>(1, std::bit_width(topology_.endpoint_count() - 1));
  }
  unsigned tdest_bits() const {
    return dest_bits() + (streams_.kinds().size() > 1 ? kKindBits : 0);
  }
  unsigned vc_bits() const {
    return std::max<unsigned>(1, std::bit_width(config_.router.all_vcs() - 1));
  }
  std::size_t route_bits() const { return 8 + 16 + 8 * header_bytes_; }
  unsigned header_flits() const { return header_bytes_ / config_.router.flit_bytes; }
  unsigned label_flits() const {
    return divide_rounding_up(dest_bits() + vc_bits(), 8 * config_.router.flit_bytes);
  }
  unsigned overhead_flits() const {
    return header_flits() + (has_dmas_ ? format_.placement_flits() : label_flits() + kTrailerFlits);
  }

  // What it takes to drive the ports.
  std::vector<std::pair<const char*, unsigned>> sizes() const {
    const RouterConfig& router = config_.router;
    return {{"Nodes", topology_.node_count()},
            {"Endpoints", topology_.endpoint_count()},
            {"Locals", locals_},
            {"Links", topology_.port_count()},
            {"Vnets", router.vnets},
            {"Vcs", router.vcs},
            {"BufferFlits", router.buffer_flits},
            {"FlitBits", 8 * router.flit_bytes},
            {"TagBits", has_dmas_ ? dest_bits() : 0},
            {"KeepBits", router.flit_bytes},
            {"VcBits", vc_bits()},
            {"DestBits", dest_bits()},
            {"TdestBits", tdest_bits()},
            {"UserBits", dest_bits() + 1},
            {"CountBits", std::bit_width(router.buffer_flits)},
            {"FieldBits", format_.field_bits()},
            {"HopBits", router.adapts() ? format_.count_bits() : 0},
            {"HeaderFlits", header_flits()},
            {"LabelFlits", label_flits()},
            {"MaxBeats", max_beats()},
            {"StreamsMulticast", streams_.has(StreamKind::kMulticast) ? 1 : 0},
            {"StreamsAdapt", streams_.has(StreamKind::kAdaptive) ? 1 : 0}};
  }

  // A circuit crosses the network three times, and a stored packet waits at each router.
  Cycle test_patience_cycles() const {
    unsigned cycles_per_flit = 1;
    for (const LinkTiming& link : kinds_of_link(config_, topology_)) {
      cycles_per_flit = std::max(cycles_per_flit, link.cycles_per_flit);
    }
    const Cycle hop_cycles = settle_cycles(with_longest_link(config_, topology_));
    return 100 + 3 * (most_hops_ + 2) *
                     (overhead_flits() * hop_cycles + kLongestTestPayload * cycles_per_flit);
  }

  WrittenRoute written(NodeId source, const Route& route) const {
    return write_route(wiring_, format_, config_.router.vcs > 1, source, route);
  }

  void for_each_route(NodeId source,
                      const std::function<void(unsigned, const WrittenRoute&)>& visit) const {
    context_.stop_if_cancelled();
    for (const StreamKind kind : streams_.kinds()) {
      for (NodeId target = 0; target < topology_.endpoint_count(); ++target) {
        visit(static_cast<unsigned>(kind) << dest_bits() | target,
              written(source, streams_.route(kind, source, target)));
      }
    }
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
    const NodeConfig& node = config_.node;
    std::string text = design.package_items() + "  /* verilator lint_off UNUSEDPARAM */\n";
    const auto add = [&](const char* name, const auto& value) {
      // Some sizes follow from the router's settings, and so are there already.
      if (text.find(fmt::format(" {} = ", name)) != text.npos) return;
      text += fmt::format("  localparam int {} = {};\n", name, value);
    };
    for (const auto& [name, value] : sizes()) add(name, value);
    add("InjectCycles", node.inject_cycles);
    add("InjectCreditCycles", node.injection_way_back());
    add("EjectCycles", node.eject_cycles);
    add("EjectCreditCycles", node.ejection_way_back());
    add("ForwardBits", "1 + VcBits + 1 + CountBits + TagBits + FlitBits");
    add("RouteBits", "8 + 16 + HeaderFlits * FlitBits");
    add("TestPatienceCycles", test_patience_cycles());
    return text;
  }

  std::string routers() const {
    std::string bits;
    for (NodeId node = topology_.node_count(); node-- > 0;) {
      bits += wiring_.router_channels(node) != 0 ? '1' : '0';
    }
    return fmt::format("  localparam logic [Nodes-1:0] HasRouter = {}'b{};\n", bits.size(), bits);
  }

  // Element 0 comes last, as in any concatenation.
  std::string wiring() const {
    std::string text =
        "  // {far node, far port, cycles, a credit's cycles, cycles a flit}; 0 for no link.\n"
        "  localparam logic [Nodes*Links*80-1:0] Wiring = {\n";
    for (NodeId node = topology_.node_count(); node-- > 0;) {
      for (unsigned number = topology_.port_count(); number-- > 0;) {
        const auto port = static_cast<Port>(number);
        std::string row = "80'd0";
        if (const auto wire = wiring_.link_from({node, port})) {
          const LinkTiming& link = wire->timing;
          row = fmt::format("{{16'd{}, 16'd{}, 16'd{}, 16'd{}, 16'd{}}}", wire->to.node,
                            wire->to.channel, link.wire.cycles,
                            link.wire.cycles + link.wire.credit_delay, link.cycles_per_flit);
        }
        text += fmt::format("    {}{}  // node {}, port {}\n", row,
                            node == 0 && port == 0 ? "" : ",", node, port);
      }
    }
    return text + "  };\n";
  }

  // The self-test multicasts on each sender's longest route.
  std::string test_ways() const {
    const NodeId endpoints = topology_.endpoint_count();
    if (!streams_.has(StreamKind::kMulticast)) {
      return "  localparam logic [DestBits+Endpoints-1:0] TestWays = '0;\n";
    }
    std::string text =
        "  // For the self-test: {target, the nodes that get it} of one multicast from each node.\n"
        "  localparam logic [Endpoints*(DestBits+Endpoints)-1:0] TestWays = {\n";
    for (NodeId source = endpoints; source-- > 0;) {
      std::vector<NodeId> stops{source};
      for (NodeId target = 0; target < endpoints; ++target) {
        if (target == source) continue;
        std::vector<NodeId> passed = topology_.nodes_on(source, topology_.route(source, target));
        std::erase_if(passed, [&](NodeId node) { return node == source || node >= endpoints; });
        if (passed.size() >= stops.size()) stops = std::move(passed);
      }
      std::string bits(endpoints, '0');
      for (const NodeId node : stops) bits[endpoints - 1 - node] = '1';
      text += fmt::format("    {{{}'d{}, {}'b{}}}{}\n", dest_bits(), stops.back(), endpoints, bits,
                          source == 0 ? "" : ",");
    }
    return text + "  };\n";
  }

  const Topology& topology_;
  const Config& config_;
  bool has_dmas_;
  const Context& context_;
  Wiring wiring_;
  PacketFormat format_;
  StreamRoutes streams_;
  unsigned locals_ = 1;
  std::size_t header_bytes_ = 0;
  std::size_t most_hops_ = 0;
  std::size_t table_bytes_ = 0;
};

}  // namespace

NetworkRtl network_rtl(const Topology& topology, const Config& config, const RtlDesign& design,
                       bool adapts, ExportedNodes nodes) {
  if (topology.endpoint_count() > kMaxExportedEndpoints ||
      topology.node_count() > kMaxExportedNodes) {
    throw InputError(fmt::format(
        "export takes up to {} endpoints and {} nodes, as each endpoint has a table of all routes",
        with_commas(kMaxExportedEndpoints), with_commas(kMaxExportedNodes)));
  }
  require_buildable(topology, config);
  const NetworkText text(topology, config, adapts, nodes, *design.context);
  return {.files = {{"flitcube_network_pkg.sv", text.package(design)},
                    {"flitcube_routes.sv", text.routes()}},
          .readme_table = text.readme_table(),
          .max_beats = text.max_beats(),
          .streams_multicast = text.streams().has(StreamKind::kMulticast),
          .locals = text.locals(),
          .most_hops = text.most_hops()};
}

}  // namespace flitcube
