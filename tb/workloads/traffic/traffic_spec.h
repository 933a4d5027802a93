#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sw/base/types.h"
#include "sw/firmware/packet_format.h"
#include "sw/routing/routing.h"
#include "tb/measure/load.h"
#include "tb/patterns/pattern.h"

namespace flitcube {

inline constexpr std::uint32_t kMaxTrafficPacketFlits = 1 << 20;
inline constexpr ByteCount kMaxTrafficPacketBytes = 1 << 20;
inline constexpr std::size_t kMaxPacketKinds = 64;
inline constexpr unsigned kMaxOutstanding = 4096;
inline constexpr Cycle kMaxServiceCycles = 1'000'000;

// Given in flits, the payload is what the header leaves, and a packet grows only if its header
// alone is longer. Given in bytes, the payload is fixed and the header comes on top.
struct PacketLength {
  // With a header of one flit.
  std::uint32_t flits = 0;
  // 0 for a length in flits.
  ByteCount bytes = 0;

  static PacketLength of_payload(ByteCount bytes, unsigned flit_bytes) {
    return {1 + divide_rounding_up<ByteCount>(bytes, flit_bytes), bytes};
  }
  std::uint32_t payload_flits(std::uint32_t header_flits) const {
    if (bytes > 0) return flits - 1;
    return flits > header_flits ? flits - header_flits : 0;
  }
  // Without the padding of the last flit.
  ByteCount payload_bytes(const PacketFormat& format, std::size_t hops) const {
    return bytes > 0 ? bytes : payload_flits(format.header_flits(hops)) * format.flit_bytes();
  }

  friend auto operator<=>(const PacketLength&, const PacketLength&) = default;
};

struct PacketKind {
  std::uint32_t flits = 8;
  // Relative to the other kinds.
  double weight = 1;
  // The target answers with a packet this long; 0 for no answer.
  std::uint32_t reply_flits = 0;
  // As in PacketLength.
  ByteCount bytes = 0;
  ByteCount reply_bytes = 0;

  PacketLength length(bool of_reply) const {
    return of_reply ? PacketLength{reply_flits, reply_bytes} : PacketLength{flits, bytes};
  }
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

struct TrafficSpec : Load {
  // It acts on the ranks of the targets, which are the sources unless `targets` names others.
  Pattern pattern;
  // Takes the place of the rate: the same in bytes of payload.
  std::optional<double> rate_bytes;
  std::optional<Burst> burst;
  // If present, these take the place of the rate, the pattern and the bursts.
  std::optional<std::vector<Flow>> flows;

  // The sources, by rank. Empty for all endpoints, or for those of `job`, which they move with.
  std::vector<NodeId> on;
  std::string job;
  std::vector<NodeId> targets;
  // Above 1, takes the place of the pattern: each packet is a multicast to so many of the targets.
  unsigned fanout = 1;

  // If not 0, takes the place of the rate: each source has so many requests under way, and makes
  // the next when one is answered. Every kind of packet must then have a reply.
  unsigned outstanding = 0;
  // A target takes up a request at most once in each interval, and answers so much later.
  Cycle service_interval = 0;
  Cycle service_cycles = 0;

  std::vector<PacketKind> kinds{PacketKind{}};
  // The name of a routing policy. Empty leaves it to the experiment.
  std::string routing;
  RouteMemo route_memo;

  // Nodes that neither send nor receive; empty for none.
  std::vector<bool> absent;
  // As in RoutingContext.
  std::optional<VcClass> vc_class;
  // If replies keep to another class than requests.
  std::optional<VcClass> reply_vc_class;
  // The workload's own virtual network, which the experiment sets, and that of its replies.
  std::uint8_t vnet = 0;
  std::optional<std::uint8_t> reply_vnet;
  // Takes the place of `routing`, for routes that no policy gives, such as another simulator's.
  std::shared_ptr<const Routing> own_routing;

  // With either of these changed, a node chooses its next packet once the last one's tail has left.
  // That is for nodes with one queue: a one-port router that they loop through.
  // A reply can leave from the cycle after its request arrived, ahead of all requests that wait.
  bool replies_go_first = false;
  // Without it, a request's latency starts when it is chosen, and that must be inside the window.
  bool counts_queueing = true;
};

// Of a packet and its reply together, before any grows to fit its header.
double mean_flits(const std::vector<PacketKind>& kinds);

}  // namespace flitcube
