#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/synth/gate_netlist.h"
#include "models/rtl/rtl_design.h"
#include "sw/tools/tool.h"

namespace flitcube {

// An FPGA of the iCE40 family.
struct Device {
  std::string name;
  // As nextpnr-ice40 names them.
  std::string flag;
  std::string package;
  // Each holds a LUT and a flip-flop.
  std::uint64_t logic_cells = 0;
  std::uint64_t block_rams = 0;
};

// The largest comes first.
std::vector<Device> known_devices();

struct Area {
  std::uint64_t luts = 0;
  std::uint64_t flip_flops = 0;
  std::uint64_t block_rams = 0;
};

// What Yosys made of a router. Its files are in the cache.
struct MappedRouter {
  // Without the harness.
  Area area;
  // The router in its harness, for nextpnr.
  std::filesystem::path harnessed;
  // The router alone: the Verilog module `flitcube_netlist`, made of iCE40 cells.
  std::filesystem::path netlist;
};

struct Frequency {
  std::optional<double> mhz;
  // A sentence, if there is none.
  std::string why_not;
  std::vector<PathStep> critical_path;
};

// Runs `folder`'s synth.ys, with the sources of `design` in user_rtl.
void run_yosys_on(const RtlDesign& design, const Tool& yosys, const std::filesystem::path& folder);

// Both keep their results in the cache, and throw InputError if a tool is missing or fails.
MappedRouter synthesize(const RtlDesign& design);
Frequency place_and_route(const MappedRouter& router, const Device& device, std::uint64_t seed);

}  // namespace flitcube
