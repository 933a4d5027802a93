#include "models/fast/lanes/period_skipper.h"

#include <algorithm>

namespace flitcube {

PeriodSkipper::PeriodSkipper(Tick settle_ticks, Lanes& lanes, Scoreboard& packets, Senders& senders,
                             Receivers& receivers, Routers& routers)
    : settle_ticks_(settle_ticks),
      lanes_(lanes),
      packets_(packets),
      senders_(senders),
      receivers_(receivers),
      routers_(routers) {}

Counters PeriodSkipper::try_skip(Cycle limit) {
  const std::uint64_t changes =
      routers_.counts().path_changes + senders_.changes() + receivers_.changes();
  if (changes != changes_ || lanes_.busy_until() >= lanes_.now()) restart();
  changes_ = changes;
  // By then the credits of packets that have passed are back, so lanes not watched are at rest.
  if (++steady_ticks_ < settle_ticks_) return {};
  if (steady_ticks_ == settle_ticks_) {
    exhausted_ = false;
    snapshot_life_ = settle_ticks_;
    take_snapshot();
    return {};
  }
  if (exhausted_) return {};
  routers_.catch_up();
  ++snapshot_age_;
  if (!state_repeats()) {
    if (snapshot_age_ == snapshot_life_) {
      snapshot_life_ *= 2;
      take_snapshot();
    }
    return {};
  }

  exhausted_ = true;
  const std::uint64_t periods = periods_possible(limit);
  if (periods == 0) return {};
  for (const Stream& stream : streams_) {
    const std::uint64_t flits = packets_[stream.tag].flits_sent - stream.flits_sent;
    if (flits != 0) advance(stream, flits * periods);
  }
  routers_.on_skip();
  repeat_waits(periods);
  for (const auto& [buffer, earlier] : snapshot_events_) {
    routers_.events()->counter().repeat(buffer, earlier, periods);
  }
  Counters period = routers_.counts().counters - snapshot_counters_;
  period.skipped_cycles = snapshot_age_;
  return period * periods;
}

void PeriodSkipper::take_snapshot() {
  const auto follow = [this](LaneId id, std::vector<LaneId>& path) {
    for (; id != kNoLane; id = lanes_[id].reader == Reader::kRouter ? lanes_[id].holds : kNoLane) {
      path.push_back(id);
    }
  };
  routers_.catch_up();
  streams_.clear();
  watched_.clear();
  for (const Senders::Dma& dma : senders_.busy()) {
    watched_.push_back(dma.channel);
    if (dma.lane == kNoLane) continue;
    streams_.push_back({dma.front, packets_[dma.front].flits_sent});
    follow(dma.lane, streams_.back().lanes);
    std::reverse(streams_.back().lanes.begin(), streams_.back().lanes.end());
    follow(dma.lane, watched_);
  }
  // Whatever else holds a flit. The next lane of a worm is the only one that it can change unseen.
  std::vector<LaneId> occupied;
  routers_.add_occupied(occupied);
  for (const LaneId id : occupied) {
    watched_.push_back(id);
    if (lanes_[id].reader == Reader::kRouter && lanes_[id].holds != kNoLane) {
      watched_.push_back(lanes_[id].holds);
    }
  }
  std::sort(watched_.begin(), watched_.end());
  watched_.erase(std::unique(watched_.begin(), watched_.end()), watched_.end());

  snapshot_.clear();
  snapshot_lane_counts_.clear();
  snapshot_events_.clear();
  starts_.assign(1, 0);
  for (const LaneId id : watched_) {
    describe(id, snapshot_);
    starts_.push_back(snapshot_.size());
    if (LaneEvents* events = routers_.events(); events && lanes_[id].reader == Reader::kRouter) {
      const std::size_t buffer = events->buffer(lanes_[id]);
      snapshot_events_.emplace_back(buffer, events->counter().events(buffer));
    }
    if (!routers_.counts_by_lane()) continue;
    routers_.collect_waits(id);
    snapshot_lane_counts_.push_back(routers_.lane_counts(id));
  }
  snapshot_counters_ = routers_.counts().counters;
  snapshot_age_ = 0;
  last_to_differ_ = 0;
}

// All of a lane that bears on later ticks, with times taken from now.
void PeriodSkipper::describe(LaneId id, std::vector<std::uint32_t>& state) const {
  Lane& lane = lanes_[id];
  const Tick now = lanes_.now();
  const auto add_future_times = [&](std::uint64_t end, std::uint64_t slots) {
    for (; slots != 0; --slots) {
      const Tick time = lanes_.slot(lane, --end).stamp % RingSlot::kFull;
      if (time <= now) break;
      state.push_back(time - now);
    }
    state.push_back(0);
  };
  state.push_back(static_cast<std::uint32_t>(lane.flits()));
  state.push_back(static_cast<std::uint32_t>(lane.head));
  state.push_back(std::max(lane.next_read, now) - now);
  state.push_back(std::max(lane.free_from, now) - now);
  add_future_times(lane.written, lane.flits());
  add_future_times(lane.read, lanes_.buffer_flits() - lane.flits());
  if (lane.reader == Reader::kRouter && lane.holds != kNoLane) {
    state.push_back(routers_.standing(lane));
    if (const LaneEvents* events = routers_.events()) state.push_back(events->memory(lane));
  }
}

// Starts with the lane that differed last time, which mostly still does.
bool PeriodSkipper::state_repeats() {
  for (std::size_t checked = 0; checked < watched_.size(); ++checked) {
    const std::size_t index = (last_to_differ_ + checked) % watched_.size();
    scratch_.clear();
    describe(watched_[index], scratch_);
    if (!std::equal(scratch_.begin(), scratch_.end(), snapshot_.data() + starts_[index],
                    snapshot_.data() + starts_[index + 1])) {
      last_to_differ_ = index;
      return false;
    }
  }
  return true;
}

// Every tail stays at its source, and every flit now on its way is delivered.
std::uint64_t PeriodSkipper::periods_possible(Cycle limit) const {
  std::uint64_t most = limit / snapshot_age_;
  std::uint64_t fewest = 0;
  for (const Stream& stream : streams_) {
    const PacketRecord& packet = packets_[stream.tag];
    const std::uint32_t flits = packet.flits_sent - stream.flits_sent;
    if (flits == 0) continue;
    if (!receivers_.awaits_payload(packet)) return 0;
    most = std::min<std::uint64_t>(most, (packet.delivery.flits - packet.flits_sent - 1) / flits);
    fewest = std::max<std::uint64_t>(
        fewest, divide_rounding_up(packet.flits_sent - packet.flits_received, flits));
  }
  return fewest != 0 && most >= fewest ? most : 0;
}

void PeriodSkipper::repeat_waits(std::uint64_t periods) {
  for (std::size_t index = 0; index < snapshot_lane_counts_.size(); ++index) {
    routers_.collect_waits(watched_[index]);
    const LaneCounts& counts = routers_.lane_counts(watched_[index]);
    const std::uint64_t blocked = counts.blocked - snapshot_lane_counts_[index].blocked;
    const std::uint64_t starved = counts.starved - snapshot_lane_counts_[index].starved;
    if (blocked + starved == 0) continue;
    routers_.charge_waits(watched_[index], blocked * periods, starved * periods);
  }
}

void PeriodSkipper::advance(const Stream& stream, std::uint64_t flits) {
  PacketRecord& packet = packets_[stream.tag];
  std::vector<std::uint64_t*> on_the_way;
  for (const LaneId id : stream.lanes) {
    Lane& lane = lanes_[id];
    for (std::uint64_t position = lane.read; position < lane.written; ++position) {
      on_the_way.push_back(lanes_.pool().data(lanes_.slot(lane, position).flit()));
    }
    lanes_.pass(lane, flits);
    if (LaneEvents* events = routers_.events(); events && lane.reader == Reader::kRouter) {
      events->counter().pass(events->buffer(lane), flits);
    }
  }
  const Lane& last = lanes_[stream.lanes.front()];
  for (const std::uint64_t* data : on_the_way) receivers_.accept_early(last, data);
  const std::uint64_t direct = flits - on_the_way.size();
  receivers_.accept_payload(last, direct, senders_.take_payload(packet, direct));
  for (std::uint64_t* data : on_the_way) senders_.refill(stream.tag, data);
}

}  // namespace flitcube
