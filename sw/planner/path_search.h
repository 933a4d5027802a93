#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "sw/planner/frontier.h"
#include "sw/planner/negotiation.h"

namespace flitcube {

// A* over numbered states, at a Negotiation's prices. Its arrays serve one search after another.
class PathSearch {
 public:
  using State = std::uint32_t;

  explicit PathSearch(std::size_t states) : limits_(states, kUnreached), links_(states) {}

  void restart() {
    for (const Frontier::Entry& entry : frontier_.added()) limits_[entry.state] = kUnreached;
    frontier_.clear();
  }

  // `hops_left`, here and below, is a lower bound, and 0 only at a goal.
  void start_at(State state, std::uint32_t cost, unsigned hops_left) {
    if (cost + 1 < limits_[state]) reach(state, cost, {state}, hops_left);
  }

  // Whether a step from the state that is being expanded is the cheapest way to `state` so far.
  bool gains(State state, std::uint32_t price) const { return cost_ + price + 1 < limits_[state]; }

  // For `expand` to call, once for each way out of its state that may gain.
  void step_to(State state, Resource resource, std::uint32_t price, unsigned hops_left) {
    if (gains(state, price)) reach(state, cost_ + price, {current_, resource}, hops_left);
  }

  // The resources on the way to the first goal; none if there is no way.
  template <typename Expand>
  Claim run(Expand&& expand) {
    const auto is_open = [&](State state) { return limits_[state] != kClosed; };
    for (Frontier::Entry entry; frontier_.take(entry, is_open);) {
      current_ = entry.state;
      if (!is_open(current_)) continue;
      cost_ = std::exchange(limits_[current_], kClosed) - 1;
      if (entry.estimate == cost_) return way_back();
      expand(current_);
    }
    return {};
  }

  // The resources on the way to the state that is being expanded.
  Claim way_back() const {
    Claim claim;
    for (State state = current_; links_[state].parent != state; state = links_[state].parent) {
      claim.push_back(links_[state].resource);
    }
    std::reverse(claim.begin(), claim.end());
    return claim;
  }

 private:
  // Above the base price, so that of many equal ways the search follows one to its end.
  static constexpr std::uint32_t kEstimatePerHop = Negotiation::kBasePrice * 5 / 4;
  static constexpr std::uint32_t kClosed = 0;
  static constexpr std::uint32_t kUnreached = ~0U;

  struct Link {
    State parent = 0;
    Resource resource = 0;
  };

  void reach(State state, std::uint32_t cost, Link link, unsigned hops_left) {
    limits_[state] = cost + 1;
    links_[state] = link;
    frontier_.add(cost + hops_left * kEstimatePerHop, state);
  }

  // One more than the cost of each state, so that one comparison tells whether a step gains.
  std::vector<std::uint32_t> limits_;
  std::vector<Link> links_;
  Frontier frontier_;
  State current_ = 0;
  std::uint32_t cost_ = 0;
};

}  // namespace flitcube
