#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "models/sources/source_files.h"

namespace flitcube {

// The parameter of flitcube_router that turns its clock gates on.
inline constexpr const char* kClockGating = "CLOCK_GATING";

// Verilog literals, by the names of their parameters.
using RtlParameters = std::map<std::string, std::string>;

// One router in RTL: its sources, and the values of its parameters.
struct RtlDesign {
  // Throws InputError if `options.rtl_dir` holds no router, or none that takes its parameters.
  RtlDesign(const RouterConfig& router, unsigned link_ports, const FabricOptions& options = {});

  // Writes out what stands for the parameters in the modules around the router: the include of
  // flitcube_settings.svh, and FLITCUBE_ROUTER_PARAMETERS in the router's instance.
  SourceFiles configured(SourceFiles files) const;
  // What that include declares, for a package.
  std::string package_items() const;
  // The tops for simulation and for synthesis.
  SourceFiles wrappers() const { return configured(shipped_folder("rtl/wrappers")); }

  // For the key of a cache entry.
  std::string identity() const;

  // Hears how building goes.
  const Context* context;
  std::filesystem::path rtl_dir;
  SourceFiles sources;
  // A simulation of it can record the signals inside.
  bool is_traced;
  // LINKS, and each `router.*` setting under its name in capitals.
  RtlParameters settings;
  // Those that no setting gives.
  RtlParameters own_parameters;
  bool gates_its_clock = false;
};

// The literal of `value`. Throws InputError unless `name` is a parameter of the router in `sources`
// that no setting gives.
std::string own_parameter(const SourceFiles& sources, const std::string& name,
                          std::string_view value);

// As the arguments of Yosys's `chparam`.
std::string yosys_parameters(const RtlParameters& parameters);

}  // namespace flitcube
