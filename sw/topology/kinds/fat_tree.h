#pragma once

#include <vector>

#include "sw/topology/kinds/switch_network.h"

namespace flitcube {

// The k-ary n-tree of Petrini and Vanneschi: n levels of k^(n-1) switches, from the leaves up. A
// switch of level l is linked to the k of level l+1 whose place differs from its own in digit l
// at most.
class FatTree {
 public:
  FatTree(unsigned arity, unsigned levels);

  SwitchPlan plan() const;

  // Climbs until `target` is below, from level l to the parent that `choose(l)` numbers from 0 to
  // k-1. From there, there is one way down.
  template <typename Choose>
  void walk_to(NodeId target, SwitchWalk& walk, Choose choose) const {
    unsigned level = walk.at() / width();
    for (; walk.at() % width() / powers_[level] != target / powers_[level + 1]; ++level) {
      walk.go(with_digit(walk.at(), level, choose(level)) + width());
    }
    for (; level > 0; --level) {
      walk.go(with_digit(walk.at(), level - 1, digit(target, level)) - width());
    }
  }

 private:
  NodeId width() const { return powers_[levels_ - 1]; }
  unsigned digit(NodeId number, unsigned index) const { return number / powers_[index] % arity_; }
  NodeId with_digit(NodeId number, unsigned index, unsigned value) const {
    return number + (value - digit(number, index)) * powers_[index];
  }

  unsigned arity_;
  unsigned levels_;
  // Of k, from 0 to n.
  std::vector<NodeId> powers_{1};
};

}  // namespace flitcube
