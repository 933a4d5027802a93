#include "models/monitor/violation.h"

#include <fmt/format.h>

namespace flitcube {

std::string port_name(Side side, unsigned channel, unsigned links) {
  const bool is_input = side == Side::kInput;
  if (channel < links) return fmt::format("{} link {}", is_input ? "input" : "output", channel);
  return fmt::format("{} {}", is_input ? "injection" : "ejection", channel - links);
}

std::string describe(const Violation& violation, const Topology& topology, NodeId node) {
  std::string port = port_name(violation.side, violation.channel, topology.port_count());
  if (violation.channel < topology.port_count()) {
    if (const auto far = topology.reverse({node, static_cast<Port>(violation.channel)})) {
      port += violation.side == Side::kInput ? fmt::format(" ({}->{})", far->node, node)
                                             : fmt::format(" ({}->{})", node, far->node);
    }
  }
  return fmt::format("node {}, {}, cycle {}: {}", node, port, violation.cycle, violation.text);
}

}  // namespace flitcube
