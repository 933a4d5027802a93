#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/router/wires.h"
#include "sw/base/types.h"

namespace flitcube {

// What a node hands to its network interface.
struct DmaDescriptor {
  // From PacketFormat::write_header(). Its first field picks the DMA.
  std::vector<std::uint8_t> header;
  std::uint64_t bytes = 0;
  // Where the bytes belong at the target. Without it they go as one packet, exactly as they are.
  std::optional<ByteCount> offset;
  unsigned vnet = 0;
  // Stands for the first field of an adaptive header, which has none.
  std::optional<Hop> first_hop;
};

// A node as its network interface sees it. A `channel` is one of the local channels, or after those
// the loop for packets to the node itself.
class NodeBus {
 public:
  // The next bytes of the oldest send on `channel`, in that virtual network.
  virtual void read(unsigned channel, unsigned vnet, std::span<std::uint8_t> bytes) = 0;
  // Whether the node takes the flit that waits on `channel` in this cycle.
  virtual bool is_ready(unsigned channel) = 0;
  // Payload for the node's receive buffer.
  virtual void write(unsigned channel, unsigned vc, ByteCount offset,
                     std::span<const std::uint8_t> bytes) = 0;
  // A tail has arrived. Its packet put `bytes` in the buffer, from `offset` on.
  virtual void on_packet(unsigned channel, unsigned vc, ByteCount offset, ByteCount bytes) = 0;

  // Probes for a testbench, which sees each flit here first and may give it a tag.
  virtual void on_flit_sent(unsigned /*channel*/, FlitWires& /*flit*/) {}
  virtual void on_flit_received(unsigned /*channel*/, const FlitWires& /*flit*/) {}

 protected:
  ~NodeBus() = default;
};

}  // namespace flitcube
