#pragma once

#include <optional>

#include "sw/base/types.h"

namespace flitcube {

// The port of `from` whose working link leads to `to`. `Network` is a Topology or a ChannelTable.
template <typename Network>
std::optional<Port> port_between(const Network& network, NodeId from, NodeId to) {
  for (unsigned port = 0; port < network.port_count(); ++port) {
    const std::optional<Channel> far = network.reverse({from, static_cast<Port>(port)});
    if (far && far->node == to) return static_cast<Port>(port);
  }
  return std::nullopt;
}

}  // namespace flitcube
