#include "app/synth/gate_netlist.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sw/base/input_error.h"
#include "sw/tools/build_cache.h"

namespace flitcube {
namespace {

// The program's own Json keeps keys in order, at a cost that grows with the square of their number.
using YosysJson = nlohmann::json;

Net net_of(const YosysJson& bit) { return bit.is_number() ? bit.get<Net>() : 0; }

// `hdlname` has the names of the instances and then the wire's, with spaces between.
GateNetlist::Signal signal_of(const std::string& wire, const YosysJson& attributes) {
  std::string path = attributes.value("hdlname", "");
  const std::size_t last = path.rfind(' ');
  if (last == path.npos) return {"flitcube_router", wire};
  std::ranges::replace(path, ' ', '.');
  return {path.substr(0, last), path.substr(last + 1)};
}

// Of the aliases of a net, the innermost is where it is made.
std::size_t depth_of(const GateNetlist::Signal& signal) {
  if (signal.module.empty()) return 0;
  return signal.module == "flitcube_router" ? 1 : 2 + std::ranges::count(signal.module, '.');
}

const YosysJson& module_named(const YosysJson& design, const std::string& part) {
  for (const auto& entry : design.at("modules").items()) {
    if (entry.key().find(part) != std::string::npos) return entry.value();
  }
  throw InputError("the netlist that Yosys wrote has no module " + part);
}

}  // namespace

GateNetlist::GateNetlist(const std::filesystem::path& file, const std::string& module_part) {
  const YosysJson design = YosysJson::parse(read_cached(file));
  const YosysJson& module = module_named(design, module_part);
  for (const auto& wire : module.at("netnames").items()) {
    const YosysJson& attributes = wire.value().at("attributes");
    const bool is_named = wire.value().at("hide_name") == 0 && attributes.contains("driven_here");
    const Signal signal = is_named ? signal_of(wire.key(), attributes) : Signal{};
    std::vector<Net>& nets = wires[wire.key()];
    for (const YosysJson& bit : wire.value().at("bits")) {
      const Net net = nets.emplace_back(net_of(bit));
      if (net >= signals.size()) signals.resize(net + 1);
      if (net != 0 && depth_of(signal) > depth_of(signals[net])) signals[net] = signal;
    }
  }
  drivers.assign(signals.size(), kNoCell);
  for (const auto& entry : module.at("cells").items()) {
    Cell& cell = cells.emplace_back(Cell{entry.key(), entry.value().at("type"), {}});
    for (const auto& pin : entry.value().at("connections").items()) {
      const bool is_output = entry.value().at("port_directions").at(pin.key()) == "output";
      for (const YosysJson& bit : pin.value()) {
        cell.pins.push_back({pin.key(), net_of(bit), is_output});
        if (is_output) drivers.at(net_of(bit)) = cells.size() - 1;
      }
    }
  }
  name_the_rest();
}

void GateNetlist::name_the_rest() {
  std::vector<Net> queue;
  for (Net net = 0; net < signals.size(); ++net) {
    if (!signals[net].module.empty()) queue.push_back(net);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Net net = queue[next];
    if (drivers[net] == kNoCell) continue;
    for (const Pin& pin : cells[drivers[net]].pins) {
      if (!signals[pin.net].module.empty()) continue;
      signals[pin.net] = signals[net];
      queue.push_back(pin.net);
    }
  }
  for (Signal& signal : signals) {
    if (signal.module.empty()) signal.module = "flitcube_router";
  }
}

void extend_path(std::vector<PathStep>& path, const GateNetlist::Signal& signal, double ns) {
  if (path.empty() || path.back().signal.module != signal.module) path.emplace_back();
  path.back() = {signal, path.back().ns + ns};
}

}  // namespace flitcube
