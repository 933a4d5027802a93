#include "sw/topology/kinds/banyan_hypercube.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "sw/base/input_error.h"
#include "sw/topology/numbers.h"

namespace flitcube {

BanyanHypercube::BanyanHypercube(unsigned levels, unsigned digits, unsigned spread)
    : geometry_{levels, digits, static_cast<unsigned>(std::countr_zero(spread))} {
  const auto refusal = [&](const std::string& rule) {
    return InputError(fmt::format("bh:{},{},{} is not valid: {}", levels, digits, spread, rule));
  };
  if (spread < 2 || !std::has_single_bit(spread)) {
    throw refusal("s must be a power of two, 2 or more");
  }
  if (levels == 0 || levels > digits + 1) throw refusal("h must be from 1 to k+1");
  if (geometry_.address_bits() > kMaxDimensions || node_count() > kMaxNodes) {
    throw refusal(fmt::format("its h*s^k nodes are past the limit of {}", kMaxNodes));
  }
  if (port_count() > kMaxPorts) {
    throw refusal(
        fmt::format("its routers need {} ports, past the limit of {}", port_count(), kMaxPorts));
  }
}

std::string BanyanHypercube::name() const {
  return fmt::format("bh:{},{},{}", geometry_.levels, geometry_.digits, spread());
}

unsigned BanyanHypercube::port_count() const {
  return std::max(geometry_.address_bits() + std::min(geometry_.levels - 1, 2U) * spread(), 1U);
}

std::optional<Channel> BanyanHypercube::reverse(Channel channel) const {
  const unsigned bits = geometry_.address_bits();
  if (channel.port < bits) return Channel{channel.node ^ NodeId{1} << channel.port, channel.port};
  const unsigned group = (channel.port - bits) >> geometry_.digit_bits;
  const unsigned level = channel.node >> bits;
  const unsigned far_level = group == level % 2 ? level + 1 : level - 1;
  if (group > 1 || far_level >= geometry_.levels) return std::nullopt;
  const NodeId flips = (channel.port - bits) % spread()
                       << std::min(level, far_level) * geometry_.digit_bits;
  return Channel{channel.node ^ flips ^ (level ^ far_level) << bits, channel.port};
}

void BanyanHypercube::append_route(NodeId source, NodeId target, Route& route) const {
  const unsigned bits = geometry_.address_bits();
  const unsigned digit_bits = geometry_.digit_bits;
  const unsigned from = source >> bits;
  const unsigned to = target >> bits;
  const unsigned low = std::min(from, to);
  const unsigned high = std::max(from, to);
  const NodeId differences = (source ^ target) & ((NodeId{1} << bits) - 1);
  const NodeId crossed = (NodeId{1} << high * digit_bits) - (NodeId{1} << low * digit_bits);
  for (NodeId flips = differences & ~crossed; flips != 0; flips &= flips - 1) {
    route.push_back({static_cast<Port>(std::countr_zero(flips))});
  }
  for (unsigned step = 0; step < high - low; ++step) {
    const unsigned digit = from < to ? low + step : high - 1 - step;
    const NodeId flips = differences >> digit * digit_bits & (spread() - 1);
    route.push_back({static_cast<Port>(bits + digit % 2 * spread() + flips)});
  }
}

std::unique_ptr<Topology> make_banyan_hypercube(std::string_view arguments, unsigned /*vcs*/) {
  const std::vector<unsigned> sizes = numbers_in(arguments, ',');
  if (sizes.size() != 3) return nullptr;
  return std::make_unique<BanyanHypercube>(sizes[0], sizes[1], sizes[2]);
}

}  // namespace flitcube
