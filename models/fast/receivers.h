#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "models/fabric/eject_stalls.h"
#include "models/fabric/network.h"
#include "models/fast/lanes.h"
#include "models/fast/prefetch_record.h"

namespace flitcube {

// A circuit's header, at its target.
struct CircuitProbe {
  LaneId lane = 0;
  Tick tick = 0;
};

// The receiving half of every network interface, fused with the scoreboard's checks: where a plain
// interface counts flits to tell the parts of a packet, this one reads the packet's record.
class Receivers {
 public:
  Receivers(const NetworkContext& context, Lanes& lanes);

  void step(Tick horizon, Cycle cycle);

  // Calls `deliver` with each packet whose tail arrives in this tick, by node and channel.
  template <typename Deliver>
  void for_each_arrival(Deliver deliver) {
    Batch<std::uint64_t>& due = arrivals_.take(lanes_.now());
    for (const std::uint64_t place_and_tag : due)
      prefetch_record(packets_, static_cast<Tag>(place_and_tag));
    if (due.size() > 1) std::sort(due.begin(), due.end());
    for (const std::uint64_t place_and_tag : due) deliver(static_cast<Tag>(place_and_tag));
  }

  // Probes that have arrived, for the network to acknowledge.
  std::vector<CircuitProbe>& probes() { return probes_; }

  // For skipping periods. Changes are flits other than payload taken, and packets ended.
  std::uint64_t changes() const { return changes_; }
  bool awaits_payload(const PacketRecord& packet) const;
  void accept_early(Tag tag, const std::uint64_t* data);
  void accept_payload(PacketRecord& packet, std::uint64_t flits,
                      std::span<const std::uint8_t> bytes);

 private:
  void prefetch(const Batch<Visit>& due, std::size_t next) const;
  void receive(LaneId id, Lane& lane, Tick horizon);
  bool empty_slots(Lane& lane, Tick horizon) const;
  void check_slots(Lane& lane, std::uint64_t first);
  void accept(PacketRecord& packet, std::uint32_t index, const std::uint64_t* data);
  static void write_memory(PacketRecord& packet, std::span<const std::uint8_t> bytes);
  bool begin_packet(LaneId id, Slot head, Tick tick);

  bool circuits_;
  unsigned loop_channel_;
  EjectStalls stalls_;
  PacketFormat format_;
  Lanes& lanes_;
  Scoreboard& packets_;
  std::vector<std::string>& errors_;
  Wheel<std::uint64_t> arrivals_;
  std::vector<CircuitProbe> probes_;
  std::uint64_t changes_ = 0;
};

}  // namespace flitcube
