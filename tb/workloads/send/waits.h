#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sw/base/types.h"

namespace flitcube {

// Which items wait for which events. An event is forgotten once all that wait for it have heard of
// it, so a stream of any length costs memory only for what is open.
template <typename Event>
class Waits {
 public:
  // So many times will add() name the event, or has already.
  void expect(const Event& event, std::uint64_t waiters) {
    if (waiters != 0) awaited_[event].unadded_waiters += static_cast<std::int64_t>(waiters);
  }

  // If all of `events` have happened, returns the cycle of the last; 0 if there are none.
  template <typename Events>
  std::optional<Cycle> add(std::uint64_t item, const Events& events) {
    Cycle last = 0;
    std::size_t missing = 0;
    for (const Event& event : events) {
      Awaited& awaited = awaited_[event];
      --awaited.unadded_waiters;
      if (awaited.happened == kNever) {
        awaited.items.push_back(item);
        ++missing;
        continue;
      }
      last = std::max(last, awaited.happened);
      if (awaited.unadded_waiters == 0) awaited_.erase(event);
    }
    if (missing == 0) return last;
    missing_[item] = missing;
    return std::nullopt;
  }

  // Calls `release` with each item that waits for nothing more, in the order of their adding.
  template <typename Release>
  void happen(const Event& event, Cycle now, Release release) {
    const auto awaited = awaited_.find(event);
    if (awaited == awaited_.end()) return;
    awaited->second.happened = now;
    const std::vector<std::uint64_t> items = std::move(awaited->second.items);
    if (awaited->second.unadded_waiters == 0) awaited_.erase(awaited);
    for (const std::uint64_t item : items) {
      const auto missing = missing_.find(item);
      if (--missing->second != 0) continue;
      missing_.erase(missing);
      release(item);
    }
  }

 private:
  struct Awaited {
    Cycle happened = kNever;
    std::vector<std::uint64_t> items;
    // Below zero while only its waiters are known.
    std::int64_t unadded_waiters = 0;
  };

  std::unordered_map<Event, Awaited> awaited_;
  std::unordered_map<std::uint64_t, std::size_t> missing_;
};

}  // namespace flitcube
