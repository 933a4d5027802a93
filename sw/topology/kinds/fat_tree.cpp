#include "sw/topology/kinds/fat_tree.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"
#include "sw/topology/numbers.h"

namespace flitcube {

FatTree::FatTree(unsigned arity, unsigned levels) : arity_(arity), levels_(levels) {
  const std::string name = fmt::format("fattree:{},{}", arity, levels);
  if (arity < 2 || levels == 0) {
    throw InputError(name + " is not valid: K must be 2 or more, and N 1 or more");
  }
  require_within_limits(name, bounded_power(arity, levels - 1) * (std::uint64_t{arity} + levels),
                        std::uint64_t{arity} * (levels > 1 ? 2 : 1));
  while (powers_.size() <= levels) powers_.push_back(powers_.back() * arity);
}

SwitchPlan FatTree::plan() const {
  SwitchPlan plan{consecutive_homes(width(), arity_)};
  for (NodeId child = 0; child < (levels_ - 1) * width(); ++child) {
    for (unsigned parent = 0; parent < arity_; ++parent) {
      plan.links.emplace_back(child, with_digit(child, child / width(), parent) + width());
    }
  }
  // No two targets share a channel on the way down. The target's digit alone would see to that, but
  // would send all of a leaf's traffic to one parent under patterns that exchange digits.
  plan.rule = [tree = *this](SwitchWalk& walk, NodeId target) {
    tree.walk_to(target, walk, [&](unsigned level) {
      unsigned sum = 0;
      for (; level < tree.levels_; ++level) sum += tree.digit(target, level);
      return sum % tree.arity_;
    });
  };
  return plan;
}

std::unique_ptr<Topology> make_fat_tree(std::string_view arguments, unsigned vcs) {
  const std::vector<unsigned> sizes = numbers_in(arguments, ',');
  if (sizes.size() != 2) return nullptr;
  return make_switch_network(fmt::format("fattree:{},{}", sizes[0], sizes[1]),
                             FatTree(sizes[0], sizes[1]).plan(), vcs);
}

}  // namespace flitcube
