#include "models/rtl/rtl_design.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "models/config/settings.h"

namespace flitcube {
namespace {

constexpr std::string_view kRouterPrefix = "router.";

// The wrappers declare these, and every copy of the router has them.
constexpr auto kWrapperParameters = std::to_array<std::string_view>(
    {"FLIT_BYTES", "BUFFER_FLITS", "STAGES", "VCS", "SWITCHING", "ARBITER", "PORTS"});

std::string verilog_literal(const ConfigKey& key, const Config& config) {
  if (std::holds_alternative<ConfigKey::Choice>(key.values)) return '"' + key.text(config) + '"';
  return std::to_string(key.read(config));
}

}  // namespace

// Each `router.*` setting is the parameter of its name. One that the wrappers lack is passed only
// if it is not at its default, so that a copy of the RTL from before it still builds.
RtlDesign::RtlDesign(const RouterConfig& router, unsigned link_ports,
                     const std::filesystem::path& folder)
    : rtl_dir(folder),
      sources(router_sources(folder)),
      wrappers(shipped_folder("rtl/wrappers")),
      parameters{{"LINKS", std::to_string(link_ports)}} {
  const Config config{router};
  std::string further;
  for (const ConfigKey& key : config_keys()) {
    if (!key.name.starts_with(kRouterPrefix)) continue;
    std::string name = key.name.substr(kRouterPrefix.size());
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    if (std::ranges::count(kWrapperParameters, name) != 0) {
      parameters[name] = verilog_literal(key, config);
    } else if (!key.has_default(config)) {
      further += fmt::format(" .{}({}),", name, verilog_literal(key, config));
    }
  }
  if (further.empty()) return;
  for (auto& [file, text] : wrappers) {
    text.insert(0, "`define FLITCUBE_FURTHER_PARAMETERS" + further + '\n');
  }
}

std::string RtlDesign::identity() const {
  return fingerprint(parameters) + fingerprint(sources) + fingerprint(wrappers);
}

}  // namespace flitcube
