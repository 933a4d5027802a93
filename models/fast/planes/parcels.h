#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "models/fabric/observations.h"
#include "models/fabric/tag.h"
#include "models/fast/planes/planes.h"
#include "sw/base/huge_pages.h"

namespace flitcube::sliced {

// 0 is none.
using ParcelId = std::uint32_t;
// An input lane of one node. Past those of all nodes come those of links that die, or are missing.
using QueueId = std::uint32_t;

// A packet, where its head is. Its other flits are only counted.
struct alignas(32) Parcel {
  // The lowest of the head flit, as the routers have shifted it.
  std::uint64_t bits = 0;
  ParcelId next = 0;
  Tag tag = kNoTag;
  // That reach the buffer.
  std::uint32_t flits = 0;
  // Header flits before the head, and the fields that it has lost since.
  std::uint32_t spent = 0;
  std::uint16_t shifts = 0;
  // Its last flits, which a dead link has made.
  std::uint16_t fillers = 0;
  Account account = 0;
  // `bits` must be fetched from the header.
  std::uint16_t is_stale : 1 = 0;
  // A flit of the header has more fields than `bits` hold.
  std::uint16_t is_wide : 1 = 0;
  std::uint16_t is_adaptive : 1 = 0;
  std::uint16_t is_copy : 1 = 0;
  std::uint16_t from_memory : 1 = 0;
  // At the source.
  std::uint16_t is_queued : 1 = 0;
  std::uint16_t first_class : 2 = 0;
};

// The parcels of one input lane. One leaves once it has a virtual channel to go on by.
struct alignas(32) ParcelQueue {
  ParcelId front = 0;
  ParcelId back = 0;
  // Flits of all parcels that have joined, though not all may have been sent.
  std::uint64_t written = 0;
  // The input lane that the last of them came from.
  std::uint16_t feeder = 0;

  // Of the packet that the planes know. Its waits count at `port`.
  Account account = 0;
  std::uint16_t port : 8 = 0;
  std::uint16_t vc_class : 8 = 0;
  std::uint16_t output_lane = 0;
  Tag tag = kNoTag;
  // Times that its counter of flits must yet wrap.
  std::uint32_t laps = 0;
};
static_assert(sizeof(Parcel) == 32 && sizeof(ParcelQueue) == 32, "two to a cache line");

// All parcels of a fabric, in their queues.
class Parcels {
 public:
  // `extra` queues follow those of the nodes.
  Parcels(const PlaneShape& shape, Planes& planes, unsigned extra);

  QueueId id_of(NodeId node, unsigned lane) const { return node * lanes_ + lane; }
  NodeId node_of(QueueId id) const { return id / lanes_; }
  unsigned lane_of(QueueId id) const { return id % lanes_; }
  ParcelQueue& queue(QueueId id) const {
    return reinterpret_cast<ParcelQueue*>(queues_.data())[id];
  }
  ParcelQueue& queue(NodeId node, unsigned lane) const { return queue(id_of(node, lane)); }
  Parcel& operator[](ParcelId id) { return parcels_[id]; }

  ParcelId end() const { return parcels_.size(); }

  // Invalidates references to the others.
  ParcelId make(const Parcel& parcel) {
    if (free_ == 0) [[unlikely]] {
      grow();
    }
    const ParcelId id = std::exchange(free_, parcels_[free_].next);
    parcels_[id] = parcel;
    return id;
  }
  void free(ParcelId id) { parcels_[id].next = std::exchange(free_, id); }

  // Whether a queue is empty is as good as random, so this takes no branch.
  void push(ParcelQueue& to, ParcelId id) {
    parcels_[id].next = 0;
    parcels_[to.back & -ParcelId{to.front != 0}].next = id;
    to.front |= id & -ParcelId{to.front == 0};
    to.back = id;
  }
  ParcelId pop(ParcelQueue& from) { return std::exchange(from.front, parcels_[from.front].next); }

  // No packet so far needs more planes for its rest.
  unsigned rest_bits_in_use() const { return rest_bits_in_use_; }
  void expect(std::uint32_t flits) {
    if ((flits - 1) >> rest_bits_in_use_ == 0) return;
    rest_bits_in_use_ = std::min<unsigned>(std::bit_width(flits - 1), rest_bits_);
  }

  // Sets the planes of a packet whose head has come to the front. They are clear.
  void load(ParcelQueue& at, NodeBits input, std::uint32_t flits) const {
    std::uint32_t behind = flits - 1;
    input.set_if(kBehind, behind != 0);
    for (unsigned bit = 0; bit < rest_bits_in_use_; ++bit, behind /= 2) {
      input.set_if(first_rest_ + bit, behind % 2 != 0);
    }
    if (behind == 0) [[likely]] {
      return;
    }
    at.laps = behind;
    input.set(kLaps);
  }
  // The flits of a known packet that have yet to leave the lane.
  std::uint32_t remaining(NodeId node, unsigned lane) const;
  void set_remaining(NodeId node, unsigned lane, std::uint32_t flits) const;
  void end_lap(NodeId node, unsigned lane) const;

 private:
  void grow();

  Planes& planes_;
  unsigned lanes_;
  unsigned first_rest_;
  unsigned rest_bits_;
  unsigned rest_bits_in_use_ = 0;
  ZeroedBlock queues_;
  std::vector<Parcel, HugePageAllocator<Parcel>> parcels_{1};
  ParcelId free_ = 0;
};

}  // namespace flitcube::sliced
