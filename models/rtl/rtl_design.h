#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "models/config/config.h"
#include "models/rtl/source_files.h"

namespace flitcube {

// One router in RTL: its sources, and the values of its parameters as Verilog literals.
struct RtlDesign {
  // An empty `folder` means the shipped sources. Throws InputError if it holds no router.
  RtlDesign(const RouterConfig& router, unsigned link_ports,
            const std::filesystem::path& folder = {});

  // For the key of a cache entry.
  std::string identity() const;

  std::filesystem::path rtl_dir;
  SourceFiles sources;
  // The tops for simulation and for synthesis, and their parameters.
  SourceFiles wrappers;
  std::map<std::string, std::string> parameters;
};

}  // namespace flitcube
