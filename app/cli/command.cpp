#include "app/cli/command.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/networks/open_topology.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

Setting parse_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == text.npos) {
    throw InputError(fmt::format("--set is {}; it must be KEY=VALUE", excerpt(text)));
  }
  std::string_view value = trimmed(text.substr(equals + 1));
  if (value.size() >= 2 && value.front() == '"' && value.back() == '"') {
    value = value.substr(1, value.size() - 2);
  }
  return {lower_case(trimmed(text.substr(0, equals))), std::string(value)};
}

std::vector<Setting> overrides_of(const Invocation& invocation) {
  std::vector<Setting> settings;
  if (invocation.has("--preset")) settings = preset_settings(invocation.text("--preset"));
  for (const std::string& file : invocation.all("--config")) {
    for (const Setting& setting : read_settings(LineReader(file))) settings.push_back(setting);
  }
  for (const std::string& text : invocation.all("--set"))
    settings.push_back(parse_assignment(text));
  for (const std::string key : {"topology", "engine", "seed"}) {
    if (invocation.has("--" + key)) settings.push_back({key, invocation.text("--" + key)});
  }
  if (invocation.has("--no-skip")) settings.push_back({"skip", "false"});
  if (invocation.has("--fail-link")) {
    Settings so_far;
    for (const Setting& setting : settings) apply(setting, so_far);
    for (const std::string& link : invocation.all("--fail-link"))
      so_far.failed_links.push_back(link);
    settings.push_back({"failed_links", joined(so_far.failed_links, ",")});
  }
  return settings;
}

std::vector<NodeId> nodes_of(const Invocation& invocation, const std::string& option) {
  std::vector<NodeId> nodes;
  if (!invocation.has(option)) return nodes;
  for (const std::string_view node : split(invocation.text(option), ", ")) {
    nodes.push_back(parse_integer(node, "a node of " + option, 0, kMaxNodes - 1));
  }
  if (nodes.empty()) throw InputError(option + " names no node");
  return nodes;
}

void require_nodes_exist(const std::vector<NodeId>& nodes, const char* option,
                         const Topology& topology) {
  for (const NodeId node : nodes) {
    if (node < topology.node_count()) continue;
    throw InputError(fmt::format("{} names node {}, but {} has nodes 0 to {}", option, node,
                                 topology.name(), topology.node_count() - 1));
  }
}

}  // namespace

Invocation::Invocation(const std::vector<Option>& options,
                       std::map<std::string, std::vector<std::string>> given)
    : given_(std::move(given)) {
  for (const Option& option : options) fallbacks_[option.name] = option.fallback;
  overrides_ = overrides_of(*this);
  apply_settings();
  read_fabric_options();
}

void Invocation::apply_settings() {
  Settings result;
  for (const Setting& setting : defaults_) apply(setting, result);
  if (has("--vcd")) result.config.engine = Engine::kPins;
  if (has("--rtl-nodes") || has("--rtl-dir")) result.config.engine = Engine::kRtl;
  for (const Setting& setting : overrides_) apply(setting, result);
  validate(result.config);

  config = result.config;
  // To a command it is all one whether these came from their options or from a file.
  if (!result.topology.empty()) given_["--topology"] = {result.topology};
  given_["--fail-link"] = result.failed_links;
}

void Invocation::read_fabric_options() {
  for (const std::string option : {"--rtl-nodes", "--rtl-dir"}) {
    if (has(option) && config.engine != Engine::kRtl && config.engine != Engine::kCosim) {
      throw InputError(option + " needs the engine rtl or cosim");
    }
  }
  if (has("--vcd") && config.engine == Engine::kFast) {
    throw InputError("--vcd needs the engine pins, rtl or cosim; fast has no wires to record");
  }
  if (has("--vcd-nodes") && !has("--vcd")) throw InputError("--vcd-nodes needs --vcd FILE");
  fabric.rtl_nodes = nodes_of(*this, "--rtl-nodes");
  fabric.vcd_nodes = nodes_of(*this, "--vcd-nodes");
  if (has("--rtl-dir")) fabric.rtl_dir = text("--rtl-dir");
  if (has("--vcd")) fabric.vcd = text("--vcd");
}

bool Invocation::has(const std::string& option) const {
  return given_.contains(option) && !all(option).empty();
}

const std::string& Invocation::text(const std::string& option) const {
  return has(option) ? all(option).back() : fallbacks_.at(option);
}

const std::vector<std::string>& Invocation::all(const std::string& option) const {
  return given_.at(option);
}

std::uint64_t Invocation::integer(const std::string& option, std::uint64_t min,
                                  std::uint64_t max) const {
  return parse_integer(text(option), option, min, max);
}

double Invocation::real(const std::string& option, double min, double max) const {
  return parse_real(text(option), option, min, max);
}

const Topology& Invocation::topology(const std::string& implied) {
  if (topology_) return *topology_;
  topology_name_ = has("--topology") ? text("--topology") : implied;
  if (topology_name_.empty()) throw InputError("--topology is needed, such as cube:6 or bh:2,3,2");
  topology_ = open_topology(topology_name_, all("--fail-link"));
  return checked_topology();
}

const Topology& Invocation::adopt_topology(std::unique_ptr<Topology> topology) {
  if (has("--fail-link")) throw InputError("--fail-link cannot be used on the " + topology->name());
  topology_ = std::move(topology);
  return checked_topology();
}

const Topology& Invocation::checked_topology() const {
  require_nodes_exist(fabric.rtl_nodes, "--rtl-nodes", *topology_);
  require_nodes_exist(fabric.vcd_nodes, "--vcd-nodes", *topology_);
  return *topology_;
}

void Invocation::set_defaults(const std::vector<std::pair<std::string, std::string>>& settings) {
  for (const auto& [key, value] : settings) defaults_.push_back({key, value});
  apply_settings();
}

bool Invocation::wants_report() const { return has("--html") || has("--perfetto"); }

Settings Invocation::settings() const {
  return {config, topology_ ? topology_name_ : text("--topology"), all("--fail-link")};
}

}  // namespace flitcube
