#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/rtl/rtl_design.h"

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
};

// Both keep their results in the cache, and throw InputError if a tool is missing or fails.
MappedRouter synthesize(const RtlDesign& design);
Frequency place_and_route(const MappedRouter& router, const Device& device, std::uint64_t seed);

}  // namespace flitcube
