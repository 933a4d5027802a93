#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "sw/planner/negotiation.h"

namespace flitcube {

// A* over numbered states, at a Negotiation's prices. Its arrays serve one search after another.
class PathSearch {
 public:
  using State = std::uint32_t;

  explicit PathSearch(std::size_t states) : labels_(states) {}

  void restart() {
    ++search_;
    frontier_.clear();
  }

  // `hops_left`, here and below, is a lower bound, and 0 only at a goal.
  void start_at(State state, std::uint32_t cost, unsigned hops_left) {
    offer(state, {search_, cost, state}, hops_left);
  }

  // For `expand` to call, once for each way out of its state.
  void step_to(State state, Resource resource, std::uint32_t price, unsigned hops_left) {
    offer(state, {search_, labels_[current_].cost + price, current_, resource}, hops_left);
  }

  // The resources on the way to the first goal; none if there is no way.
  template <typename Expand>
  Claim run(Expand&& expand) {
    while (!frontier_.empty()) {
      std::pop_heap(frontier_.begin(), frontier_.end(), std::greater<>());
      current_ = static_cast<State>(frontier_.back());
      const std::uint64_t estimate = frontier_.back() >> kStateBits;
      frontier_.pop_back();
      Label& label = labels_[current_];
      if (std::exchange(label.closed, true)) continue;
      if (estimate == label.cost) return way_back();
      expand(current_);
    }
    return {};
  }

  // The resources on the way to the state that is being expanded.
  Claim way_back() const {
    Claim claim;
    for (State state = current_; labels_[state].parent != state; state = labels_[state].parent) {
      claim.push_back(labels_[state].resource);
    }
    std::reverse(claim.begin(), claim.end());
    return claim;
  }

 private:
  static constexpr unsigned kStateBits = 32;
  // Above the base price, so that of many equal ways the search follows one to its end.
  static constexpr std::uint32_t kEstimatePerHop = Negotiation::kBasePrice * 5 / 4;

  struct Label {
    std::uint32_t search = 0;
    std::uint32_t cost = 0;
    State parent = 0;
    Resource resource = 0;
    bool closed = false;
  };

  void offer(State state, const Label& label, unsigned hops_left) {
    Label& known = labels_[state];
    if (known.search == search_ && (known.closed || known.cost <= label.cost)) return;
    known = label;
    frontier_.push_back(std::uint64_t{label.cost + hops_left * kEstimatePerHop} << kStateBits |
                        state);
    std::push_heap(frontier_.begin(), frontier_.end(), std::greater<>());
  }

  std::vector<Label> labels_;
  // A heap of estimates, each above its state.
  std::vector<std::uint64_t> frontier_;
  std::uint32_t search_ = 0;
  State current_ = 0;
};

}  // namespace flitcube
