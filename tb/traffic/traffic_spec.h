#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sw/base/types.h"
#include "tb/traffic/pattern.h"

namespace flitcube {

// Flits per node per cycle: more than the links of any router can carry.
inline constexpr double kMaxTrafficRate = 64;
inline constexpr std::uint32_t kMaxTrafficPacketFlits = 1 << 20;
inline constexpr std::size_t kMaxPacketKinds = 64;
inline constexpr Cycle kMaxTrafficCycles = 1'000'000'000'000;

// Lengths count the header, and grow to the header's length where that is longer.
struct PacketKind {
  std::uint32_t flits = 8;
  // Relative to the other kinds.
  double weight = 1;
  // The target answers with a packet this long; 0 for no answer.
  std::uint32_t reply_flits = 0;
};

// Each node is on and off in turn, for geometrically distributed times with these means.
struct Burst {
  double on_cycles = 1;
  double off_cycles = 1;
};

// Packets between two nodes, in the cycles t with `on` < t % `period` < `off`.
struct Flow {
  NodeId source = 0;
  NodeId target = 0;
  // The chance of a packet in a cycle, and in the cycle after the source made one.
  double chance = 0;
  double repeat_chance = 0;
  Cycle on = 0;
  Cycle off = kNever;
  Cycle period = kNever;
};

enum class Routing : std::uint8_t { kDirect, kValiant };

struct TrafficSpec {
  Pattern pattern;
  // Flits per node per cycle, headers and replies included.
  double rate = 0;
  std::optional<Burst> burst;
  // If present, these take the place of the three members above.
  std::optional<std::vector<Flow>> flows;

  std::vector<PacketKind> kinds{PacketKind{}};
  Routing routing = Routing::kDirect;
  Cycle warmup = 1000;
  Cycle cycles = 10'000;

  // Nodes that neither send nor receive; empty for none.
  std::vector<bool> absent;
  // Keeps direct routes to one class of virtual channel.
  std::optional<VcClass> vc_class;
};

// `8`, or lengths with weights such as `1:0.8,8:0.2`.
std::vector<PacketKind> parse_packet_kinds(std::string_view text);
// `ON:OFF`.
Burst parse_burst(std::string_view text);

// Of a packet and its reply together, before any grows to fit its header.
double mean_flits(const std::vector<PacketKind>& kinds);

}  // namespace flitcube
