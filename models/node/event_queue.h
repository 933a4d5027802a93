#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "sw/base/types.h"
#include "sw/firmware/registers.h"

namespace flitcube {

// What a node has to tell its core.
struct NodeEvent {
  flitcube_event kind = FLITCUBE_NO_EVENT;
  std::uint32_t at = 0;
  ByteCount bytes = 0;
  NodeId source = 0;
  // A command reaches memory only when its event is taken, so it cannot overwrite the one before.
  std::vector<std::uint8_t> command;
};

// Events by the cycle in which the core can first see them, then by kind, then as they were posted.
// The delays are those of the node in rtl/node, but this queue has no limit.
class EventQueue {
 public:
  // Returns that cycle.
  Cycle post(NodeEvent event, Cycle now) {
    const flitcube_event kind = event.kind;
    const Cycle due = now + cycles_to_show(kind);
    const auto place = events_.emplace(Key{due, kind}, std::move(event));
    if (kind == FLITCUBE_ON_TIMER) timer_ = place;
    return due;
  }

  bool has_event(Cycle now) const {
    return !events_.empty() && events_.begin()->first.first <= now;
  }
  std::optional<Cycle> next_after(Cycle now) const {
    const auto next = events_.lower_bound({now + 1, FLITCUBE_NO_EVENT});
    return next != events_.end() ? std::optional(next->first.first) : std::nullopt;
  }

  // Of the kind FLITCUBE_NO_EVENT, if there is none.
  NodeEvent take(Cycle now) {
    if (!has_event(now)) return {};
    if (timer_ == events_.begin()) timer_.reset();
    return std::move(events_.extract(events_.begin()).mapped());
  }

  void drop_timer() {
    if (timer_) events_.erase(*std::exchange(timer_, std::nullopt));
  }

 private:
  using Key = std::pair<Cycle, flitcube_event>;
  using Events = std::multimap<Key, NodeEvent>;

  static Cycle cycles_to_show(flitcube_event kind) {
    if (kind == FLITCUBE_ON_RECEIVED || kind == FLITCUBE_ON_COPIED) return FLITCUBE_MEMORY_CYCLES;
    // A send is posted in the cycle after its tail has left.
    return kind == FLITCUBE_ON_SENT ? FLITCUBE_EVENT_CYCLES - 1 : FLITCUBE_EVENT_CYCLES;
  }

  Events events_;
  std::optional<Events::iterator> timer_;
};

}  // namespace flitcube
