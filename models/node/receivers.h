#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "models/config/config.h"
#include "models/node/packet_table.h"
#include "models/router/lanes.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// A circuit's probe at its target, or its acknowledgement at the source.
struct CircuitEvent {
  LaneId lane = 0;
  Tick tick = 0;
};

// The receiving half of every network interface. It checks each flit against what was sent.
class Receivers {
 public:
  struct Counts {
    std::uint64_t flits = 0;
    // Flits other than payload taken, and packets ended.
    std::uint64_t changes = 0;
  };

  Receivers(const Config& config, const PacketFormat& format, double stall_chance, Lanes& lanes,
            PacketTable& packets, std::vector<std::string>& errors);

  void step(Tick horizon, Cycle cycle);

  // Calls `deliver` with each packet whose tail arrives in this tick, by node and channel.
  template <typename Deliver>
  void for_each_arrival(Deliver deliver) {
    std::vector<std::uint64_t>& due = arrivals_.take(lanes_.now());
    for (const std::uint64_t lane_and_tag : due) packets_.prefetch(static_cast<Tag>(lane_and_tag));
    if (due.size() > 1) std::sort(due.begin(), due.end());
    for (const std::uint64_t lane_and_tag : due) deliver(static_cast<Tag>(lane_and_tag));
  }

  const Counts& counts() const { return counts_; }
  // Probes that have arrived, for the network to acknowledge.
  std::vector<CircuitEvent>& probes() { return probes_; }

  // For skipping periods.
  bool awaits_payload(const PacketRecord& packet) const;
  void accept_early(Tag tag, const std::uint64_t* data);
  void accept_payload(PacketRecord& packet, std::uint64_t flits,
                      std::span<const std::uint8_t> bytes);

 private:
  void prefetch(const std::vector<Visit>& due, std::size_t next) const;
  void receive(LaneId id, Lane& lane, Tick horizon);
  bool empty_slots(Lane& lane, Tick horizon) const;
  void check_slots(Lane& lane, std::uint64_t first);
  void accept(Tag tag, std::uint32_t index, const std::uint64_t* data);
  static void write_memory(PacketRecord& packet, std::span<const std::uint8_t> bytes);
  bool stalls(LaneId id, Cycle cycle) const;
  bool begin_packet(LaneId id, Slot head, Tick tick);
  void report(const Lane& lane, const char* fault);
  void report(const PacketRecord& packet, const char* fault);

  bool circuits_;
  std::uint64_t seed_;
  double stall_chance_;
  PacketFormat format_;
  PayloadPattern pattern_;
  Lanes& lanes_;
  PacketTable& packets_;
  std::vector<std::string>& errors_;
  Wheel<std::uint64_t> arrivals_;
  std::vector<CircuitEvent> probes_;
  Counts counts_;
};

}  // namespace flitcube
