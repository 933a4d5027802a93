#include "sw/topology/wiring.h"

#include <gtest/gtest.h>

#include <set>
#include <tuple>

#include "sw/topology/switched_graph.h"

namespace flitcube {
namespace {

auto key(Terminal end) { return std::tuple(end.node, end.channel, end.is_router); }

// Endpoints 0 and 1 have routers, and endpoint 2 is plugged into switch 3.
std::unique_ptr<Topology> one_of_each() {
  return make_switched_graph("mixed", {{0, 1}, {0, 3}, {1, 3}, {2, 3}}, {3, {2}});
}

TEST(Wiring, GivesEachKindOfNodeItsChannels) {
  const auto network = one_of_each();
  const Wiring wiring(*network, 3, {});
  std::vector<std::pair<unsigned, unsigned>> channels;
  for (const NodeId node : {0, 2, 3}) {
    channels.emplace_back(wiring.router_channels(node), wiring.interface_channels(node));
  }
  EXPECT_EQ(channels, (decltype(channels){{6, 3}, {0, 1}, {3, 0}}));
}

TEST(Wiring, EndsOneWireAtEachTerminalThatDrivesOne) {
  const auto network = one_of_each();
  const Wiring wiring(*network, 3, {});
  std::set<decltype(key({}))> ends;
  wiring.for_each_wire([&](const Wire& wire) {
    EXPECT_TRUE(ends.insert(key(wire.to)).second);
    EXPECT_EQ(key(wiring.wire_from(wire.to).value().to), key(wire.from));
    EXPECT_EQ(wire.link.has_value(), wire.from.node != wire.to.node);
  });
  // Four links, and three local channels at each of two nodes.
  EXPECT_EQ(ends.size(), 2U * (4 + 2 * 3));
}

TEST(Wiring, TimesOnlyHopsByTheLinkSettings) {
  const auto network = one_of_each();
  unsigned hops = 0;
  Wiring(*network, 1, {5, 2}).for_each_wire([&](const Wire& wire) {
    hops += wire.is_hop() ? 1 : 0;
    EXPECT_EQ(wire.timing.flit_cycles(), wire.is_hop() ? 5U : 1U);
    EXPECT_EQ(wire.timing.wire.credit_delay, wire.is_hop() ? 2U : 0U);
  });
  EXPECT_EQ(hops, 6U);
}

}  // namespace
}  // namespace flitcube
