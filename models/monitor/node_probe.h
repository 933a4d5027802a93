#pragma once

#include <list>
#include <utility>
#include <vector>

#include "models/fabric/eject_stalls.h"
#include "models/fabric/network.h"
#include "models/node/node_bus.h"

namespace flitcube {

// The scoreboard's probe on one node's bus. It tags the flits that leave, checks those that arrive,
// and leads the bus to the node's residents.
class NodeProbe final : public NodeBus {
 public:
  // What the probes of one network share.
  struct Shared {
    NetworkContext context;
    EjectStalls stalls;
    Cycle now = 0;
    // A flit has left or arrived, or has been kept waiting.
    bool saw_activity = false;
    // Packets whose tails have arrived.
    std::vector<std::pair<Tag, Arrival>> arrived;

    // Once all nodes have taken their flits.
    void announce_arrivals();
  };

  NodeProbe(Shared& shared, NodeId node);

  // Notes a new packet of this node, and returns what to give the interface for it.
  DmaDescriptor describe(Tag tag);
  // As the interface does.
  void discard_queued();
  std::uint64_t flits_on_first_channel() const { return flits_on_first_channel_; }

  void read(unsigned channel, unsigned vnet, std::span<std::uint8_t> bytes) override;
  bool is_ready(unsigned channel) override;
  void write(unsigned channel, unsigned vc, ByteCount offset,
             std::span<const std::uint8_t> bytes) override;
  void on_packet(unsigned channel, unsigned vc, ByteCount offset, ByteCount bytes) override;
  void on_flit_sent(unsigned channel, FlitWires& flit) override;
  void on_flit_received(unsigned channel, const FlitWires& flit) override;

 private:
  Tag& arriving(unsigned channel, unsigned vc) { return arriving_[channel * vcs_ + vc]; }
  std::list<Tag>& leaving(unsigned channel, unsigned vnet) {
    return leaving_[channel * vnets_ + vnet];
  }
  // After a fault, tags no longer say whose flits are whose.
  bool has_failed() const { return !shared_.context.errors.empty(); }

  Shared& shared_;
  Scoreboard& scoreboard_;
  NodeId node_;
  unsigned vcs_;
  unsigned vnets_;
  // For each channel and virtual network, its sends in the order of the DMA's queue.
  std::vector<std::list<Tag>> leaving_;
  std::vector<Tag> arriving_;
  std::uint64_t flits_on_first_channel_ = 0;
};

}  // namespace flitcube
