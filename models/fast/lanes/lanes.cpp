#include "models/fast/lanes/lanes.h"

#include <bit>
#include <new>

#include "models/fabric/buffer_limit.h"

namespace flitcube {

Lanes::Lanes(const RouterConfig& config, std::size_t channels)
    : vcs_(config.vcs),
      buffer_flits_(config.buffer_flits),
      ring_mask_(std::bit_ceil(config.buffer_flits) - 1),
      lane_bytes_(sizeof(Lane) + std::max((ring_mask_ + 1) * sizeof(RingSlot), alignof(Lane))),
      count_(channels * config.vcs),
      memory_(require_fits_memory(bytes()), ZeroedBlock::Use::kDense),
      pool_(config.flit_bytes) {
  for (LaneId id = 0; id < count_; ++id) new (&(*this)[id]) Lane();
}

void Lanes::wire(LaneId channel, const ChannelWiring& wiring) {
  for (unsigned vc = 0; vc < vcs_; ++vc) {
    Lane& lane = (*this)[channel + vc];
    lane.node = wiring.node;
    lane.flit_delay = static_cast<std::uint16_t>(wiring.flit_delay);
    lane.credit_delay = static_cast<std::uint16_t>(wiring.credit_delay);
    lane.input = static_cast<std::uint8_t>(wiring.input);
    lane.vc = static_cast<std::uint8_t>(vc);
    lane.reader = wiring.reader;
    lane.is_link = wiring.is_link;
    lane.cycles_per_flit = static_cast<std::uint8_t>(wiring.cycles_per_flit);
    lane.scheduled = false;
  }
  if (wiring.cycles_per_flit > 1) last_arrivals_.resize(count_ / vcs_);
}

// Out of line, so that links of full width pay only for the test.
[[gnu::noinline]] void Lanes::serialize(LaneId id, std::uint64_t flits) {
  Lane& lane = (*this)[id];
  Tick& last = last_arrivals_[id / vcs_];
  for (std::uint64_t position = lane.written - flits; position != lane.written; ++position) {
    last = std::max(slot(lane, position).arrival(), last + lane.cycles_per_flit);
    slot(lane, position).fill(last);
  }
  serializing_until_ = std::max(serializing_until_, last - 1);
}

LaneChoice Lanes::choose_vc(LaneId channel, unsigned allowed, std::uint32_t credits) const {
  LaneChoice choice{kNoLane, Stall::kBlocked};
  for (unsigned left = allowed; left != 0; left &= left - 1) {
    const LaneId id = channel + std::countr_zero(left);
    Lane& lane = (*this)[id];
    if (!is_free(lane)) continue;
    if (has_credits(lane, buffer_flits_)) return {id};
    if (choice.lane != kNoLane) continue;
    choice = has_credits(lane, credits) ? LaneChoice{id} : LaneChoice{kNoLane, Stall::kStarved};
  }
  return choice;
}

void Lanes::pass(Lane& lane, std::uint64_t flits) const {
  RingSlot* ring = &slot(lane, 0);
  std::rotate(ring, ring + (-flits & ring_mask_), ring + ring_mask_ + 1);
  lane.written += flits;
  lane.read += flits;
}

void Lanes::rewind() {
  // Whole turns of the wheels. The ticks that are kept cover far more than the longest wire.
  constexpr Tick kShift = kRewindTick - (Tick{1} << 16);
  const auto shift = [](Tick& tick) { tick = tick > kShift ? tick - kShift : 0; };
  for (LaneId id = 0; id < count_; ++id) {
    Lane& lane = (*this)[id];
    shift(lane.next_read);
    shift(lane.free_from);
    shift(lane.contest_tick);
    for (std::uint64_t position = 0; position <= ring_mask_; ++position) {
      Tick& stamp = slot(lane, position).stamp;
      Tick tick = stamp % RingSlot::kFull;
      shift(tick);
      stamp = (stamp & RingSlot::kFull) | tick;
    }
  }
  shift(now_);
  rewound_ += kShift;
  shift(busy_until_);
  shift(serializing_until_);
  std::ranges::for_each(last_arrivals_, shift);
}

}  // namespace flitcube
