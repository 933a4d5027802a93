#pragma once

#include <cstdint>
#include <list>

#include "models/config/config.h"
#include "models/node/node_bus.h"
#include "models/router/output_state.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// Turns the sends of one channel and virtual network into flits, in the order of their queueing:
// the header, then a placement that says where the bytes belong, then the bytes. A long send
// becomes several such packets. It picks a virtual channel and spends credits as a router's output
// does.
class SendDma {
 public:
  // With `probes`, payload waits until the header's circuit is acknowledged.
  SendDma(const Config& config, const PacketFormat& format, unsigned channel, unsigned vnet,
          bool probes);

  void queue(DmaDescriptor descriptor) { queue_.push_back(std::move(descriptor)); }
  // All but the send at the front, which may be under way.
  void discard_queued() {
    if (queue_.size() > 1) queue_.resize(1);
  }

  bool is_idle() const { return queue_.empty(); }

  // Whether it has a flit that can leave in this cycle, and that flit.
  bool is_ready();
  FlitWires send(NodeBus& bus);
  // At the clock edge.
  void take(const CreditWires& back);

 private:
  bool begin_packet();
  VcClass first_class(const DmaDescriptor& send) const;
  FlitWires next_flit(NodeBus& bus);

  PacketFormat format_;
  std::uint32_t packet_limit_;
  RouterConfig router_;
  NodeConfig node_;
  unsigned channel_;
  unsigned vnet_;
  bool probes_;

  OutputState far_buffers_;
  std::list<DmaDescriptor> queue_;
  std::uint64_t bytes_sent_ = 0;

  // Of the packet that is leaving. Its payload follows the header and any placement.
  unsigned vc_ = 0;
  // That of the packet before, until the head has left.
  unsigned last_vc_ = 0;
  std::uint32_t header_flits_ = 0;
  std::uint32_t payload_from_ = 0;
  std::uint32_t flits_ = 0;
  std::uint32_t flits_sent_ = 0;
  Placement placement_;
  bool awaits_ack_ = false;
};

}  // namespace flitcube
