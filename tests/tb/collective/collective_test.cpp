#include <gmock/gmock.h>

#include <numeric>

#include "sw/topology/make_topology.h"
#include "tb/workloads/collective/collective.h"
#include "tb/workloads/collective/collective_data.h"
#include "tests/support/experiments.h"
#include "tests/support/networks.h"
#include "tests/support/random_config.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using enum Operation;
using testing::IsEmpty;

constexpr std::array kEveryOperation{kBroadcast,     kScatter,   kGather,  kAllGather,
                                     kReduceScatter, kAllReduce, kAllToAll};

std::vector<NodeId> endpoints_of(const Topology& topology) {
  std::vector<NodeId> nodes(topology.endpoint_count());
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

struct CollectiveResult {
  Cycle cycles = 0;
  std::uint64_t bytes_verified = 0;
  Verdict verdict;
};

// On a new fabric that is like this one.
CollectiveResult run_on(const Fabric& like, const CollectiveJob& job, Operation operation,
                        std::optional<Algorithm> algorithm, ByteCount bytes) {
  const Results own =
      run_one(experiment_on(like.topology(), like.config(), like.options()),
              collective_workload("collective", {job.nodes()}, {operation, bytes, algorithm}));
  return {own[figures::kCycles], own[figures::kBytesVerified], verdict_of(own)};
}

TEST(Collective, GivesEveryRankItsResultOnAnyNetworkAndRouter) {
  for (std::uint64_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = random_config(random);
    config.router.buffer_flits += config.router.buffers_whole_packets() ? 12 : 0;
    config.link.cycles = std::min(config.link.cycles, 3U);
    const auto name = one_of<std::string>(random, {"cube:1", "cube:3", "cube:4", "mesh:1", "mesh:7",
                                                   "mesh:3x2", "torus:4x3", "bh:3,2,2", ""});
    const auto topology =
        name.empty() ? random_switched_graph(random) : make_topology(name, config.router.vcs);
    const CollectiveJob job(*topology, config, endpoints_of(*topology));
    const Operation operation = kEveryOperation[seed % kEveryOperation.size()];
    auto algorithm = static_cast<Algorithm>(random.below(kAlgorithms.size()));
    if (!job.can_run(operation, algorithm)) {
      algorithm = one_of(random, {Algorithm::kRing, Algorithm::kTree, Algorithm::kDirect});
    }
    const auto bytes = one_of<ByteCount>(random, {0, 1, 3, 4, 5, 37, 101, 256});

    Fabric fabric(*topology, config);
    const CollectiveResult result = run_on(fabric, job, operation, algorithm, bytes);
    EXPECT_THAT(result.verdict.failures, IsEmpty());
    EXPECT_GE(result.bytes_verified, bytes);
    EXPECT_GE(result.cycles, job.cycles_at_least(operation, bytes));
  }
}

TEST(Collective, ByDefaultIsCloseToTheBestAlgorithmAndNeverBehindTheUsualOne) {
  for (std::uint64_t seed = 0; seed < 56 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = random_config(random);
    config.router.buffer_flits += config.router.buffers_whole_packets() ? 12 : 0;
    config.link.cycles = std::min(config.link.cycles, 3U);
    const auto name =
        one_of<std::string>(random, {"cube:3", "mesh:5", "torus:3x3", "bh:2,2,2", ""});
    const auto topology =
        name.empty() ? random_switched_graph(random) : make_topology(name, config.router.vcs);
    const CollectiveJob job(*topology, config, endpoints_of(*topology));
    const Operation operation = kEveryOperation[seed % kEveryOperation.size()];
    const auto bytes = one_of<ByteCount>(random, {1, 20, 100, 700});

    const Fabric fabric(*topology, config);
    const CollectiveResult chosen = run_on(fabric, job, operation, std::nullopt, bytes);
    EXPECT_THAT(chosen.verdict.failures, IsEmpty());
    for (const auto& row : kAlgorithms) {
      if (!job.can_run(operation, row.value)) continue;
      const bool is_usual = row.value == (job.is_cube() ? Algorithm::kCube : Algorithm::kRing);
      EXPECT_LE(chosen.cycles,
                (is_usual ? 1 : 1.1) * run_on(fabric, job, operation, row.value, bytes).cycles)
          << row.name;
    }
  }
}

TEST(Collective, MulticastsABroadcastOnAnyNetworkPlaceAndRouter) {
  unsigned merged = 0;
  for (std::uint64_t seed = 0; seed < 100 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = random_config(random);
    config.router.multicast = true;
    config.router.buffer_flits += config.router.buffers_whole_packets() ? 12 : 0;
    config.link.cycles = std::min(config.link.cycles, 3U);
    const auto name =
        one_of<std::string>(random, {"cube:4", "mesh:4x3", "torus:4x4", "bh:3,2,2", ""});
    const auto topology =
        name.empty() ? random_switched_graph(random) : make_topology(name, config.router.vcs);
    std::vector<NodeId> nodes = endpoints_of(*topology);
    std::swap(nodes[0], nodes[random.below(nodes.size())]);
    nodes.resize(nodes.size() - random.below(nodes.size() / 2 + 1));
    const auto bytes = one_of<ByteCount>(random, {1, 5, 37, 256});

    const Results own = run_one(
        experiment_on(*topology, config),
        collective_workload("collective", {nodes}, {kBroadcast, bytes, Algorithm::kDirect}));
    EXPECT_THAT(verdict_of(own).failures, IsEmpty());
    EXPECT_EQ(own[figures::kBytesVerified], bytes * nodes.size());
    merged += own[figures::kMessages] + 1 < nodes.size() ? 1 : 0;
  }
  EXPECT_GT(merged, 50);
}

TEST(Collective, ComesWithinATenthOfItsBoundOnACubeAndNeverBlocks) {
  for (unsigned dimensions = 3; dimensions <= 6; ++dimensions) {
    const auto cube = make_topology("cube:" + std::to_string(dimensions));
    const CollectiveJob job(*cube, {}, endpoints_of(*cube));
    const double nodes = cube->node_count();
    const double ports = 4.0 * dimensions;
    const auto expect_near = [&](Operation operation, ByteCount bytes, double cycles_a_byte) {
      SCOPED_TRACE(testing::Message() << dimensions << " " << static_cast<int>(operation));
      Fabric fabric(*cube, {});
      const CollectiveResult result = run_on(fabric, job, operation, Algorithm::kCube, bytes);
      EXPECT_THAT(result.verdict.failures, IsEmpty());
      EXPECT_EQ(result.verdict.counters.blocked_cycles, 0);
      EXPECT_NEAR(job.cycles_at_least(operation, bytes), bytes * cycles_a_byte, 1);
      EXPECT_LE(result.cycles, 1.1 * bytes * cycles_a_byte);
    };
    expect_near(kBroadcast, 256 << 10, 1 / ports);
    for (const Operation operation : {kScatter, kGather, kAllGather}) {
      expect_near(operation, 1001, (nodes - 1) / ports);
    }
    expect_near(kReduceScatter, 32 << 10, (nodes - 1) / nodes / ports);
    expect_near(kAllReduce, 32 << 10, 2 * (nodes - 1) / nodes / ports);
    expect_near(kAllToAll, 333, nodes / 8);
  }
}

TEST(Collective, UsesEveryLinkOfItsSubcubeAndNoOther) {
  const auto cube = make_topology("cube:5");
  const Geometry geometry = cube->geometry().value();
  const Partition place = parse_partition(geometry, "x1x0x");
  const CollectiveJob job(*cube, {}, nodes_of(geometry, place));
  ASSERT_TRUE(job.is_cube());
  for (const Operation operation : kEveryOperation) {
    const Results own = run_one(
        experiment_on(*cube, {}, {.activity = true}),
        collective_workload("collective", {job.nodes()}, {operation, 300, Algorithm::kCube}));
    ASSERT_TRUE(own.ok());
    const auto& activity = own.attached<Observed>()->activity;
    const auto flits_sent = [&](NodeId node, Port port) {
      return activity[node * (activity.size() / cube->node_count()) + port].flits_sent;
    };
    for (const auto& [a, b] : links_of(*cube)) {
      const Port port = cube->route(a, b)[0].port;
      EXPECT_EQ(flits_sent(a, port) + flits_sent(b, port) > 0,
                place.block.contains(a) && place.block.contains(b));
    }
  }
}

TEST(Collective, IsNoCubeWithAFailedLinkOrOnePort) {
  const auto damaged = without_links(make_topology("cube:3"), {{0, 1}});
  EXPECT_FALSE(CollectiveJob(*damaged, {}, endpoints_of(*damaged)).is_cube());
  EXPECT_TRUE(CollectiveJob(*damaged, {}, {4, 5, 6, 7}).is_cube());
  EXPECT_FALSE(CollectiveJob(*damaged, {{.ports = Ports::kOne}}, {4, 5, 6, 7}).is_cube());
}

TEST(Collective, CatchesAWrongSum) {
  const auto cube = make_topology("cube:2");
  const Config config{.engine = Engine::kPins};
  const CollectiveJob job(*cube, config, endpoints_of(*cube));
  // The header and the placement come first.
  Fabric fabric(*cube, config, {.fault = Fault{Fault::Kind::kCorruptFlit, {0, 1}, 2}});
  EXPECT_THAT(run_on(fabric, job, kAllReduce, Algorithm::kCube, 64).verdict.failures,
              testing::ElementsAre(testing::HasSubstr("of the result is wrong at rank 0")));
  EXPECT_THAT(run_on(fabric, job, kAllReduce, Algorithm::kDirect, 64).verdict.failures,
              testing::ElementsAre(testing::HasSubstr("of the result is wrong at rank 0")));
}

TEST(CollectiveData, FindsAResultWrongThatWasNeverComputed) {
  for (const Operation operation : kEveryOperation) {
    const Collective collective{.bytes = 33, .ranks = 3, .operation = operation};
    const CollectiveData data(collective, 1);
    const Rank rank = operation == kGather ? 0 : 2;
    std::vector<std::uint8_t> memory(collective.data_bytes());
    data.load(rank, memory);
    EXPECT_TRUE(data.first_difference(rank, memory));
  }
}

TEST(Collective, AddsIntegersThatWrapRound) {
  std::array<std::uint8_t, 6> sums{0xff, 0xff, 0xff, 0xff, 0xff, 0x01};
  const std::array<std::uint8_t, 6> terms{0x02, 0, 0, 0, 0x01, 0xff};
  add_words(sums.data(), terms.data(), sums.size());
  EXPECT_THAT(sums, testing::ElementsAre(1, 0, 0, 0, 0, 1));
}

TEST(Collective, RefusesWhatItCannotRun) {
  const auto large = make_topology("cube:13");
  EXPECT_REFUSED(CollectiveJob(*large, {}, endpoints_of(*large)), "at most 4,096 nodes");
  const auto cube = make_topology("cube:11");
  const CollectiveJob wide(*cube, {}, endpoints_of(*cube));
  EXPECT_REFUSED(wide.collective({kAllToAll, 4, Algorithm::kDirect}), "at most 1,024 nodes");
  EXPECT_TRUE(wide.can_run(kScatter, Algorithm::kDirect));
  const auto line = make_topology("mesh:3");
  const CollectiveJob job(*line, {}, endpoints_of(*line));
  EXPECT_REFUSED(job.collective({kGather, 4, Algorithm::kCube}), "power of two");
  Fabric fabric(*line, {});
  EXPECT_REFUSED(run_on(fabric, job, kGather, Algorithm::kRing, kMaxImageBytes),
                 "take fewer bytes");
}

}  // namespace
}  // namespace flitcube
