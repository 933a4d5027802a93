#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/config/config.h"
#include "models/node/channel_map.h"
#include "models/node/packet_table.h"
#include "models/router/lanes.h"
#include "sw/firmware/packet_format.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The sending half of every network interface: a source queue and a DMA for each injection channel,
// and for the loop.
class Senders {
 public:
  struct Dma {
    LaneId channel = 0;
    // Of the packet at the front of the queue, once its head has left.
    LaneId lane = kNoLane;
    Tag front = kNoTag;
    Tag back = kNoTag;
  };

  struct Counts {
    std::uint64_t flits = 0;
    std::uint64_t queued_cycles = 0;
    // Packets begun and ended, and circuits completed.
    std::uint64_t changes = 0;
  };

  // A transfer whose last byte has left.
  struct Finished {
    LaneId channel;
    TransferOwner* owner;
    std::uint64_t label;
  };

  Senders(const Topology& topology, const Config& config, const PacketFormat& format,
          const ChannelMap& channels, Lanes& lanes, PacketTable& packets);

  // Both throw InputError for what cannot be sent, and then change nothing.
  void queue(Workload& owner, const Packet& packet, Cycle cycle);
  void queue(const Transfer& transfer, Cycle cycle);
  // The circuit that starts with `lane` is complete from `tick` on.
  void acknowledge(LaneId lane, Tick tick);

  void step(Tick horizon, Cycle cycle);

  const Counts& counts() const { return counts_; }
  std::vector<Finished>& finished() { return finished_; }

  // For skipping periods: the DMAs that have work, and their next flits.
  std::vector<Dma> busy() const;
  void refill(Tag tag, std::uint64_t* data);
  std::span<const std::uint8_t> take_payload(PacketRecord& packet, std::uint64_t flits);

 private:
  using DmaId = std::uint32_t;

  Route read_header(const Transfer& transfer) const;
  void enqueue(Tag tag, std::span<const Hop> route);
  void size_packet(PacketRecord& packet) const;
  bool begin_packet(Dma& dma, Cycle cycle);
  void send_flits(DmaId id, Tick horizon);
  Tick book_slots(Lane& lane, std::uint64_t most, Tick horizon) const;
  void fill_slots(Tag tag, Lane& lane, std::uint64_t first);
  void write_flit(PacketRecord& packet, std::uint32_t index, std::uint64_t* data) const;
  std::span<const std::uint8_t> read_memory(PacketRecord& packet, std::uint64_t flits) const;
  void end_packet(Dma& dma);
  void queue_remainder(Dma& dma);

  const Topology& topology_;
  Config config_;
  PacketFormat format_;
  PayloadPattern pattern_;
  ChannelMap channels_;
  Lanes& lanes_;
  PacketTable& packets_;
  std::vector<Dma> dmas_;
  Wheel<DmaId> wheel_;
  Counts counts_;
  std::vector<Finished> finished_;
};

}  // namespace flitcube
