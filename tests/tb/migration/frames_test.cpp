// Paced and reliable moves.
#include <gmock/gmock.h>

#include <set>

#include "sw/planner/move_plan.h"
#include "sw/topology/channel_dependencies.h"
#include "sw/topology/link_table.h"
#include "sw/topology/make_topology.h"
#include "tb/migration/replan.h"
#include "tests/support/random_config.h"

namespace flitcube {
namespace {

constexpr Transport kReliable{.reliable = true};

MovePlan plan_between(const Topology& topology, const char* from, const char* to,
                      Strategy strategy = Strategy::kMultipath) {
  const Geometry geometry = topology.geometry().value();
  return plan_move(topology, parse_partition(geometry, from), parse_partition(geometry, to),
                   strategy);
}

MovePlan plan_at_random(const Topology& topology, NodeId most_nodes, Strategy strategy,
                        Random& random) {
  const std::vector<Partition> places = all_partitions(topology.geometry().value());
  while (true) {
    const Partition from = places[random.below(places.size())];
    const Partition to = places[random.below(places.size())];
    if (from == to || !from.has_shape_of(to) || from.size() > most_nodes) continue;
    return plan_move(topology, from, to, strategy);
  }
}

MigrationResult move_in_frames(Fabric& fabric, const MovePlan& plan, ByteCount bytes,
                               Transport transport) {
  Migration migration = migration_of(plan, bytes);
  migration.transport = transport;
  if (transport.uses_frames()) replan(fabric, migration);
  MigrationResult result = migrate(fabric, migration);
  audit_credits(fabric, result.verdict);
  return result;
}

MigrationResult move_despite(const std::vector<LinkDeath>& deaths, const Topology& topology,
                             const Config& config, const MovePlan& plan, ByteCount bytes) {
  Fabric fabric(topology, config, {.link_deaths = deaths});
  return move_in_frames(fabric, plan, bytes, kReliable);
}

std::set<Edge> links_in_use(const Topology& topology, const MovePlan& plan) {
  std::set<Edge> links;
  for (const NodeMove& move : plan.moves) {
    for (const Route& route : move.routes) {
      const std::vector<NodeId> nodes = topology.nodes_on(move.from, route);
      for (std::size_t hop = 1; hop < nodes.size(); ++hop)
        links.insert(std::minmax(nodes[hop - 1], nodes[hop]));
    }
  }
  return links;
}

TEST(Frames, CarryAnyMoveOnAnyRouterAndResendNothing) {
  const std::array topologies{make_topology("cube:4"), make_topology("bh:3,2,2"),
                              make_topology("bh:2,1,4"),
                              without_links(make_topology("cube:4"), {{0, 1}})};
  for (std::uint64_t seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Topology& topology = *topologies[random.below(topologies.size())];
    Config config = random_config(random);
    config.router.arbiter = Arbiter::kRoundRobin;
    config.router.buffer_flits += config.router.buffers_whole_packets() ? 12 : 0;
    const MovePlan plan =
        plan_at_random(topology, 8, static_cast<Strategy>(random.below(4)), random);
    const auto bytes = one_of<ByteCount>(random, {0, 1, 333, 3000});
    const auto transport = one_of<Transport>(random, {kReliable, {0.3, false}, {0.5, true}});

    Fabric fabric(topology, config);
    const MigrationResult result = move_in_frames(fabric, plan, bytes, transport);
    EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
    EXPECT_EQ(result.bytes_verified, bytes * result.images.size());
    EXPECT_EQ(result.bytes_resent, 0);
  }
}

TEST(Pace, BoundsTheShareOfEveryLink) {
  const auto cube = make_topology("cube:5");
  for (const Strategy strategy : {Strategy::kMultipath, Strategy::kEcube}) {
    for (const Transport transport : {Transport{0.1}, Transport{0.5}, Transport{0.25, true}}) {
      Fabric fabric(*cube, {});
      const MigrationResult result =
          move_in_frames(fabric, plan_between(*cube, "000xx", "1xx11", strategy), 32768, transport);
      ASSERT_TRUE(result.verdict.ok());
      std::uint64_t most = 0;
      for_each_channel(*cube,
                       [&](Channel channel) { most = std::max(most, fabric.flits_sent(channel)); });
      const double share = static_cast<double>(most) / static_cast<double>(result.cycles);
      EXPECT_LT(share, 1.02 * transport.pace);
      EXPECT_GT(share, (strategy == Strategy::kEcube ? 0.5 : 0.8) * transport.pace);
    }
  }
}

// With flits of one byte, header and placement take several each. Cycle by cycle, a death cuts
// every part of a packet, and of an acknowledgement.
TEST(Reliable, SurvivesADeathInAnyCycleInEverySwitchingMode) {
  const auto cube = make_topology("cube:4");
  const MovePlan plan = plan_between(*cube, "000x", "111x");
  for (const Switching switching : {Switching::kWormhole, Switching::kCircuit,
                                    Switching::kCutThrough, Switching::kStoreAndForward}) {
    const Config config{{.flit_bytes = 1, .buffer_flits = 24, .stages = 2, .switching = switching}};
    unsigned runs_that_resent = 0;
    for (Cycle cycle = 0; cycle < 130 && !HasFailure(); ++cycle) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(switching) << " " << cycle);
      const MigrationResult result = move_despite({{0, 2, cycle}}, *cube, config, plan, 90);
      EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
      EXPECT_EQ(result.bytes_verified, 180);
      runs_that_resent += result.bytes_resent > 0 ? 1 : 0;
    }
    EXPECT_GT(runs_that_resent, 60);
  }
}

TEST(Reliable, SurvivesTheDeathOfEachLinkInUse) {
  const auto cube = make_topology("cube:4");
  unsigned deaths = 0;
  for (std::uint64_t seed = 0; seed < 16 && !HasFailure(); ++seed) {
    Random random(seed);
    Config config = random_config(random);
    config.router.switching = static_cast<Switching>(seed % 4);
    config.router.vcs = std::min(config.router.vcs, 3U);
    config.router.flit_bytes = std::min(config.router.flit_bytes, 9U);
    config.router.buffer_flits += config.router.buffers_whole_packets() ? 12 : 0;
    config.link.cycles = std::min(config.link.cycles, 3U);
    const MovePlan plan = plan_at_random(*cube, 4, Strategy::kMultipath, random);
    const ByteCount bytes = 200 * config.router.flit_bytes;
    for (const auto& [a, b] : links_in_use(*cube, plan)) {
      SCOPED_TRACE(testing::Message() << seed << " " << a << "-" << b);
      const MigrationResult result =
          move_despite({{a, b, random.below(150)}}, *cube, config, plan, bytes);
      EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
      EXPECT_EQ(result.bytes_verified, bytes * result.images.size());
      ++deaths;
    }
  }
  EXPECT_GT(deaths, 150);
}

TEST(Reliable, TakesTheSameCyclesOnEveryEngine) {
  const auto cube = make_topology("cube:4");
  const MovePlan plan = plan_between(*cube, "00xx", "1x1x");
  for (const std::vector<LinkDeath>& deaths :
       std::vector<std::vector<LinkDeath>>{{},
                                           {{0, 8, 3}},
                                           {{0, 8, 4}},
                                           {{0, 8, 20}, {3, 7, 61}},
                                           {{0, 8, 9}, {0, 4, 30}, {0, 1, 0}}}) {
    const MigrationResult fast = move_despite(deaths, *cube, {}, plan, 1000);
    const MigrationResult both =
        move_despite(deaths, *cube, {.engine = Engine::kCosim}, plan, 1000);
    EXPECT_THAT(both.verdict.failures, testing::IsEmpty());
    EXPECT_EQ(fast.cycles, both.cycles);
    EXPECT_EQ(fast.bytes_resent, both.bytes_resent);
    EXPECT_EQ(fast.verdict.counters.blocked_cycles, both.verdict.counters.blocked_cycles);
  }
}

TEST(Reliable, LosesOneOfFivePathsWithinHalfAsLongAgain) {
  const auto cube = make_topology("cube:5");
  const MovePlan plan = plan_between(*cube, "00000", "11111");
  Fabric healthy(*cube, {});
  const Cycle plain = move_in_frames(healthy, plan, 65536, {}).cycles;
  for (const Cycle cycle : {Cycle{0}, plain / 2, plain, plain * 11 / 10}) {
    const MigrationResult result = move_despite({{0, 4, cycle}}, *cube, {}, plan, 65536);
    EXPECT_TRUE(result.verdict.ok());
    EXPECT_GT(result.bytes_resent, 0);
    EXPECT_LE(result.cycles, 1.5 * static_cast<double>(plain)) << cycle;
  }
}

// The two swap places, so the image from node 3 arrives at node 0, and must not take the other's
// place.
TEST(Reliable, ANodeThatIsCutOffSaysSoAndKeepsItsImage) {
  const auto cube = make_topology("cube:2");
  const Place zero{{0}};
  const Place three{{3}};
  const PlannedMove swap{
      {{0, 3, 900, {{{{0}, {1}}, 0, 900}}, true}, {3, 0, 900, {{{{0}, {1}}, 0, 900}}, true}}};
  Migration migration{.jobs = {{"a", zero, three, 900}, {"b", three, zero, 900}},
                      .schedule = {swap},
                      .transport = kReliable};
  Fabric fabric(*cube, {}, {.link_deaths = {{0, 1, 50}, {1, 3, 60}, {0, 2, 400}}});
  replan(fabric, migration);
  EXPECT_THAT(
      migrate(fabric, migration).verdict.failures,
      testing::ElementsAre("node 0 lost all of its paths to node 3, and still holds its image: "
                           "dead links have cut the network between them"));
}

TEST(Reliable, TakesADetourWithinAQuarterAsLongAgain) {
  const auto cube = make_topology("cube:5");
  const MovePlan plan = plan_between(*cube, "00000", "00111", Strategy::kEcube);
  Fabric healthy(*cube, {});
  const Cycle plain = move_in_frames(healthy, plan, 65536, {}).cycles;
  for (const Cycle cycle : {Cycle{0}, plain / 2, plain}) {
    const MigrationResult result = move_despite({{1, 3, cycle}}, *cube, {}, plan, 65536);
    EXPECT_TRUE(result.verdict.ok());
    EXPECT_EQ(result.detours, 1);
    EXPECT_LE(result.cycles, 1.25 * static_cast<double>(plain)) << cycle;
  }
}

TEST(Reliable, TakesAnotherDetourWhenOneDies) {
  const auto cube = make_topology("cube:3");
  const MovePlan plan = plan_between(*cube, "000", "001", Strategy::kSingle);
  std::uint64_t detours = 0;
  for (const NodeId next : {2, 4}) {
    const MigrationResult result =
        move_despite({{0, 1, 0}, {0, next, 1500}}, *cube, {}, plan, 8192);
    EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
    detours += result.detours;
  }
  EXPECT_EQ(detours, 3);
}

// Node 0 sends to node 1 in each of two phases.
TEST(Reliable, GoesRoundAKnownDeadLinkAtOnceInALaterPhase) {
  const auto cube = make_topology("cube:2");
  const PlannedImage first{0, 1, 200, {{{{0}}, 0, 100}}, false, false, true};
  const PlannedImage second{0, 1, 200, {{{{0}}, 100, 100}}, false, true, false};
  Migration migration{.jobs = {{"a", {{0}}, {{1}}, 200}},
                      .schedule = {PlannedMove{{first}}, PlannedMove{{second}}},
                      .transport = kReliable};
  Fabric fabric(*cube, {}, {.link_deaths = {{0, 1, 0}}});
  replan(fabric, migration);
  const MigrationResult result = migrate(fabric, migration);
  EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
  EXPECT_EQ(result.detours, 2);
  EXPECT_LT(result.phases[1].end - result.phases[1].start, result.phases[0].end * 2 / 3);
}

TEST(Reliable, SendsAFrameAgainWhoseChecksumIsWrong) {
  const auto cube = make_topology("cube:1");
  Fabric fabric(*cube, {.engine = Engine::kPins},
                {.fault = Fault{Fault::Kind::kCorruptFlit, {0, 0}, 20}});
  const MigrationResult result =
      move_in_frames(fabric, plan_between(*cube, "0", "1"), 1000, kReliable);
  EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
  EXPECT_EQ(result.bytes_resent, 128);
}

// Four sends chase each other round a square, two at a time.
TEST(Replan, BreaksACycleThatOnlyTheTimetableKeptOpen) {
  const auto square = make_topology("cube:2");
  PlannedMove move;
  for (const std::vector<NodeId>& nodes :
       std::vector<std::vector<NodeId>>{{0, 1, 3}, {3, 2, 0}, {1, 3, 2}, {2, 0, 1}}) {
    const Cycle delay = move.images.size() < 2 ? 0 : 500;
    move.images.push_back(
        {nodes[0], nodes[2], 400, {{square->route_through(nodes), 0, 400, delay}}, true});
  }
  const auto has_cycle = [&](const PlannedMove& planned) {
    ChannelDependencies dependencies(*square);
    for (const PlannedImage& image : planned.images)
      dependencies.add(image.from, image.sends[0].route);
    return dependencies.cycle().has_value();
  };
  Migration migration{.schedule = {move}, .has_company = true};
  replan(Fabric(*square, {}), migration);
  const auto& safe = std::get<PlannedMove>(migration.schedule[0]);
  EXPECT_TRUE(has_cycle(move));
  EXPECT_FALSE(has_cycle(safe));
  EXPECT_FALSE(std::ranges::any_of(safe.images, &PlannedImage::place_is_free_in_time));
}

}  // namespace
}  // namespace flitcube
