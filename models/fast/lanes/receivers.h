#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "models/fabric/eject_stalls.h"
#include "models/fabric/network.h"
#include "models/fast/lanes/lanes.h"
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

  // Of the packets whose tails arrive in this tick, by node and channel. `first` sees each record.
  template <typename Call>
  void announce_arrivals(Cycle cycle, Call first) {
    Batch<std::uint64_t>& due = arrivals_.take(lanes_.now());
    for (const std::uint64_t place_and_tag : due)
      prefetch_record(packets_, static_cast<Tag>(place_and_tag));
    if (due.size() > 1) std::sort(due.begin(), due.end());
    for (const std::uint64_t place_and_tag : due) {
      const auto tag = static_cast<Tag>(place_and_tag);
      first(packets_[tag]);
      if (packets_[tag].from_memory) {
        hand_over(place_and_tag >> 32, tag, cycle);
      } else {
        packets_.on_tail_received(tag, cycle);
      }
    }
  }

  // Probes that have arrived, for the network to acknowledge.
  std::vector<CircuitProbe>& probes() { return probes_; }

  // For skipping periods. Changes are flits other than payload taken, and packets ended.
  std::uint64_t changes() const { return changes_; }
  bool awaits_payload(const PacketRecord& packet) const;
  void accept_early(const Lane& lane, const std::uint64_t* data);
  void accept_payload(const Lane& lane, std::uint64_t flits, std::span<const std::uint8_t> bytes);

 private:
  // Of the packet from memory that is arriving on a lane.
  struct Intake {
    std::uint64_t placement = 0;
    ByteCount bytes = 0;
    // Looked up for its first bytes.
    Resident* resident = nullptr;
  };

  // Numbers the lanes that interfaces read, by node, channel and virtual channel.
  std::uint32_t place_of(const Lane& lane) const {
    return (lane.node * (loop_channel_ + 1) + lane.input) * lanes_.vcs() + lane.vc;
  }
  void prefetch(const Batch<Visit>& due, std::size_t next) const;
  void receive(LaneId id, Lane& lane, Tick horizon);
  bool empty_slots(Lane& lane, Tick horizon) const;
  void check_slots(Lane& lane, std::uint64_t first);
  void accept(const Lane& lane, const PacketRecord& packet, std::uint32_t index,
              const std::uint64_t* data);
  void write_memory(const Lane& lane, Intake& intake, std::span<const std::uint8_t> bytes);
  void hand_over(std::uint32_t place, Tag tag, Cycle cycle);
  bool begin_packet(LaneId id, RingSlot head, Tick tick);

  bool circuits_;
  unsigned loop_channel_;
  EjectStalls stalls_;
  PacketFormat format_;
  Lanes& lanes_;
  Scoreboard& packets_;
  Residents& residents_;
  std::vector<std::string>& errors_;
  // By place. Empty until a transfer needs it.
  std::vector<Intake> intakes_;
  std::size_t places_;
  Wheel<std::uint64_t> arrivals_;
  std::vector<CircuitProbe> probes_;
  std::uint64_t changes_ = 0;
};

}  // namespace flitcube
