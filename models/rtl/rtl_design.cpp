#include "models/rtl/rtl_design.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "models/config/settings.h"
#include "models/rtl/own_parameters.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::string_view kRouterPrefix = "router.";

// The wrappers declare these, and pass the rest by a macro.
constexpr auto kWrapperParameters = std::to_array<std::string_view>(
    {"FLIT_BYTES", "BUFFER_FLITS", "STAGES", "VCS", "SWITCHING", "ARBITER", "PORTS"});

std::string verilog_literal(const ConfigKey& key, const Config& config) {
  if (std::holds_alternative<ConfigKey::Choice>(key.values)) return '"' + key.text(config) + '"';
  return std::to_string(key.read(config));
}

// `givers` says what sets each of the parameters that are not the designer's own.
void require_own_parameter(const std::string& name, const SourceFiles& sources,
                           const std::map<std::string, std::string>& givers) {
  if (givers.contains(name)) {
    throw InputError(fmt::format("--rtl-param cannot set {}: {} gives it", name, givers.at(name)));
  }
  std::vector<std::string> own = declared_parameters(sources);
  std::erase_if(own, [&](const std::string& each) { return givers.contains(each); });
  if (std::ranges::count(own, name) != 0) return;
  throw InputError(fmt::format(
      "--rtl-param: flitcube_router has no parameter {}; declare it in a copy of rtl/, and name "
      "that with --rtl-dir{}",
      excerpt(name), own.empty() ? "" : "; beside the settings it has " + joined(own, ", ")));
}

void require_given_parameters(const RtlDesign& design,
                              const std::map<std::string, std::string>& givers) {
  const std::vector<std::string> declared = declared_parameters(design.sources);
  std::vector<std::string> missing;
  for (const auto& giver : givers) {
    if (std::ranges::count(declared, giver.first) == 0) missing.push_back(giver.first);
  }
  if (missing.empty()) return;
  throw InputError(fmt::format(
      "{}: flitcube_router lacks the parameter{} {}. Every router.* setting is passed to it, so "
      "make your edit again in a copy of this version's rtl/, or declare {} as that does",
      (std::filesystem::path(design.rtl_dir.empty() ? "rtl" : design.rtl_dir) /
       "flitcube_router.sv")
          .string(),
      missing.size() == 1 ? "" : "s", joined(missing, ", "), missing.size() == 1 ? "it" : "them"));
}

}  // namespace

// Each `router.*` setting is the parameter of its name.
RtlDesign::RtlDesign(const RouterConfig& router, unsigned link_ports, const FabricOptions& options)
    : rtl_dir(options.rtl_dir),
      sources(router_sources(rtl_dir)),
      is_traced(options.vcd_internals),
      parameters{{"LINKS", std::to_string(link_ports)}} {
  const Config config{router};
  std::map<std::string, std::string> givers{{"LINKS", "--topology"},
                                            {"TAG_BITS", "flitcube itself"}};
  for (const ConfigKey& key : config_keys()) {
    if (!key.name.starts_with(kRouterPrefix)) continue;
    std::string name = key.name.substr(kRouterPrefix.size());
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    givers[name] = "the setting " + key.name;
    const bool is_the_wrappers = std::ranges::count(kWrapperParameters, name) != 0;
    (is_the_wrappers ? parameters : further_parameters)[name] = verilog_literal(key, config);
  }
  require_given_parameters(*this, givers);
  for (const auto& [name, value] : options.rtl_parameters) {
    require_own_parameter(name, sources, givers);
    further_parameters[name] = parameter_literal(name, value);
    if (name == kClockGating) gates_its_clock = further_parameters[name] != "0";
  }
  wrappers = with_further_parameters(shipped_folder("rtl/wrappers"));
}

SourceFiles RtlDesign::with_further_parameters(SourceFiles tops) const {
  std::string list;
  for (const auto& [name, value] : further_parameters)
    list += fmt::format(" .{}({}),", name, value);
  for (auto& [file, text] : tops) {
    if (!file.ends_with(".sv")) continue;
    text.insert(0, "`define FLITCUBE_FURTHER_PARAMETERS" + list + '\n');
  }
  return tops;
}

std::string RtlDesign::identity() const {
  return fingerprint(parameters) + fingerprint(sources) + fingerprint(wrappers);
}

std::string yosys_parameters(const std::map<std::string, std::string>& parameters) {
  std::string words;
  for (const auto& [name, value] : parameters) words += fmt::format(" -set {} {}", name, value);
  return words;
}

}  // namespace flitcube
