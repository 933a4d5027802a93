#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "models/config/timing.h"
#include "sw/planner/move_plan.h"
#include "sw/topology/make_topology.h"
#include "tb/checkers/plan_checker.h"
#include "tb/migration/migration.h"
#include "tb/migration/move_pairs.h"
#include "tb/migration/timing_of.h"
#include "tests/support/layouts.h"
#include "tests/support/random_links.h"
#include "tests/support/refusal.h"
#include "tests/support/scripted_run.h"
#include "tests/tb/compaction/compacted.h"

namespace flitcube {
namespace {

std::unique_ptr<Topology> with_dimension(const char* name, Port dimension, LinkTraits traits) {
  auto cube = make_topology(name);
  LinkTable links(*cube);
  for (NodeId node = 0; node < cube->node_count(); ++node) links[{node, dimension}] = traits;
  return with_link_traits(std::move(cube), std::move(links));
}

// Arbiters decide nothing in these runs, and with this one the accelerator skips the most.
Config quick_config(Random& random) {
  Config config = random_config(random);
  config.router.arbiter = Arbiter::kRoundRobin;
  return config;
}

MovePlan plan_for_links(const Topology& cube, const char* from, const char* to, Strategy strategy,
                        ByteCount bytes = 1 << 18) {
  const Geometry geometry = *cube.geometry();
  return plan_move(cube, parse_partition(geometry, from), parse_partition(geometry, to), strategy,
                   timing_of(cube, {}), bytes);
}

TEST(UnequalLinks, GiveTheLatencyOfTheContractInEveryMode) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const auto cube = with_random_links(make_topology("cube:4"), random);
    Config config = quick_config(random);
    const Route route = cube->route(0, 1 + random.below(15));
    const std::vector<LinkTiming> links = links_on(config, *cube, 0, route);
    config.router.buffer_flits =
        std::max<unsigned>(config.router.buffer_flits, credit_round_trip(config, links));
    const PacketFormat format(4, config.router.vcs, config.router.flit_bytes);
    const unsigned header = format.header_flits(route.size());
    const unsigned payload = random.below(std::min(30U, config.packet_limit_flits() - header));
    const Cycle latency = run_script(*cube, config, {{0, 0, route, payload}}).delivered[0];
    const Cycle contract = unloaded_latency(config, format, links, header + payload);
    ASSERT_LE(latency, contract) << "seed " << seed;
    ASSERT_GE(latency + (route.size() + 1) * head_wait(config.router), contract) << "seed " << seed;
  }
}

TEST(UnequalLinks, CarryTheRateOfTheSlowestAndKeepThePlannersDeadline) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto cube = with_random_links(make_topology("cube:3"), random);
    Config config = quick_config(random);
    config.node.startup_cycles = 0;
    Route route = cube->route(0, 1 + random.below(7));
    for (Hop& hop : route) hop.vc_class = VcClass::kFirst;
    const SendTiming timing = timing_of(*cube, config);
    const auto cycles_for = [&](ByteCount bytes) {
      return run_script(*cube, config, {{0, 0, route, 0, bytes}}).delivered[0];
    };
    const ByteCount bytes = 1 + random.below(one_of(random, {10, 1000}));
    ASSERT_LE(cycles_for(bytes), timing.cycles_over(0, route, bytes));

    if (timing.rates.empty() || config.router.buffers_whole_packets() || seed % 4 != 0) continue;
    if (config.node.max_packet_flits != 0) continue;
    const unsigned flits = 100 * config.router.buffer_flits;
    const ByteCount many = flits * config.router.flit_bytes;
    const double rate = route_rate(ChannelTable(*cube), timing.rates, 0, route);
    EXPECT_NEAR(rate * (cycles_for(3 * many) - cycles_for(2 * many)), flits, 0.01 * flits);
  }
}

TEST(UnequalLinks, OutOfRangeAreRefused) {
  EXPECT_REFUSED(Fabric(*with_dimension("cube:1", 0, {1, 0}), {}), "1 to 255 cycles a flit");
  EXPECT_REFUSED(Fabric(*with_dimension("cube:1", 0, {5000, 1}), {}), "at most 1000 cycles");
}

TEST(UnequalLinks, GiveASlowPathASmallerShare) {
  // A quarter of the rate: by its width, and by a credit loop of 32 cycles for 8 flits.
  for (const LinkTraits slow : {LinkTraits{0, 4}, LinkTraits{15, 1}}) {
    const auto cube = with_dimension("cube:3", 2, slow);
    const MovePlan plan = plan_for_links(*cube, "000", "011", Strategy::kMultipath);
    EXPECT_DOUBLE_EQ(plan.rate_bound, 2.25);
    const NodeMove& move = plan.moves[0];
    ASSERT_EQ(move.shares.size(), 3);
    for (std::size_t path = 0; path < 3; ++path) {
      EXPECT_NEAR(move.shares[path].fraction, (move.routes[path][0].port == 2 ? 0.25 : 1) / 2.25,
                  0.005);
    }
  }
}

TEST(UnequalLinks, AreAvoidedByASinglePath) {
  auto cube = make_topology("cube:3");
  LinkTable links(*cube);
  links[{0, 0}].cycles_per_flit = 8;
  cube = with_link_traits(std::move(cube), std::move(links));
  EXPECT_EQ(plan_for_links(*cube, "000", "001", Strategy::kSingle).moves[0].routes[0].size(), 3);
  EXPECT_EQ(plan_for_links(*cube, "000", "001", Strategy::kEcube).moves[0].routes[0].size(), 1);
}

TEST(UnequalLinks, ChangeNoPlanThatKeepsOffThem) {
  const auto cube = with_dimension("cube:3", 2, {0, 4});
  EXPECT_TRUE(plan_for_links(*cube, "*00", "*11", Strategy::kMultipath).self_routed);
}

TEST(UnequalLinks, LetALargeImageComeWithinATenthOfItsBound) {
  constexpr ByteCount kBytes = 1 << 18;
  Config config;
  config.node.copy_bytes_per_cycle = kBytes;
  unsigned in_rounds = 0;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto network = with_random_links(make_topology(seed % 2 ? "cube:4" : "bh:2,3,2"), random);
    for_random_pairs(*network->geometry(), 1, seed, [&](Partition from, Partition to) {
      const MovePlan plan =
          plan_move(*network, from, to, Strategy::kMultipath, timing_of(*network, config), kBytes);
      Fabric fabric(*network, config);
      const MigrationResult result = migrate(fabric, migration_of(plan, kBytes));
      const Cycle bound = ChannelBound(*network, config).cycles_at_least(plan, kBytes);
      EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
      EXPECT_EQ(result.verdict.counters.blocked_cycles, 0);
      EXPECT_GE(result.cycles, bound);
      EXPECT_LE(result.cycles, 1.1 * bound);
      in_rounds += plan.rounds > 2 ? 1 : 0;
    });
  }
  EXPECT_GT(in_rounds, 2);
}

TEST(UnequalLinks, KeepEveryStrategySoundOnAnyRouter) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    auto network = with_random_links(make_topology(seed % 3 ? "cube:3" : "bh:2,2,2"), random);
    if (seed % 5 == 0) network = without_links(std::move(network), {{0, 1}});
    const Config config = quick_config(random);
    const auto strategy = static_cast<Strategy>(random.below(2) * random.below(4));
    const ByteCount bytes = one_of(random, {0, 1, 7, 300, 2000}) * config.router.flit_bytes;
    for_random_pairs(*network->geometry(), 1, seed, [&](Partition from, Partition to) {
      const MovePlan plan =
          plan_move(*network, from, to, strategy, timing_of(*network, config), bytes);
      const Migration migration = migration_of(plan, bytes);
      Fabric fabric(*network, config);
      const MigrationResult result = migrate(fabric, migration);
      EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
      EXPECT_GE(result.cycles, ChannelBound(*network, config).cycles_at_least(plan, bytes));
      EXPECT_TRUE(!migration.promises_no_blocking || check_disjoint(*network, plan).empty());
    });
  }
}

TEST(UnequalLinks, LowerNoBoundUnlessSomeAreFaster) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const char* const name = seed % 3 ? "cube:3" : "bh:2,2,2";
    Config config = quick_config(random);
    config.link.cycles = 1;
    const auto bytes = one_of<ByteCount>(random, {1, 7, 100, 2000});
    const auto equal = make_topology(name);
    const auto unequal = with_random_links(make_topology(name), random);
    for_random_pairs(*equal->geometry(), 1, seed, [&](Partition from, Partition to) {
      const auto bound_on = [&](const Topology& network) {
        return ChannelBound(network, config)
            .cycles_at_least(plan_move(network, from, to, Strategy::kMultipath,
                                       timing_of(network, config), bytes),
                             bytes);
      };
      EXPECT_GE(bound_on(*unequal), bound_on(*equal));
    });
  }
}

TEST(UnequalLinks, NeverBlockACompaction) {
  unsigned concurrent = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto cube = with_random_links(make_topology("cube:4"), random);
    Config config = quick_config(random);
    config.router.ports = Ports::kAll;
    const Layout layout = layout_at(*cube->geometry(), {"0000", "1*1*", "*101", "1000"},
                                    200 * config.router.flit_bytes);
    Fabric fabric(*cube, config);
    const Compacted result = compact(fabric, layout, {});
    EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
    EXPECT_EQ(result.verdict.counters.blocked_cycles, 0);
    EXPECT_GE(result.cycles, result.bound_cycles);
    concurrent += result.scheduling == Scheduling::kConcurrent ? 1 : 0;
  }
  EXPECT_GT(concurrent, 20);
}

}  // namespace
}  // namespace flitcube
