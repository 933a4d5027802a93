#include "models/fast/planes/stream_skipper.h"

#include <algorithm>
#include <map>
#include <utility>

namespace flitcube::sliced {

StreamSkipper::StreamSkipper(FabricState& state, Ledger& ledger, EnergyWatch* energy,
                             SourceQueues& sources, Sinks& sinks, Payloads& payloads,
                             std::uint64_t settle_ticks)
    : state_(state),
      shape_(state.shape),
      ledger_(ledger),
      energy_(energy),
      sources_(sources),
      sinks_(sinks),
      payloads_(payloads),
      settle_ticks_(settle_ticks) {}

Cycle StreamSkipper::try_skip(Cycle limit) {
  if (std::exchange(changes_, state_.clock.changes) != state_.clock.changes) restart();
  // By then the credits of packets that have passed are back, so blocks not watched are at rest.
  if (++steady_ticks_ < settle_ticks_) return 0;
  if (steady_ticks_ == settle_ticks_) {
    period_ = 0;
    take_snapshot();
    return 0;
  }
  if (period_ == 0) search();
  if (period_ == 0) return 0;
  if (steady_ticks_ == reading_tick_) take_readings();
  if (steady_ticks_ != reading_tick_ + period_) return 0;
  const std::uint64_t periods = periods_possible(limit);
  if (periods == 0) return 0;
  move_bytes(periods);
  repeat(periods);
  return periods * period_;
}

void StreamSkipper::search() {
  if (!state_repeats()) {
    if (steady_ticks_ == 2 * snapshot_tick_) take_snapshot();
    return;
  }
  period_ = steady_ticks_ - snapshot_tick_;
  // A flit's energy goes by when it came, so those in the buffers must have come within periods.
  const unsigned to_flush = shape_.router.buffer_flits + shape_.router.stages + 2;
  reading_tick_ = steady_ticks_ + (energy_ != nullptr ? to_flush * period_ : 0);
}

void StreamSkipper::take_snapshot() {
  blocks_.clear();
  parts_.clear();
  planes_.clear();
  for (unsigned block = 0; block < shape_.blocks; ++block) {
    const Word* const words = state_.planes.block(block);
    Word known = 0;
    for (const LaneFacts& lane : shape_.facts) {
      known |= words[lane.input_word + kKnown * kGroupChannels];
    }
    if (known == 0) continue;
    const auto watch = [&](unsigned first, unsigned end) {
      parts_.emplace_back(words + first * kGroupChannels, words + end * kGroupChannels);
      planes_.insert(planes_.end(), parts_.back().begin(), parts_.back().end());
    };
    for (unsigned row = 0; row < shape_.outputs; row += shape_.layout.input_planes) {
      watch(row, row + shape_.layout.rest);
    }
    watch(shape_.outputs, state_.way_table.block_planes);
    blocks_.push_back(block);
  }
  wires_.clear();
  state_.links.describe(wires_);
  snapshot_tick_ = steady_ticks_;
  last_to_differ_ = {};
}

// Starts with the word that differed last time, which mostly still does.
bool StreamSkipper::state_repeats() {
  if (blocks_.empty()) return false;
  if (last_to_differ_.first != nullptr && *last_to_differ_.first != *last_to_differ_.second) {
    return false;
  }
  const Word* then = planes_.data();
  for (const std::span<const Word> part : parts_) {
    if (!std::equal(part.begin(), part.end(), then)) {
      last_to_differ_ = std::mismatch(part.data(), part.data() + part.size(), then);
      return false;
    }
    then += part.size();
  }
  scratch_.clear();
  state_.links.describe(scratch_);
  return scratch_ == wires_;
}

void StreamSkipper::take_readings() {
  readings_.clear();
  for (const unsigned block : blocks_) {
    state_.planes.for_each_input(block, kKnown, [&](NodeId node, unsigned lane) {
      Reading reading{node, lane, state_.parcels.remaining(node, lane)};
      if (ledger_.counts_by_lane()) reading.waits = ledger_.waits(state_.parcels.id_of(node, lane));
      if (energy_ != nullptr && lane < shape_.first_sink) {
        reading.events = energy_->counter().events(energy_->buffer(node, lane));
      }
      readings_.push_back(reading);
    });
  }
  totals_ = ledger_.totals;
  flits_ = state_.context.scoreboard.totals;
}

std::uint32_t StreamSkipper::moved(const Reading& reading) const {
  return reading.remaining - state_.parcels.remaining(reading.node, reading.lane);
}

// Every tail stays where it is, with a flit before it.
std::uint64_t StreamSkipper::periods_possible(Cycle limit) const {
  std::uint64_t most = limit / period_;
  bool moves = false;
  for (const Reading& reading : readings_) {
    const std::uint32_t flits = moved(reading);
    if (flits == 0) continue;
    moves = true;
    most = std::min<std::uint64_t>(most, (std::max(reading.remaining - flits, 2U) - 2) / flits);
  }
  return moves ? most : 0;
}

void StreamSkipper::move_bytes(std::uint64_t periods) {
  const auto is_moving = [&](const Reading& reading) {
    return state_.planes.input(reading.node, reading.lane)[kWatched] && moved(reading) != 0;
  };
  const auto tag_of = [&](const Reading& reading) {
    return state_.parcels.queue(reading.node, reading.lane).tag;
  };
  std::multimap<Tag, const Reading*> targets;
  for (const Reading& sink : readings_) {
    if (sink.lane < shape_.first_source && is_moving(sink)) targets.emplace(tag_of(sink), &sink);
  }
  for (const Reading& source : readings_) {
    if (source.lane < shape_.first_source || !is_moving(source)) continue;
    const Tag tag = tag_of(source);
    const auto flits = static_cast<std::uint32_t>(moved(source) * periods);
    const std::uint32_t first = sources_.flits_read(state_.context.scoreboard[tag]);
    const auto bytes = sources_.take_payload(state_.context.scoreboard[tag], flits);
    for (auto [target, end] = targets.equal_range(tag); target != end; ++target) {
      sinks_.take_payload(target->second->node, target->second->lane, flits, first, bytes);
    }
    targets.erase(tag);
    payloads_.store(tag, first, bytes);
  }
  // The tails of these have left their sources, and the next packets keep the buffers as full.
  for (const auto& [tag, sink] : targets) {
    for (std::uint64_t flits = moved(*sink) * periods; flits != 0; --flits)
      sinks_.on_flit(sink->node, sink->lane);
  }
}

void StreamSkipper::repeat(std::uint64_t periods) {
  const auto add = [periods](std::uint64_t& count, std::uint64_t before) {
    count += (count - before) * periods;
  };
  for (const Reading& reading : readings_) {
    const auto [node, lane] = std::pair(reading.node, reading.lane);
    const std::uint32_t flits = moved(reading) * periods;
    state_.parcels.set_remaining(node, lane, state_.parcels.remaining(node, lane) - flits);
    if (lane >= shape_.first_sink) continue;
    if (ledger_.counts_by_lane()) {
      LaneWaits& waits = ledger_.waits(state_.parcels.id_of(node, lane));
      add(waits.blocked, reading.waits.blocked);
      add(waits.starved, reading.waits.starved);
    }
    if (energy_ != nullptr) {
      energy_->counter().repeat(energy_->buffer(node, lane), reading.events, periods);
      energy_->counter().pass(energy_->buffer(node, lane), flits);
    }
  }
  Counters period = ledger_.totals.counters - totals_.counters;
  period.skipped_cycles = period_;
  ledger_.totals.counters += period * periods;
  add(ledger_.totals.copied_flits, totals_.copied_flits);
  add(state_.context.scoreboard.totals.flits_sent, flits_.flits_sent);
  add(state_.context.scoreboard.totals.flits_received, flits_.flits_received);
}

}  // namespace flitcube::sliced
