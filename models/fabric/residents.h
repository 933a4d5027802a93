#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "models/fabric/packet_record.h"

namespace flitcube {

class Firmware;

// What a core has run, sleep left out.
struct FirmwareWork {
  std::uint64_t instructions = 0;
  Cycle cycles = 0;
};

// What a node knows of a packet whose tail it has taken.
struct Arrival {
  NodeId source = 0;
  NodeId target = 0;
  Group group = kNoGroup;
  // The packet put `bytes` in the buffer, from `offset` on.
  ByteCount offset = 0;
  ByteCount bytes = 0;
};

// One program's share of a node: the memory that its sends leave, and its buffer for what arrives.
class Resident {
 public:
  // Asked for as they leave: in order, and each once.
  virtual std::span<const std::uint8_t> read(std::uint32_t address, ByteCount bytes) = 0;
  // The last byte of a Transfer left in the cycle before.
  virtual void on_sent(std::uint32_t from, ByteCount bytes) = 0;
  // `offset` is the one that the packet carried, so it may be anything.
  virtual void write(ByteCount offset, std::span<const std::uint8_t> bytes) = 0;
  // After the packet's last write().
  virtual void on_received(const Arrival& arrival) = 0;

 protected:
  ~Resident() = default;
};

// A send from the memory of a group's resident at `source`, to its resident where the header leads.
// The DMA splits it at Config::packet_limit_flits(), and gives each packet the header and an offset
// of its own.
struct Transfer {
  Group group = kNoGroup;
  NodeId source = 0;
  // From PacketFormat::write_header(). It is copied.
  std::span<const std::uint8_t> header;
  std::uint32_t from = 0;
  ByteCount bytes = 0;
  // Of the first byte, at the target. With `bytes`, at most kMaxImageBytes.
  ByteCount offset = 0;
  Account account = 0;
};

// Who lives on each node. The DMAs of every engine reach memory through this alone.
class Residents {
 public:
  explicit Residents(NodeId nodes) : by_node_(nodes) {}

  Group new_group() { return Group{++groups_}; }
  void add(NodeId node, Group group, Resident& resident);
  // Not while a send of its own has bytes to read.
  void remove(NodeId node, Group group);
  // Null if the group has nobody there.
  Resident* find(NodeId node, Group group) const {
    for (const Entry& entry : by_node_[node]) {
      if (entry.group == group) return entry.resident;
    }
    return nullptr;
  }

  // Takes up to `most` of the bytes that a transfer has left.
  std::span<const std::uint8_t> read(PacketRecord& packet, std::uint64_t most) const;
  void on_tail_sent(const PacketRecord& packet) {
    if (packet.from_memory && packet.bytes_left == 0) note_sent(packet);
  }
  // Tells of the transfers whose last byte has left, by node and channel.
  void announce_sent();
  void announce(const Arrival& arrival) const;

  // These outlast the machines, of which a job makes one for each step. The first to need the
  // firmware reads it. Each account that had a machine is listed, with no nodes on the ideal core.
  std::shared_ptr<const Firmware> firmware;
  std::map<Account, std::map<NodeId, FirmwareWork>> firmware_work;

 private:
  struct Entry {
    Group group;
    Resident* resident;
  };
  struct Sent {
    NodeId node;
    unsigned channel;
    Group group;
    std::uint32_t from;
    ByteCount bytes;
  };

  void note_sent(const PacketRecord& packet);

  std::vector<std::vector<Entry>> by_node_;
  std::vector<Sent> sent_;
  std::uint64_t groups_ = 0;
};

}  // namespace flitcube
