#pragma once

#include "sw/topology/kinds/switch_network.h"

namespace flitcube {

// Kim, Dally and Abts, "Flattened Butterfly". The k^n switches are numbered with n digits, and two
// are linked if they differ in one. Each has `c` endpoints. A route sets the digits from the lowest
// up.
class FlattenedButterfly {
 public:
  FlattenedButterfly(unsigned k, unsigned n, unsigned c);

  SwitchPlan plan() const;

  // On the way from `at` to another switch, setting the lowest digit first or else the highest.
  NodeId next_switch(NodeId at, NodeId goal, bool lowest_first = true) const;

 private:
  unsigned k_;
  unsigned c_;
  NodeId switches_;
};

}  // namespace flitcube
