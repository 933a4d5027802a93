#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "models/rtl/source_files.h"

namespace flitcube {

// The parameter of flitcube_router that turns its clock gates on.
inline constexpr const char* kClockGating = "CLOCK_GATING";

// One router in RTL: its sources, and the values of its parameters as Verilog literals.
struct RtlDesign {
  // Throws InputError if `options.rtl_dir` holds no router, or none that takes its parameters.
  RtlDesign(const RouterConfig& router, unsigned link_ports, const FabricOptions& options = {});

  // `tops`, in which FLITCUBE_FURTHER_PARAMETERS passes the router those that they lack.
  SourceFiles with_further_parameters(SourceFiles tops) const;

  // For the key of a cache entry.
  std::string identity() const;

  std::filesystem::path rtl_dir;
  SourceFiles sources;
  // A simulation of it can record the signals inside.
  bool is_traced;
  // The tops for simulation and for synthesis, and their parameters.
  SourceFiles wrappers;
  std::map<std::string, std::string> parameters;
  // Those of the router that the tops lack.
  std::map<std::string, std::string> further_parameters;
  bool gates_its_clock = false;
};

// As the arguments of Yosys's `chparam`.
std::string yosys_parameters(const std::map<std::string, std::string>& parameters);

}  // namespace flitcube
