#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "models/fabric/packet_record.h"
#include "models/fabric/tag.h"

namespace flitcube::sliced {

// The bytes from memory that are between a packet's source and its targets. They leave and arrive
// in the cycles of their flits, and wait here meanwhile.
class Payloads {
 public:
  Payloads(unsigned flit_bytes, unsigned buffer_flits)
      : flit_bytes_(flit_bytes), buffer_flits_(buffer_flits) {}

  // Makes room for as many flits as the buffers on its route can hold.
  [[gnu::noinline]] void begin(Tag tag, const PacketRecord& packet) {
    if (tag >= rings_.size()) rings_.resize(tag + 1);
    const std::uint64_t most = std::uint64_t{packet.delivery.hops + 2} * buffer_flits_;
    rings_[tag].mask = std::bit_ceil(std::min<std::uint64_t>(most, packet.delivery.flits)) - 1;
    rings_[tag].bytes.resize((rings_[tag].mask + 1) * flit_bytes_);
  }

  // `index` counts the flits of the payload.
  std::span<std::uint8_t> flit(Tag tag, std::uint32_t index) {
    return {&rings_[tag].bytes[(index & rings_[tag].mask) * flit_bytes_], flit_bytes_};
  }
  // Of more than fit, the first have arrived already.
  void store(Tag tag, std::uint32_t first, std::span<const std::uint8_t> bytes) {
    const std::size_t fit = rings_[tag].bytes.size();
    const std::size_t passed = bytes.size() > fit ? (bytes.size() - fit) / flit_bytes_ : 0;
    first += passed;
    for (std::size_t at = passed * flit_bytes_; at < bytes.size(); at += flit_bytes_) {
      const auto part = bytes.subspan(at, std::min(flit_bytes_, bytes.size() - at));
      std::copy(part.begin(), part.end(), flit(tag, first++).begin());
    }
  }

 private:
  struct Ring {
    std::vector<std::uint8_t> bytes;
    std::size_t mask = 0;
  };

  std::size_t flit_bytes_;
  unsigned buffer_flits_;
  std::vector<Ring> rings_;
};

}  // namespace flitcube::sliced
