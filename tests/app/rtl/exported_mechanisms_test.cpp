#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "models/fabric/pin_trace.h"
#include "sw/base/random.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/app/rtl/scripted_fabric.h"
#include "tests/support/networks.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

// All start at once, and take the virtual networks in turn. Those of network 0 adapt, if routers
// can. The others drop copies.
std::vector<ScriptedPacket> crowd_of_packets(const Topology& topology, const RouterConfig& router) {
  Random random(1);
  std::vector<ScriptedPacket> packets;
  while (packets.size() < 20 * std::size_t{router.vnets}) {
    const NodeId source = random.below(topology.node_count());
    Route route = topology.route(source, random.below(topology.node_count()));
    if (route.empty()) continue;
    const bool adapts = router.adaptive && packets.size() % router.vnets == 0;
    if (adapts && random.chance(0.5)) std::ranges::reverse(route);
    for (Hop& hop : route) {
      hop.vc_class = adapts ? VcClass::kAdaptive : VcClass::kAny;
      hop.drops_copy = router.multicast && !adapts && &hop != route.data() && random.chance(0.7);
    }
    packets.push_back({.source = source,
                       .route = route,
                       .payload_flits = static_cast<std::uint32_t>(random.below(5))});
  }
  return packets;
}

// The raw fabric gets the flits that the model's nodes sent, each port's without a pause. So its
// own interfaces decide when they enter.
void expect_models_beats(const Topology& topology, Config config) {
  RouterConfig& router = config.router;
  router.flit_bytes = 1;
  router.vc_choice = VcChoice::kKept;
  FabricOptions options{.trace = true, .trace_pins = true, .accounts = router.vnets};
  options.vnets.resize(router.vnets);
  std::iota(options.vnets.begin(), options.vnets.end(), 0);
  const ScriptedRun model =
      run_script(topology, config, crowd_of_packets(topology, router), options);
  ASSERT_THAT(model.verdict.failures, testing::IsEmpty());
  EXPECT_GT(model.verdict.counters.blocked_cycles, 0U);

  const unsigned links = topology.port_count();
  const auto beats_of = [&](const std::vector<PinSample>& samples) {
    std::vector<ScriptedFabric::Beat> beats;
    for (const auto& [cycle, node, channel, flit, back] : samples) {
      if (!flit.valid || channel < links) continue;
      const unsigned sender = flit.vc / router.vcs * topology.node_count() + node;
      beats.push_back({sender * router.local_channels(links) + channel - links,
                       fmt::format("{:02x}", flit.data[0] & 0xff), "1", flit.tail,
                       flit.vc % router.vcs, flit.length, cycle + config.node.eject_cycles});
    }
    return beats;
  };
  const auto lines_of = [](const std::vector<ScriptedFabric::Beat>& beats) {
    std::set<std::string> lines;
    for (const auto& [port, data, keep, is_last, id, aside, cycle] : beats) {
      lines.insert(fmt::format("{:4}: {} {} {} {} {}", cycle, port, data, is_last, id, aside));
    }
    return lines;
  };
  ScriptedFabric fabric(topology, config, ScriptedFabric::Top::kRaw);
  fabric.script = beats_of(model.trace.pins->inputs);
  const ScriptedFabric::Outcome outcome = fabric.run(0, 0);
  EXPECT_THAT(outcome.errors, testing::IsEmpty());
  EXPECT_THAT(lines_of(outcome.beats),
              testing::ContainerEq(lines_of(beats_of(model.trace.pins->outputs))));
}

TEST(RawFabric, RanksVirtualNetworksAndDropsCopiesInTheModelsCycles) {
  expect_models_beats(*make_topology("mesh:4"), {.router = {.buffer_flits = 3,
                                                            .vnets = 3,
                                                            .priority = VnetPriority::kStrict,
                                                            .starvation_limit = 3,
                                                            .multicast = true}});
  expect_models_beats(
      *make_topology("mesh:3"),
      {.router = {.switching = Switching::kCutThrough, .vnets = 2, .multicast = true}});
}

TEST(RawFabric, AdaptsInTheModelsCycles) {
  expect_models_beats(
      Hypercube(2),
      {.router = {
           .buffer_flits = 2, .vcs = 2, .ports = Ports::kOne, .vnets = 2, .adaptive = true}});
  expect_models_beats(Hypercube(2), {.router = {.buffer_flits = 2,
                                                .switching = Switching::kCircuit,
                                                .vcs = 2,
                                                .vnets = 2,
                                                .priority = VnetPriority::kStrict,
                                                .multicast = true,
                                                .adaptive = true},
                                     .node = {.inject_cycles = 2}});
}

TEST(RawFabric, ReportsACopyOrHopsThatItsFirstRouterCannotGive) {
  ScriptedFabric fabric(Hypercube(2),
                        {.router = {.flit_bytes = 2,
                                    .vcs = 2,
                                    .vc_choice = VcChoice::kKept,
                                    .multicast = true,
                                    .adaptive = true}},
                        ScriptedFabric::Top::kRaw);
  // From node 0, a copy before link 0. From node 3 by link 0, an adaptive hop by link 1.
  fabric.add(0, {0b011'1'00'01, 0}, 0, 0);
  fabric.add(6, {0, 0b10}, 0, 0);
  EXPECT_THAT(fabric.run(0, 0).errors,
              testing::ElementsAre(testing::Pair("no_link 0", 1), testing::Pair("no_link 3", 1)));
}

TEST(ExportedStreams, OfOneVirtualNetworkPassThoseOfAnotherThatIsStuck) {
  const ScriptedFabric::Bytes urgent{1, 2, 3, 4, 5};
  ScriptedFabric fabric(Hypercube(1), {.router = {.buffer_flits = 2, .vnets = 2}});
  fabric.add(0, ScriptedFabric::Bytes(200), 0, 1);
  for (unsigned packet = 0; packet < 9; ++packet) fabric.add(2, urgent, 0, 1);
  const ScriptedFabric::Outcome outcome = fabric.run(0, 0, 2);
  EXPECT_THAT(outcome.errors, testing::ElementsAre(testing::Pair("hangs 0", 1)));
  EXPECT_EQ(outcome.streams.at({0, 3, 0}), std::vector(9, urgent));
}

// On four nodes, TDEST is {kind, two bits of target}.
constexpr unsigned kToAllOnTheWay = 1 << 2;
constexpr unsigned kInAnyOrder = 2 << 2;

TEST(ExportedStreams, MulticastToEveryEndpointOnTheirRoute) {
  ScriptedFabric fabric(*make_topology("mesh:4"), {.router = {.multicast = true}});
  const ScriptedFabric::Bytes far{1, 2, 3, 4, 5}, near{6}, alone{7};
  fabric.add(0, far, 0, kToAllOnTheWay | 3);
  fabric.add(3, near, 1, kToAllOnTheWay | 1);
  fabric.add(3, alone, 0, 0);
  fabric.add(2, alone, 0, kInAnyOrder | 0);
  const ScriptedFabric::Outcome outcome = fabric.run(20, 40);
  EXPECT_THAT(outcome.errors, testing::ElementsAre(testing::Pair("no_target 2", 1)));
  EXPECT_EQ(outcome.streams, (decltype(outcome.streams){{{0, 1, 0}, {far}},
                                                        {{0, 2, 0}, {far}},
                                                        {{0, 3, 0}, {far}},
                                                        {{3, 2, 1}, {near}},
                                                        {{3, 1, 1}, {near}},
                                                        {{3, 0, 0}, {alone}}}));
}

TEST(ExportedStreams, OvertakeOnlyWhereTheirTdestAllowsIt) {
  ScriptedFabric fabric(Hypercube(2),
                        {.router = {.flit_bytes = 1,
                                    .vcs = 2,
                                    .ports = Ports::kOne,
                                    .vc_choice = VcChoice::kKept,
                                    .adaptive = true}},
                        ScriptedFabric::Top::kStreams, true);
  std::vector<ScriptedFabric::Bytes> packets;
  for (unsigned number = 0; number < 24; ++number) {
    packets.emplace_back(1 + number * 7 % 5, number);
    fabric.add(0, packets.back(), 0, kInAnyOrder | 3);
    fabric.add(1, packets.back(), 0, 3);
  }
  const ScriptedFabric::Outcome outcome = fabric.run(0, 50);
  EXPECT_EQ(outcome.streams.at({1, 3, 0}), packets);
  EXPECT_NE(outcome.streams.at({0, 3, 0}), packets);
  EXPECT_THAT(outcome.streams.at({0, 3, 0}), testing::UnorderedElementsAreArray(packets));
}

}  // namespace
}  // namespace flitcube
