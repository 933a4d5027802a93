#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sw/base/random.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

struct PacketDue {
  // kNever once there are no more.
  Cycle cycle = kNever;
  NodeId source = 0;
  // Nothing leaves it to the pattern.
  std::optional<NodeId> target;
  // No packet: a source that has been silent for long only says so, if it has no horizon.
  bool is_void = false;
};

// When nodes make packets. Each draws the gap to the next packet, so idle cycles cost nothing.
class Arrivals {
 public:
  virtual ~Arrivals() = default;
  // In order of cycle.
  virtual PacketDue next() = 0;
};

// Rates are long-run packets per node per cycle, and no arrival comes at or after `horizon`.
// kMaxTrafficCycles stands for none.
std::unique_ptr<Arrivals> steady_arrivals(NodeId nodes, double rate, Cycle horizon, Random random);
// Throws InputError if a node that is on would have to exceed kMaxTrafficRate.
std::unique_ptr<Arrivals> bursty_arrivals(NodeId nodes, double rate, Burst burst, Cycle horizon,
                                          Random random);
// A source makes at most one packet a cycle; earlier flows come first.
std::unique_ptr<Arrivals> flow_arrivals(NodeId nodes, const std::vector<Flow>& flows, Cycle horizon,
                                        Random random);

}  // namespace flitcube
