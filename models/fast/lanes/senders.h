#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/fabric/network.h"
#include "models/fast/lanes/channel_map.h"
#include "models/fast/lanes/lanes.h"

namespace flitcube {

// The sending half of every network interface: a source queue and a DMA for each injection channel,
// and for the loop. They make their flits straight from the scoreboard's records.
class Senders {
 public:
  struct Dma {
    LaneId channel = 0;
    // Of the packet at the front of the queue, once its head has left.
    LaneId lane = kNoLane;
    FlitId last_sent = FlitPool::kNoFlit;
    Tag front = kNoTag;
    Tag back = kNoTag;
    // Of the last packet that it began.
    unsigned vc = 0;
  };

  Senders(const NetworkContext& context, const ChannelMap& channels, Lanes& lanes);

  void enqueue(Tag tag);
  void discard_queued();
  // The circuit that starts with `lane` is complete from `tick` on.
  void acknowledge(LaneId lane, Tick tick);
  void step(Tick horizon, Cycle cycle);

  // Streams gain more from skipping periods than from booking ahead. A transfer is always one, so
  // that memory is read and written in the very cycle.
  bool has_streams() const { return streams_ != 0; }
  // Call as a packet is delivered.
  void forget(const PacketRecord& packet) { streams_ -= is_stream(packet) ? 1 : 0; }

  // For skipping periods: packets begun and ended and circuits completed, the DMAs that have work,
  // and their next flits.
  std::uint64_t changes() const { return changes_; }
  std::vector<Dma> busy() const;
  void refill(Tag tag, std::uint64_t* data);
  std::span<const std::uint8_t> take_payload(PacketRecord& packet, std::uint64_t flits);

 private:
  using DmaId = std::uint32_t;

  static bool is_stream(const PacketRecord& packet) {
    constexpr std::uint32_t kLongPacketFlits = 4096;
    return packet.from_memory || packet.delivery.flits > kLongPacketFlits;
  }

  void queue_behind(Tag ahead, Tag tag);
  Tick next_credit(const Dma& dma) const;
  bool begin_packet(Dma& dma, Cycle cycle);
  LaneId choose_lane(const Dma& dma, unsigned allowed, std::uint32_t credits) const;
  void send_flits(DmaId id, Tick horizon, Cycle cycle);
  Tick book_slots(Lane& lane, std::uint64_t most, Tick horizon) const;
  void fill_slots(Dma& dma, Lane& lane, std::uint64_t first);
  void write_flit(PacketRecord& packet, std::uint32_t index, std::uint64_t* data) const;
  void end_packet(Dma& dma, Cycle tail_cycle);

  RouterConfig config_;
  PacketFormat format_;
  ChannelMap channels_;
  Lanes& lanes_;
  Scoreboard& packets_;
  Residents& residents_;
  std::vector<Dma> dmas_;
  // By tag, for each packet but the last of a queue.
  std::vector<Tag> next_in_queue_;
  Wheel<DmaId> wheel_;
  std::size_t streams_ = 0;
  std::uint64_t changes_ = 0;
};

}  // namespace flitcube
