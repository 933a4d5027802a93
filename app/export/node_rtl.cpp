#include "app/export/node_rtl.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "models/config/timing.h"
#include "sw/firmware/hal.h"
#include "sw/firmware/registers.h"

namespace flitcube {
namespace {

// AXI4's widest beat, and the narrowest that a core's word fits.
constexpr unsigned kMostLineBytes = 128;
constexpr unsigned kLeastLineBytes = 4;
// Memory that answers in so many cycles keeps the model's. The DMAs add some of their own.
constexpr unsigned kAnswerCycles = 8;
constexpr unsigned kLatencyCycles = kAnswerCycles + 5;
// The DMAs count a header's flits in a byte.
constexpr unsigned kMostHeaderFlits = 255;

std::string register_constants() {
  struct Register {
    std::string_view name, access, meaning;
  };
  constexpr auto kRegisters = std::to_array<Register>({
#define FLITCUBE_REGISTER(name, access, meaning) {#name, #access, meaning},
#include "sw/firmware/registers.inc"
#undef FLITCUBE_REGISTER
  });
  std::string text =
      "  // The registers of a node, whose addresses are four times these, and its kinds of "
      "event.\n"
      "  /* verilator lint_off UNUSEDPARAM */\n";
  std::uint64_t readable = 0;
  std::uint64_t writable = 0;
  for (std::size_t number = 0; number < kRegisters.size(); ++number) {
    const auto& [name, access, meaning] = kRegisters[number];
    text += fmt::format("  localparam logic [5:0] {} = 6'd{};  // {}\n", name, number, meaning);
    (access == "read" ? readable : writable) |= std::uint64_t{1} << number;
  }
  text += fmt::format("  localparam logic [63:0] Readable = 64'h{:x}, Writable = 64'h{:x};\n",
                      readable, writable);
  for (const auto& [name, kind] : {std::pair{"NO_EVENT", FLITCUBE_NO_EVENT},
                                   {"ON_COMMAND", FLITCUBE_ON_COMMAND},
                                   {"ON_SENT", FLITCUBE_ON_SENT},
                                   {"ON_RECEIVED", FLITCUBE_ON_RECEIVED},
                                   {"ON_COPIED", FLITCUBE_ON_COPIED},
                                   {"ON_TIMER", FLITCUBE_ON_TIMER}}) {
    text += fmt::format("  localparam logic [2:0] {} = 3'd{};\n", name, static_cast<int>(kind));
  }
  return text + "  /* verilator lint_on UNUSEDPARAM */\n";
}

}  // namespace

NodeRtl node_rtl(const Topology& topology, const Config& config, unsigned locals,
                 std::size_t most_hops) {
  const NodeConfig& node = config.node;
  const PacketFormat format = config.packet_format(topology.port_count());
  // Twice the links' bytes, since short packets fill only a part of a line.
  const unsigned wanted = std::max(2 * locals * format.flit_bytes(), node.copy_bytes_per_cycle);
  const unsigned line_bytes = std::clamp(std::bit_ceil(wanted), kLeastLineBytes, kMostLineBytes);
  const unsigned receivers = locals * config.router.vcs + 1;
  // Firmware that avoids other paths takes longer ways than the network's own.
  const unsigned header_flits = std::min(format.header_flits(2 * most_hops + 4), kMostHeaderFlits);

  std::string package =
      "// What flitcube_node is built from.\npackage flitcube_node_pkg;\n"
      "  /* verilator lint_off UNUSEDPARAM */\n";
  NodeRtl rtl{.line_bytes = line_bytes, .keeps_up = wanted <= line_bytes};
  const auto add = [&](const char* name, unsigned value) {
    package += fmt::format("  localparam int {} = {};\n", name, value);
  };
  const auto add_and_list = [&](const char* name, unsigned value) {
    add(name, value);
    rtl.readme_rows += fmt::format("| `{}` | {} |\n", name, value);
  };
  add_and_list("LineBytes", line_bytes);
  add_and_list("IdBits", std::bit_width(receivers));
  add_and_list("AnswerCycles", kAnswerCycles);
  add_and_list("MostHeaderFlits", header_flits);
  add("LatencyCycles", kLatencyCycles);
  add("MemoryCycles", FLITCUBE_MEMORY_CYCLES);
  add("EventCycles", FLITCUBE_EVENT_CYCLES);
  add("Senders", locals + 1);
  add("Receivers", receivers);
  add("Format", format.code());
  add("FieldsAFlit", format.fields_per_flit());
  add("PlacementFlits", format.placement_flits());
  add("PacketFlits", std::min<std::uint32_t>(config.packet_limit_flits(), INT32_MAX));
  add("CopyBytes", node.copy_bytes_per_cycle);
  add("MinPageBytes", kMinPageBytes);
  add("LoopCycles", node.inject_cycles + config.router.stages + node.eject_cycles);
  add("LoopsThroughRouter", loops_through_router(config) ? 1 : 0);
  rtl.files = {
      {"flitcube_node_pkg.sv", package + "  /* verilator lint_on UNUSEDPARAM */\nendpackage\n"},
      {"flitcube_registers.svh", register_constants()}};
  return rtl;
}

}  // namespace flitcube
