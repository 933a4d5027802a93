#pragma once

#include <cstdint>

#include "models/config/config.h"
#include "models/node/node_bus.h"
#include "models/router/input_buffer.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// Takes the flits of one virtual channel, one a cycle, and puts their payload where it belongs. It
// tells the parts of a packet by counting: one header flit is left when a packet arrives, the
// placement follows that, and the rest is payload.
//
// A pattern belongs in no memory, and needs no flit to say so: it opens with
// PacketFormat::no_placement(), and what follows that is discarded.
class ReceiveDma {
 public:
  // With `acknowledges`, it answers a header that has payload behind it.
  ReceiveDma(const RouterConfig& config, const PacketFormat& format, unsigned channel, unsigned vc,
             bool acknowledges, bool gets_copies = false);

  // Sets this virtual channel's bits of `back` for this cycle.
  void receive(NodeBus& bus, CreditWires& back);
  // At the clock edge. A flit for a full buffer is lost.
  void take(const FlitWires& flit);
  bool is_idle() const { return buffer_.count() == 0; }

 private:
  void store(NodeBus& bus, const FlitWires& flit);

  PacketFormat format_;
  unsigned channel_;
  unsigned vc_;
  bool acknowledges_;
  bool gets_copies_;
  InputBuffer buffer_;

  // Of the packet that is arriving. The count stops once the placement is whole.
  unsigned flits_seen_ = 0;
  std::uint64_t placement_bits_ = 0;
  ByteCount bytes_stored_ = 0;
};

}  // namespace flitcube
