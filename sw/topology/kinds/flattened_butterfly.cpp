#include "sw/topology/kinds/flattened_butterfly.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"
#include "sw/topology/numbers.h"

namespace flitcube {

FlattenedButterfly::FlattenedButterfly(unsigned k, unsigned n, unsigned c)
    : k_(k), c_(c), switches_(bounded_power(k, n)) {
  const std::string name = fmt::format("flatfly:{},{},{}", k, n, c);
  if (k < 2 || n == 0 || c == 0) {
    throw InputError(name + " is not valid: K must be 2 or more, and N and C 1 or more");
  }
  require_within_limits(name, std::uint64_t{switches_} * (c + 1), c + std::uint64_t{n} * (k - 1));
}

NodeId FlattenedButterfly::next_switch(NodeId at, NodeId goal, bool lowest_first) const {
  NodeId stride = lowest_first ? 1 : switches_ / k_;
  while (at / stride % k_ == goal / stride % k_) stride = lowest_first ? stride * k_ : stride / k_;
  return at + (goal / stride % k_ - at / stride % k_) * stride;
}

SwitchPlan FlattenedButterfly::plan() const {
  SwitchPlan plan{consecutive_homes(switches_, c_)};
  for (NodeId low = 0; low < switches_; ++low) {
    for (NodeId stride = 1; stride < switches_; stride *= k_) {
      for (unsigned gap = 1; low / stride % k_ + gap < k_; ++gap) {
        plan.links.emplace_back(low, low + gap * stride);
      }
    }
  }
  plan.rule = [fly = *this](SwitchWalk& walk, NodeId target) {
    const NodeId goal = walk.switch_of(target);
    while (walk.at() != goal) walk.go(fly.next_switch(walk.at(), goal));
  };
  return plan;
}

std::unique_ptr<Topology> make_flattened_butterfly(std::string_view arguments, unsigned vcs) {
  const std::vector<unsigned> sizes = numbers_in(arguments, ',');
  if (sizes.size() != 3) return nullptr;
  return make_switch_network(fmt::format("flatfly:{},{},{}", sizes[0], sizes[1], sizes[2]),
                             FlattenedButterfly(sizes[0], sizes[1], sizes[2]).plan(), vcs);
}

}  // namespace flitcube
