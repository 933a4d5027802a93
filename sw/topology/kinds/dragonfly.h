#pragma once

#include "sw/topology/kinds/switch_network.h"

namespace flitcube {

// Kim et al., "Technology-Driven, Highly-Scalable Dragonfly Topology". A group is `a` switches that
// are all linked, each with `p` endpoints and `h` global links. Each two of the a*h+1 groups share
// one link: a group's global links lead to the other groups in order, `h` from each switch.
class Dragonfly {
 public:
  Dragonfly(unsigned p, unsigned a, unsigned h);

  SwitchPlan plan() const;

  NodeId group_of(NodeId at) const { return at / a_; }
  // On the way from `at` to another switch, by one global link at most.
  NodeId next_switch(NodeId at, NodeId goal) const;

 private:
  NodeId groups() const { return a_ * h_ + 1; }
  // The switch of `group` that is linked to the `other`.
  NodeId gateway(NodeId group, NodeId other) const {
    return group * a_ + (other < group ? other : other - 1) / h_;
  }

  unsigned p_;
  unsigned a_;
  unsigned h_;
};

}  // namespace flitcube
