#include "sw/topology/wiring.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"

namespace flitcube {

unsigned Wiring::router_channels(NodeId node) const {
  return topology_.has_router(node) ? link_ports_ + interface_channels(node) : 0;
}

unsigned Wiring::interface_channels(NodeId node) const {
  if (node >= topology_.endpoint_count()) return 0;
  return topology_.has_router(node) ? locals_ : 1;
}

std::optional<Wire> Wiring::wire_from(Terminal from) const {
  const bool is_local =
      from.is_router ? from.channel >= link_ports_ : topology_.has_router(from.node);
  if (!is_local) return link_from({from.node, from.channel});
  const unsigned channel = from.is_router ? from.channel - link_ports_ : link_ports_ + from.channel;
  return Wire{from, {from.node, static_cast<Port>(channel), !from.is_router}};
}

std::optional<Wire> Wiring::link_from(Channel channel) const {
  const std::optional<Channel> far = topology_.reverse(channel);
  if (!far) return std::nullopt;
  const LinkTraits traits = topology_.link_traits(channel);
  if (traits.cycles > kMaxWireCycles || traits.cycles_per_flit == 0 ||
      traits.cycles_per_flit > kMaxCyclesPerFlit) {
    throw InputError(fmt::format(
        "the link at port {} of node {} must take at most {} cycles, and 1 to {} cycles a flit",
        channel.port, channel.node, kMaxWireCycles, kMaxCyclesPerFlit));
  }
  Wire wire{.from = {channel.node, channel.port, topology_.has_router(channel.node)},
            .to = {far->node, far->port, topology_.has_router(far->node)},
            .link = channel};
  // The link of a plugged endpoint stands for local channels, so only its traits lengthen it.
  wire.timing = {wire.is_hop() ? link_ : LinkConfig{}, traits.cycles_per_flit};
  if (traits.cycles != 0) wire.timing.wire.cycles = traits.cycles;
  return wire;
}

}  // namespace flitcube
