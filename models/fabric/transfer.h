#pragma once

#include <cstdint>
#include <span>

#include "models/fabric/workload.h"
#include "sw/base/types.h"

namespace flitcube {

// The memory at both ends of a Transfer. Its on_delivery() is called for each packet, after that
// packet's last write().
class TransferOwner : public Workload {
 public:
  // The transfer's bytes from `position` on, asked for as they leave: in order, and each once.
  virtual std::span<const std::uint8_t> read(std::uint64_t label, ByteCount position,
                                             ByteCount bytes) = 0;
  // Bytes have arrived at `target`. `offset` is the one that their packet carried.
  virtual void write(std::uint64_t label, NodeId target, ByteCount offset,
                     std::span<const std::uint8_t> bytes) = 0;
  // The last byte left in the cycle before.
  virtual void on_sent(std::uint64_t /*label*/) {}
};

// A send from memory. The DMA splits it at Config::packet_limit_flits(), and gives each packet the
// header and an offset of its own.
struct Transfer {
  TransferOwner* owner = nullptr;
  std::uint64_t label = 0;
  NodeId source = 0;
  // From PacketFormat::write_header(). It is copied.
  std::span<const std::uint8_t> header;
  ByteCount bytes = 0;
  // Of the first byte, at the target. With `bytes`, at most kMaxImageBytes.
  ByteCount offset = 0;
  Account account = 0;
};

}  // namespace flitcube
