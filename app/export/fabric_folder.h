#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "models/sources/source_files.h"
#include "sw/topology/topology.h"

namespace flitcube {

// A whole fabric as RTL, with all that it takes to simulate it.
struct FabricFolder {
  static constexpr const char* kTop = "flitcube_fabric";
  static constexpr const char* kSelfTest = "flitcube_self_test";
  static constexpr const char* kTestbench = "flitcube_fabric_tb.sv";
  static constexpr const char* kFileList = "files.f";

  // Of `options`, only those for the RTL count. With `adapts`, nodes also hold adaptive headers.
  // Throws InputError.
  FabricFolder(const Topology& topology, const Config& config, const FabricOptions& options,
               bool adapts = false);

  // Throws InputError, with `folder` left as it was, if that holds anything but an earlier export
  // or some file cannot be written.
  void write(const std::filesystem::path& folder) const;

  SourceFiles rtl;
  // Of `rtl`, from the folder.
  std::vector<std::string> compiled;
  SourceFiles others;
  // Of a packet; 0 if there is no limit.
  unsigned max_beats = 0;
  // The stream ports can send multicasts, and not only the raw ones.
  bool streams_multicast = false;
};

}  // namespace flitcube
