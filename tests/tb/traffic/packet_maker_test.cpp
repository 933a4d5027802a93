#include "tb/workloads/traffic/packet_maker.h"

#include <gmock/gmock.h>

#include "sw/topology/make_topology.h"

namespace flitcube {
namespace {

// A new maker knows no routes. The old one has made each pair's many times.
void expect_routes_of_a_new_maker(const Topology& network, const char* routing) {
  const Fabric fabric(network, {{.vcs = 2}});
  const TrafficSpec spec{.routing = routing};
  PacketMaker old(fabric, spec, Random(1));
  for (unsigned packet = 0; packet < 1000; ++packet) {
    const auto source = static_cast<NodeId>(old.random().below(network.endpoint_count()));
    const auto target = static_cast<NodeId>(old.random().below(network.endpoint_count()));
    PacketMaker fresh(fabric, spec, old.random());
    ASSERT_THAT(old.make(source, target, {4}).route,
                testing::ElementsAreArray(fresh.make(source, target, {4}).route))
        << network.name() << ", " << routing;
    ASSERT_EQ(old.random().next(), fresh.random().next());
  }
}

TEST(PacketMaker, RoutesThatItKeepsChangeNoRouteAndNoDraw) {
  expect_routes_of_a_new_maker(*make_topology("mesh:3x3"), "dor");
  expect_routes_of_a_new_maker(*make_topology("torus:3x3"), "minimal");
  expect_routes_of_a_new_maker(*make_topology("cube:3"), "valiant");
  expect_routes_of_a_new_maker(*make_graph("doubled", {{0, 1}, {0, 1}, {1, 2}}), "dor");
}

}  // namespace
}  // namespace flitcube
