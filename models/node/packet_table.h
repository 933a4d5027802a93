#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "models/fabric/observations.h"
#include "models/node/transfer.h"
#include "models/router/flit_pool.h"

namespace flitcube {

inline constexpr Tag kNoTag = ~Tag{0};

// What the testbench knows of a packet between its creation and its delivery. Routers never look.
struct alignas(64) PacketRecord {
  // Null while the record is free.
  Workload* owner = nullptr;
  std::uint32_t header_flits = 0;
  std::uint32_t flits_sent = 0;
  // Spent header flits count as received with the one that arrives.
  std::uint32_t flits_received = 0;
  FlitId last_sent = FlitPool::kNoFlit;
  Tag next_in_queue = kNoTag;
  bool from_memory = false;
  VcClass first_class = VcClass::kAny;
  // From memory only. `bytes_left` includes those of the transfer's later packets.
  ByteCount position = 0;
  ByteCount bytes_left = 0;
  Delivery delivery;

  // Held in place if it fits, so that most packets touch no heap.
  std::array<std::uint8_t, 16> short_header{};
  std::uint64_t placement_sent = 0;
  std::uint64_t placement_received = 0;
  std::vector<std::uint8_t> long_header;

  std::span<std::uint8_t> header(unsigned flit_bytes) {
    const std::size_t bytes = std::size_t{header_flits} * flit_bytes;
    if (bytes <= short_header.size()) return std::span(short_header).first(bytes);
    long_header.resize(bytes);
    return long_header;
  }

  TransferOwner& memory() const { return static_cast<TransferOwner&>(*owner); }
};

// The packets in flight, by the tag that their flits carry.
class PacketTable {
 public:
  // Invalidates references to records.
  Tag add() {
    if (free_.empty()) {
      free_.push_back(static_cast<Tag>(records_.size()));
      records_.emplace_back();
    }
    const Tag tag = free_.back();
    free_.pop_back();
    return tag;
  }
  // Call once the record is filled in.
  void count(Tag tag) { streams_ += is_stream(records_[tag]) ? 1 : 0; }
  void remove(Tag tag) {
    streams_ -= is_stream(records_[tag]) ? 1 : 0;
    records_[tag].owner = nullptr;
    free_.push_back(tag);
  }

  bool contains(Tag tag) const { return tag < records_.size() && records_[tag].owner != nullptr; }
  PacketRecord& operator[](Tag tag) { return records_[tag]; }
  void prefetch(Tag tag) const {
    if (tag >= records_.size()) return;
    __builtin_prefetch(&records_[tag], 1);
    __builtin_prefetch(&records_[tag].delivery.injected, 1);
  }
  std::size_t size() const { return records_.size() - free_.size(); }

  // Streams gain more from skipping periods than from booking ahead. A transfer is always one, so
  // that memory is read and written in the very cycle.
  bool has_streams() const { return streams_ != 0; }

 private:
  static bool is_stream(const PacketRecord& record) {
    constexpr std::uint32_t kLongPacketFlits = 4096;
    return record.from_memory || record.delivery.flits > kLongPacketFlits;
  }

  std::vector<PacketRecord> records_;
  std::vector<Tag> free_;
  std::size_t streams_ = 0;
};

// The payload of packets that are not from memory: different in every flit and word.
class PayloadPattern {
 public:
  explicit PayloadPattern(unsigned flit_bytes)
      : last_word_((flit_bytes - 1) / 8),
        last_mask_(~std::uint64_t{0} >> (64 - 8 * (flit_bytes - 8 * last_word_))) {}

  void write(Tag tag, std::uint32_t flit, std::uint64_t* data) const {
    for (unsigned index = 0; index < last_word_; ++index) data[index] = word(tag, flit, index);
    data[last_word_] = word(tag, flit, last_word_) & last_mask_;
  }

  bool matches(Tag tag, std::uint32_t flit, const std::uint64_t* data) const {
    for (unsigned index = 0; index < last_word_; ++index) {
      if (data[index] != word(tag, flit, index)) return false;
    }
    return data[last_word_] == (word(tag, flit, last_word_) & last_mask_);
  }

 private:
  static std::uint64_t word(Tag tag, std::uint32_t flit, unsigned index) {
    return (std::uint64_t{tag} * 8191 + (std::uint64_t{index} << 16) + flit) * 0x9e3779b97f4a7c15;
  }

  unsigned last_word_;
  std::uint64_t last_mask_;
};

}  // namespace flitcube
