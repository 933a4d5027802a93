#pragma once

#include <optional>

#include "models/fabric/observations.h"
#include "models/router/wires.h"

namespace flitcube {

// What a router drives on one of its channels.
struct ChannelOutputs {
  const FlitWires& flit;
  const CreditWires& credits;
};

// The first field in which two routers differ, less its cycle and node.
std::optional<Mismatch> output_difference(unsigned channel, unsigned link_ports,
                                          ChannelOutputs expected, ChannelOutputs found);

}  // namespace flitcube
