#include "sw/topology/kinds/dragonfly.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"
#include "sw/topology/numbers.h"

namespace flitcube {

Dragonfly::Dragonfly(unsigned p, unsigned a, unsigned h) : p_(p), a_(a), h_(h) {
  const std::string name = fmt::format("dragonfly:{},{},{}", p, a, h);
  if (p == 0 || a == 0 || h == 0) {
    throw InputError(name + " is not valid: P, A and H must be 1 or more");
  }
  require_within_limits(name, std::uint64_t{groups()} * a * (p + 1), std::uint64_t{p} + a - 1 + h);
}

NodeId Dragonfly::next_switch(NodeId at, NodeId goal) const {
  if (group_of(at) == group_of(goal)) return goal;
  const NodeId exit = gateway(group_of(at), group_of(goal));
  return at != exit ? exit : gateway(group_of(goal), group_of(at));
}

SwitchPlan Dragonfly::plan() const {
  SwitchPlan plan{.homes = consecutive_homes(groups() * a_, p_), .takes_classes = a_ > 1};
  for (NodeId low = 0; low < groups() * a_; ++low) {
    for (NodeId high = low + 1; group_of(high) == group_of(low); ++high) {
      plan.links.emplace_back(low, high);
    }
  }
  for (NodeId high = 0; high < groups(); ++high) {
    for (NodeId low = 0; low < high; ++low) {
      plan.links.emplace_back(gateway(low, high), gateway(high, low));
    }
  }
  // Only a hop towards a global link and one away from it have to be kept apart: the first takes
  // the lower class, and the second the upper. A few pairs could save a hop by two global links.
  plan.rule = [fly = *this](SwitchWalk& walk, NodeId target) {
    const NodeId goal = walk.switch_of(target);
    const bool is_far = fly.group_of(walk.at()) != fly.group_of(goal);
    while (walk.at() != goal) {
      const NodeId next = fly.next_switch(walk.at(), goal);
      const bool is_free = !is_far || fly.group_of(next) != fly.group_of(walk.at());
      walk.go(next, is_free ? VcClass::kAny : next == goal ? VcClass::kUpper : VcClass::kLower);
    }
  };
  return plan;
}

std::unique_ptr<Topology> make_dragonfly(std::string_view arguments, unsigned vcs) {
  const std::vector<unsigned> sizes = numbers_in(arguments, ',');
  if (sizes.size() != 3) return nullptr;
  return make_switch_network(fmt::format("dragonfly:{},{},{}", sizes[0], sizes[1], sizes[2]),
                             Dragonfly(sizes[0], sizes[1], sizes[2]).plan(), vcs);
}

}  // namespace flitcube
