#include "app/cli/invocation.h"

#include <fmt/format.h>

#include <utility>

#include "app/networks/open_topology.h"
#include "app/terminal/program_context.h"
#include "models/fabric/network.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/routing/listed.h"
#include "sw/routing/routing.h"
#include "sw/routing/shortest_routes.h"

namespace flitcube {
namespace {

void require_nodes_exist(const std::vector<NodeId>& nodes, const char* option,
                         const Topology& topology) {
  for (const NodeId node : nodes) {
    if (node < topology.node_count()) {
      if (topology.has_router(node)) continue;
      throw InputError(fmt::format("{} names node {}, which has no router; its switch is node {}",
                                   option, node, topology.router_of(node)));
    }
    throw InputError(fmt::format("{} names node {}, but {} has nodes 0 to {}", option, node,
                                 topology.name(), topology.node_count() - 1));
  }
}

}  // namespace

Invocation::Invocation(SharedOptions shared)
    : shared_(std::move(shared)), overrides_(shared_.overrides()) {
  apply_settings();
  const char* const rtl_option = shared_.rtl_option();
  if (rtl_option != nullptr && config.engine != Engine::kRtl && config.engine != Engine::kCosim) {
    throw InputError(fmt::format("{} needs the engine rtl or cosim", rtl_option));
  }
  if (shared_.vcd && config.engine == Engine::kFast) {
    throw InputError("--vcd needs the engine pins, rtl or cosim; fast has no wires to record");
  }
  if (shared_.firmware && config.node.core != CoreKind::kRv32) {
    throw InputError("--firmware needs node.core = rv32");
  }
  fabric.firmware = shared_.firmware.value_or("");
  fabric.context = &program_context();
  fabric.rtl_nodes = shared_.rtl_nodes;
  fabric.rtl_dir = shared_.rtl_dir.value_or("");
  for (const auto& [name, value] : shared_.rtl_parameters) fabric.rtl_parameters[name] = value;
  fabric.vcd = shared_.vcd.value_or("");
  fabric.vcd_nodes = shared_.vcd_nodes;
  fabric.activity = shared_.channels_csv || shared_.energy;
  fabric.trace_pins = shared_.energy_netlist;
  fabric.eject_stall = shared_.eject_stall;
  fabric.port_timeout = shared_.port_timeout;
  fabric.vcd_internals = shared_.vcd_internals;
}

void Invocation::apply_settings() {
  Settings result;
  for (const Setting& setting : defaults_) apply(setting, result);
  if (shared_.vcd) result.config.engine = Engine::kPins;
  if (shared_.rtl_option() != nullptr) result.config.engine = Engine::kRtl;
  if (shared_.firmware) result.config.node.core = CoreKind::kRv32;
  for (const Setting& setting : overrides_) apply(setting, result);
  validate(result.config);

  config = result.config;
  // To a command it is all one whether these came from their options or from a file.
  if (!result.topology.empty()) shared_.topology = result.topology;
  shared_.failed_links = result.failed_links;
  shared_.links_file = result.links_file;
}

const Topology& Invocation::topology(const std::string& implied) {
  open_with_suitable_vcs(implied, true);
  return *topology_;
}

const Topology& Invocation::topology_for_moves(const std::string& implied) {
  if (!topology_) open(implied, config.router.vcs);
  require_buildable(*topology_, config);
  if (on_network) std::exchange(on_network, nullptr)(*this);
  return *topology_;
}

void Invocation::equip_routers_for(const std::optional<std::string>& routing) {
  if (!routing) return;
  const bool adapts = *routing == kAdaptiveRouting;
  if (adapts) set_defaults({{"router.adaptive", "true"}});
  const bool needs_two = adapts || (!topology_ && routing_policy(*routing).needs_vc_classes);
  if (needs_two && !sets(defaults_, "router.vcs")) set_defaults({{"router.vcs", "2"}});
}

std::string Invocation::routing(const std::optional<std::string>& given,
                                const std::string& implied) {
  equip_routers_for(given);
  open_with_suitable_vcs(implied, given != kDefaultRouting);
  if (given) return *given;
  // With one virtual channel, a plan gains little.
  if (config.router.vcs > 1 && needs_planned_routes()) default_routing_ = kShortestRouting;
  return default_routing_;
}

std::unique_ptr<Topology> Invocation::routed_topology(const std::string& routing) const {
  return with_routing(topology_, routing, config.router.vcs, config.link.cycles, program_context(),
                      route_memo);
}

void Invocation::open_with_suitable_vcs(const std::string& implied, bool may_plan) {
  if (topology_) return;
  if (sets(defaults_, "router.vcs") || sets(overrides_, "router.vcs")) {
    open(implied, config.router.vcs);
  } else {
    open(implied, 2);
    const bool needs_two =
        route_memo.listed ? route_memo.listed->take_classes() : may_plan && needs_planned_routes();
    if (topology_->routes_take_classes() || needs_two) {
      set_defaults({{"router.vcs", "2"}});
    }
  }
  require_buildable(*topology_, config);
  if (on_network) std::exchange(on_network, nullptr)(*this);
}

bool Invocation::needs_planned_routes() {
  if (!needs_planned_routes_) needs_planned_routes_ = !own_routes_suffice(*topology_);
  return *needs_planned_routes_;
}

void Invocation::open(const std::string& implied, unsigned vcs) {
  topology_name_ = shared_.topology.value_or(implied);
  if (topology_name_.empty()) throw InputError("--topology is needed, such as cube:6 or bh:2,3,2");
  std::vector<std::string> missing_links;
  std::vector<std::string_view> dying_links;
  for (const std::string& link : shared_.failed_links) {
    if (link.find('@') == std::string::npos) {
      missing_links.push_back(link);
    } else if (shared_.survives_link_deaths) {
      dying_links.emplace_back(link);
    } else {
      throw InputError(fmt::format(
          "--fail-link {} dies during the run, which only migrate and compact can survive",
          excerpt(link)));
    }
  }
  topology_ = open_topology(topology_name_, vcs, missing_links, shared_.links_file.value_or(""),
                            make_network);
  for (const std::string_view link : dying_links) {
    const std::size_t at = link.find('@');
    const auto [a, b] = parse_failed_link(link.substr(0, at), *topology_);
    fabric.link_deaths.push_back(
        {a, b, parse_integer(link.substr(at + 1), "the cycle of --fail-link", 0, kMaxCycle)});
  }
  if (functions.routing) {
    route_memo.listed = std::make_shared<ListedRoutes>(
        *topology_, std::bind_front(functions.routing, std::cref(*topology_)), program_context());
  }
  require_nodes_exist(fabric.rtl_nodes, "--rtl-nodes", *topology_);
  require_nodes_exist(fabric.vcd_nodes, "--vcd-nodes", *topology_);
}

void Invocation::set_defaults(const std::vector<std::pair<std::string, std::string>>& settings) {
  for (const auto& [key, value] : settings) defaults_.push_back({key, value});
  apply_settings();
}

Settings Invocation::settings() const {
  return {config, topology_ ? topology_name_ : shared_.topology.value_or(""), shared_.failed_links,
          shared_.links_file.value_or("")};
}

}  // namespace flitcube
