#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/export/network_rtl.h"
#include "app/export/node_rtl.h"
#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "models/sources/source_files.h"
#include "sw/topology/topology.h"

namespace flitcube {

// A whole fabric as RTL, with all that it takes to simulate it.
struct FabricFolder {
  static constexpr const char* kSelfTest = "flitcube_self_test";
  static constexpr const char* kFileList = "files.f";

  // Of `options`, only those for the RTL count. With `adapts`, nodes also hold adaptive headers.
  // Throws InputError.
  FabricFolder(const Topology& topology, const Config& config, const FabricOptions& options,
               bool adapts = false, ExportedNodes nodes = ExportedNodes::kStreams);

  // Throws InputError, with `folder` left as it was, if that holds anything but an earlier export
  // or some file cannot be written.
  void write(const std::filesystem::path& folder) const;

  std::string top;
  std::string testbench;
  SourceFiles rtl;
  // Of `rtl`, from the folder.
  std::vector<std::string> compiled;
  SourceFiles others;
  // Of a packet; 0 if there is no limit.
  unsigned max_beats = 0;
  // The stream ports can send multicasts, and not only the raw ones.
  bool streams_multicast = false;
  // With DMAs.
  std::optional<NodeRtl> node;
};

}  // namespace flitcube
