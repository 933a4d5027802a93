#include "models/rtl/rtl_design.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>

#include "models/config/settings.h"
#include "models/rtl/own_parameters.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::string_view kRouterPrefix = "router.";

// flitcube_settings.svh, in which `keyword` declares each setting.
std::string declarations(const RtlParameters& settings, std::string_view keyword) {
  std::string lines;
  for (const auto& [name, value] : settings) {
    lines += fmt::format("    {} {} {} = {},\n", keyword,
                         value.starts_with('"') ? "logic [8*20-1:0]" : "int", name, value);
  }
  // What comes before the macro speaks of the file itself.
  const std::string file = shipped_folder("rtl/wrappers").at("flitcube_settings.svh");
  return boost::replace_all_copy(file.substr(file.find("    /*")), "    `FLITCUBE_SETTINGS\n",
                                 lines);
}

// Each `router.*` setting, by its name in capitals.
std::map<std::string, const ConfigKey*> router_keys() {
  std::map<std::string, const ConfigKey*> keys;
  for (const ConfigKey& key : config_keys()) {
    if (!key.name.starts_with(kRouterPrefix)) continue;
    std::string name = key.name.substr(kRouterPrefix.size());
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    keys[name] = &key;
  }
  return keys;
}

// What sets each of the parameters that are not the designer's own.
std::map<std::string, std::string> givers() {
  std::map<std::string, std::string> givers{{"LINKS", "the topology"},
                                            {"TAG_BITS", "flitcube itself"}};
  for (const auto& [name, key] : router_keys()) givers[name] = "the setting " + key->name;
  return givers;
}

void require_given_parameters(const RtlDesign& design) {
  const std::vector<std::string> declared = declared_parameters(design.sources);
  std::vector<std::string> missing;
  for (const auto& giver : givers()) {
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

RtlDesign::RtlDesign(const RouterConfig& router, unsigned link_ports, const FabricOptions& options)
    : context(options.context),
      rtl_dir(options.rtl_dir),
      sources(router_sources(rtl_dir, *context)),
      is_traced(options.vcd_internals),
      settings{{"LINKS", std::to_string(link_ports)}} {
  require_given_parameters(*this);
  for (const auto& [name, key] : router_keys()) {
    const bool is_choice = std::holds_alternative<ConfigKey::Choice>(key->values);
    settings[name] =
        is_choice ? '"' + key->text({router}) + '"' : std::to_string(key->read({router}));
  }
  for (const auto& [name, value] : options.rtl_parameters) {
    own_parameters[name] = own_parameter(sources, name, value);
    if (name == kClockGating) gates_its_clock = own_parameters[name] != "0";
  }
}

SourceFiles RtlDesign::configured(SourceFiles files) const {
  std::string lines;
  const auto pass = [&](const std::string& name, const std::string& value) {
    lines += fmt::format("      .{}({}),\n", name, value);
  };
  for (const auto& setting : settings) pass(setting.first, setting.first);
  for (const auto& [name, value] : own_parameters) pass(name, value);
  replace_all(files, "      `FLITCUBE_ROUTER_PARAMETERS\n", lines);
  replace_all(files, "    `include \"flitcube_settings.svh\"\n",
              declarations(settings, "parameter"));
  return files;
}

std::string RtlDesign::package_items() const {
  return boost::replace_all_copy(
      boost::replace_all_copy(declarations(settings, "localparam"), ",\n", ";\n"), "    ", "  ");
}

std::string RtlDesign::identity() const { return fingerprint(sources) + fingerprint(wrappers()); }

std::string own_parameter(const SourceFiles& sources, const std::string& name,
                          std::string_view value) {
  const std::map<std::string, std::string> given = givers();
  if (given.contains(name)) {
    throw InputError(fmt::format("{} cannot be set: {} gives it", name, given.at(name)));
  }
  std::vector<std::string> own = declared_parameters(sources);
  std::erase_if(own, [&](const std::string& each) { return given.contains(each); });
  if (std::ranges::count(own, name) != 0) return parameter_literal(name, value);
  throw InputError(fmt::format(
      "flitcube_router has no parameter {}{}; declare yours in a copy of rtl/", excerpt(name),
      own.empty() ? "" : "; beside the settings it has " + joined(own, ", ")));
}

std::string yosys_parameters(const RtlParameters& parameters) {
  std::string words;
  for (const auto& [name, value] : parameters) words += fmt::format(" -set {} {}", name, value);
  return words;
}

}  // namespace flitcube
