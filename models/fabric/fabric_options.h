#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sw/base/context.h"
#include "sw/base/types.h"

namespace flitcube {

// A fault to plant, so that a test can see a checker fail.
struct Fault {
  enum class Kind : std::uint8_t { kCorruptFlit, kDropFlit, kDuplicateFlit, kLoseCredit };

  Kind kind = Kind::kCorruptFlit;
  Channel channel;
  // Counts the flits, or the credits, of the channel from 0.
  std::uint64_t index = 0;
};

// From `cycle` on, the link between two nodes loses whatever enters it, either way.
struct LinkDeath {
  NodeId a = 0;
  NodeId b = 0;
  Cycle cycle = 0;
};

inline constexpr Cycle kMaxPortTimeout = 1'000'000;

// What all endpoints together will send in a cycle, roughly.
struct ExpectedWork {
  double flits = 0;
  double packets = 0;
};

// How a run is watched and what stands in for the routers.
struct FabricOptions {
  // For `rtl` and `cosim`; empty means every node.
  std::vector<NodeId> rtl_nodes;
  // An edited copy of rtl/; empty means the shipped one.
  std::filesystem::path rtl_dir;
  // Empty means no waveform. It appears once the Fabric is destroyed.
  std::filesystem::path vcd;
  std::vector<NodeId> vcd_nodes;
  // A destructor cannot throw, so why the waveform was not written goes here, or else to stderr.
  std::string* vcd_failure = nullptr;
  // Fills Fabric::trace().
  bool trace = false;
  // The seeded chance, each cycle, that an ejection channel takes no flit. Below 1.
  double eject_stall = 0;
  // Needs the `pins`, `rtl` or `cosim` engine, where flits cross wires.
  std::optional<Fault> fault;
  // Fills Fabric::activity().
  bool activity = false;
  // Values for parameters that the RTL has and no setting gives: numbers or plain strings.
  std::map<std::string, std::string> rtl_parameters;
  // The waveform also has the signals inside the RTL routers.
  bool vcd_internals = false;
  // A port has stopped if it sends nothing for this many cycles, though it has a flit and a credit.
  // A router has as long to return a credit.
  Cycle port_timeout = 1000;
  // A packet that is lost is never delivered.
  std::vector<LinkDeath> link_deaths;
  // For the library's own use: `trace` also has the routers' pins, and `fast` steps plain routers.
  bool trace_pins = false;
  // With `activity`: also fills ChannelActivity::events.
  bool energy_events = false;
  // Hears how building goes, and which RTL is read. It must outlive the fabric.
  const Context* context = &kNoContext;
  // How many accounts the packets may go on, up to 65,536.
  unsigned accounts = 1;
  // The virtual network of each, or 0 past the end of the list.
  std::vector<std::uint8_t> vnets;
  // Lets `fast` take the means that suit the load. No result but `skipped_cycles` depends on it.
  ExpectedWork expected;
  // The ELF file that cores run under node.core = rv32; empty means the shipped firmware.
  std::filesystem::path firmware;
};

}  // namespace flitcube
