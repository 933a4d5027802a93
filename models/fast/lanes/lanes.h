#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "models/config/config.h"
#include "models/fast/lanes/flit_pool.h"
#include "models/fast/lanes/wheel.h"
#include "sw/base/zeroed_block.h"

namespace flitcube {

// The lanes of one channel are consecutive, and the first stands for the channel.
using LaneId = std::uint32_t;
inline constexpr LaneId kNoLane = ~LaneId{0};

// A place in a buffer. While it holds a flit, it knows the tick from which the flit can leave; once
// the flit has left, the tick from which the writer has the credit back. So a wire needs no state
// of its own. The other of the two reads as later than any tick, so that neither end of a lane
// needs to know where the other is.
struct RingSlot {
  static constexpr Tick kFull = Tick{1} << 31;

  Tick stamp;
  std::uint32_t flit_and_tail;

  bool is_full() const { return stamp >= kFull; }
  Tick arrival() const { return stamp ^ kFull; }
  Tick credit_back() const { return stamp; }
  void fill(Tick arrival) { stamp = arrival + kFull; }
  void empty(Tick credit_back) { stamp = credit_back; }

  FlitId flit() const { return flit_and_tail >> 1; }
  bool tail() const { return (flit_and_tail & 1) != 0; }
};

enum class Reader : std::uint8_t { kRouter, kInterface, kNobody };
enum class Stall : std::uint8_t { kNone, kBlocked, kStarved };

// How far the head at a buffer's front has come. A flit that is no head counts as new. A
// parked head is looked at again only when its output gives up a virtual channel. Where heads
// reserve, one that asked for the crossbar in vain in the last tick has lost.
enum class Head : std::uint8_t { kNew, kRouted, kLost, kParked, kClaimed };

struct ChannelWiring {
  Reader reader = Reader::kNobody;
  // Where flits arrive: the node, and the channel as its reader numbers it.
  NodeId node = 0;
  unsigned input = 0;
  unsigned flit_delay = 0;
  unsigned credit_delay = 0;
  bool is_link = false;
  unsigned cycles_per_flit = 1;
};

// One virtual channel from end to end: the writer's credit counter, the wire and the input buffer
// that it feeds. Its ring of slots follows it in memory.
struct alignas(64) Lane {
  // While a packet passes through, the routers' counts lag until Routers::catch_up().
  std::uint64_t written = 0;
  std::uint64_t read = 0;

  std::uint16_t node = 0;
  // The output of the packet at the front, once its head has been read, and its class there.
  Port port = 0;
  VcClass vc_class = VcClass::kAny;
  std::uint16_t flit_delay = 0;
  std::uint16_t credit_delay = 0;
  std::uint8_t input : 7 = 0;
  // Between two routers.
  bool is_link : 1 = false;
  std::uint8_t vc = 0;
  Reader reader = Reader::kNobody;
  std::uint8_t cycles_per_flit = 1;

  // The reader's side: in its care, the first tick not yet accounted for, the output it holds. A
  // lane that nobody reads counts as in care, so that it is never woken.
  bool scheduled = true;
  Head head = Head::kNew;
  std::uint16_t last_winner = 0xffff;
  Tick next_read = 0;
  LaneId holds = kNoLane;
  // Ticks for which the packet at the front has waited.
  std::uint32_t blocked = 0;
  std::uint32_t starved = 0;

  // The writer's side: the input that holds this lane, or else since when none does.
  LaneId held_by = kNoLane;
  Tick free_from = 0;
  // With one virtual channel, like `last_winner`: its latest arbitration.
  Tick contest_tick = 0;
  std::uint32_t contest = 0;

  std::uint64_t flits() const { return written - read; }
  // Of a lane that a router reads: no packet is part of the way through.
  bool awaits_crossing() const { return holds == kNoLane || head == Head::kClaimed; }
};
static_assert(sizeof(Lane) == 64, "one cache line");
static_assert(kMaxNodes <= 1 << 16);

// A lane's slots, by the position of a flit in all that the lane has carried. Hot loops copy one,
// so that it stays in registers.
struct Ring {
  RingSlot* slots;
  std::uint64_t mask;

  RingSlot& operator[](std::uint64_t position) const { return slots[position & mask]; }
};

// A lane to look at, and the node at which it ends.
struct Visit {
  LaneId lane;
  NodeId node;
};

// What a head flit finds on a channel.
struct LaneChoice {
  LaneId lane = kNoLane;
  // Why there is no lane.
  Stall stall = Stall::kNone;
};

// All lanes of a fabric, with their clock and their flits.
class Lanes {
 public:
  // Throws InputError if they would not fit in memory.
  Lanes(const RouterConfig& config, std::size_t channels);

  void wire(LaneId channel, const ChannelWiring& wiring);

  Lane& operator[](LaneId id) const {
    return *reinterpret_cast<Lane*>(memory_.data() + id * lane_bytes_);
  }
  // Slots also have numbers, in an array that has gaps for the lanes.
  RingSlot* slots() const { return reinterpret_cast<RingSlot*>(memory_.data()); }
  std::uint32_t first_slot(const Lane& lane) const {
    return reinterpret_cast<const RingSlot*>(&lane + 1) - slots();
  }
  std::uint64_t ring_mask() const { return ring_mask_; }
  Ring ring(Lane& lane) const { return {reinterpret_cast<RingSlot*>(&lane + 1), ring_mask_}; }
  RingSlot& slot(Lane& lane, std::uint64_t position) const { return ring(lane)[position]; }
  RingSlot& front(Lane& lane) const { return slot(lane, lane.read); }
  void prefetch(LaneId id) const {
    fetch_early(&(*this)[id]);
    fetch_early(&(*this)[id] + 1);
  }

  std::size_t count() const { return count_; }
  std::size_t bytes() const { return count_ * lane_bytes_; }
  // Whether prefetching pays.
  bool outgrow_cache() const { return outgrow_cache_; }
  unsigned vcs() const { return vcs_; }
  std::uint64_t buffer_flits() const { return buffer_flits_; }
  FlitPool& pool() { return pool_; }
  Wheel<Visit>& wheel(Reader reader) { return wheels_[static_cast<std::size_t>(reader)]; }

  Tick now() const { return now_; }
  // A tick as it would be if ticks were never rewound.
  std::int64_t unwound(Tick tick) const { return rewound_ + tick; }
  void advance() {
    if (++now_ == kRewindTick) [[unlikely]] {
      rewind();
    }
  }
  // The latest tick in which a flit is known to move.
  Tick busy_until() const { return busy_until_; }
  void note_activity(Tick tick) { busy_until_ = std::max(busy_until_, tick); }

  // The last `flits` that were written to a narrow link wait their turns in its serializer.
  void serialize(LaneId id, std::uint64_t flits);
  // The latest tick in which a flit is known to be on a narrow link.
  Tick serializing_until() const { return serializing_until_; }

  bool has_credits(Lane& lane, std::uint64_t credits) const {
    return slot(lane, lane.written + credits - 1 - buffer_flits_).credit_back() <= now_;
  }
  bool is_free(const Lane& lane) const { return lane.held_by == kNoLane && lane.free_from <= now_; }
  // `allowed` has a bit for each lane of the channel.
  LaneChoice choose_vc(LaneId channel, unsigned allowed, std::uint32_t credits) const;

  // The front flit leaves its buffer in `tick`.
  void pop(Lane& lane, Tick tick) const {
    slot(lane, lane.read++).empty(tick + lane.credit_delay);
    lane.next_read = tick + 1;
  }
  // Call after writing to a lane.
  void wake(LaneId id, Lane& lane) {
    if (!lane.scheduled) reschedule(id, lane);
  }
  // Call at the end of each visit to a lane.
  void reschedule(LaneId id, Lane& lane) {
    lane.scheduled = front(lane).is_full();
    if (lane.scheduled) wheel(lane.reader).add({id, lane.node}, ready_tick(lane), now_);
  }
  Tick ready_tick(Lane& lane) const { return std::max(front(lane).arrival(), lane.next_read); }

  template <typename Call>
  void for_each_on_wheels(Call call) const {
    for (const Wheel<Visit>& one : wheels_) one.for_each([&](Visit due) { call(due.lane); });
  }

  // As if `flits` more had passed through, leaving the same ones inside.
  void pass(Lane& lane, std::uint64_t flits) const;

 private:
  // Long before ticks could wrap, and soon enough for a test to see it.
  static constexpr Tick kRewindTick = Tick{1} << 22;
  void rewind();

  unsigned vcs_;
  std::uint64_t buffer_flits_;
  std::uint64_t ring_mask_;
  // With its ring.
  std::size_t lane_bytes_;
  std::size_t count_;
  bool outgrow_cache_ = bytes() > std::size_t{256} << 10;
  ZeroedBlock memory_;
  FlitPool pool_;
  std::array<Wheel<Visit>, 2> wheels_;
  Tick now_ = 1;
  std::int64_t rewound_ = 0;
  Tick busy_until_ = 0;
  Tick serializing_until_ = 0;
  // By channel, if any is narrow: when its latest flit arrives. A time still to come stands in a
  // slot too, so the period skipper need not look here.
  std::vector<Tick> last_arrivals_;
};

}  // namespace flitcube
