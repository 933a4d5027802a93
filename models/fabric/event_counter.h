#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/observations.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// A flit's way through a router, with the arguments of EventCounter::on_head() and on_crossing().
struct Crossing {
  std::size_t buffer = 0;
  std::size_t output = 0;
  std::int64_t due = 0;
  std::int64_t granted = 0;
  std::optional<std::uint64_t> head;
  bool tail = false;
};

// Counts EnergyEvents from the flits that cross routers. Every engine tells it the same.
//
// Channels are numbered as in Fabric::activity(), and buffers by channel and then virtual channel.
// Only differences of times matter, and only short ones.
class EventCounter {
 public:
  using Time = std::int64_t;

  EventCounter(const RouterConfig& router, NodeId nodes, unsigned link_ports);

  std::size_t channel(NodeId node, unsigned port) const {
    return std::size_t{node} * channels_ + port;
  }
  std::size_t buffer(NodeId node, unsigned input, unsigned vc) const {
    return channel(node, input) * vcs_ + vc;
  }

  // Before a head crosses: its lowest 64 bits, as it came in. The rest count as zeros.
  void on_head(std::size_t buffer, std::uint64_t bits);
  // The front flit, which could first have left at `due`, is granted `output` at `now`.
  void on_crossing(std::size_t buffer, std::size_t output, Time due, Time now, bool tail);

  // Crossings count in their order. Where an adaptive flit went shows only after the router's
  // stages, so in such routers all wait that long.
  bool is_due(const Crossing& crossing, Time now) const {
    return now >= crossing.granted + (router_.adapts() ? router_.stages - 1 : 0);
  }
  void count(const Crossing& crossing) {
    if (crossing.head) on_head(crossing.buffer, *crossing.head);
    on_crossing(crossing.buffer, crossing.output, crossing.due, crossing.granted, crossing.tail);
  }

  void add_to(std::vector<ChannelActivity>& activity) const;

  // For skipping periods in the bodies of packets.
  const EnergyEvents& events(std::size_t buffer) const { return buffers_[buffer].events; }
  // All of the past that bears on the events of a body flit that is due at `due`, or later than
  // `now`.
  std::uint32_t memory(std::size_t buffer, std::size_t output, Time due, Time now) const;
  // What has happened since `earlier` happens `times` more.
  void repeat(std::size_t buffer, const EnergyEvents& earlier, std::uint64_t times);
  // So many flits of a body go through unseen.
  void pass(std::size_t buffer, std::uint64_t flits);

 private:
  static constexpr Time kLongAgo = -1000;

  // Registers start as zeros, which is a head too.
  struct Buffer {
    EnergyEvents events;
    Time last_left = kLongAgo;
    Time head_ready = 0;
    std::optional<std::uint32_t> last_output;
    std::uint64_t head = 0;
    // The bits in which that differs from the head before.
    int head_changes = 0;
    // A bit for each of the latest flits, the last lowest.
    std::uint64_t were_heads = ~std::uint64_t{0};
    bool is_in_packet = false;
  };
  struct Output {
    Time last_grant = kLongAgo;
    std::uint64_t head = 0;
    bool sent_head = true;
    std::int64_t like_on_wires = 0;
  };

  void count_head(Buffer& input, Output& output, unsigned port) const;

  RouterConfig router_;
  unsigned channels_;
  unsigned vcs_;
  PacketFormat format_;
  Time head_wait_;
  std::vector<Buffer> buffers_;
  std::vector<Output> outputs_;
};

}  // namespace flitcube
