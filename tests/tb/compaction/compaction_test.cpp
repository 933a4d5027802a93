#include "tb/compaction/compaction.h"

#include <gmock/gmock.h>

#include "sw/topology/make_topology.h"
#include "tests/support/layouts.h"
#include "tests/tb/compaction/compacted.h"

namespace flitcube {
namespace {

using testing::IsEmpty;

constexpr CompactionOptions kSerially{Scheduling::kSerial};
constexpr CompactionOptions kConcurrently{Scheduling::kConcurrent};

Compacted compacted(const Topology& topology, const Layout& layout,
                    const CompactionOptions& options, const Config& config = {}) {
  Fabric fabric(topology, config);
  return compact(fabric, layout, options);
}

Config random_routers(Random& random) {
  Config config;
  config.router.switching = static_cast<Switching>(random.below(4));
  config.router.flit_bytes = 1U << random.below(5);
  config.router.buffer_flits = (config.router.buffers_whole_packets() ? 20 : 1) + random.below(8);
  config.router.stages = 1 + random.below(kMaxStages);
  config.router.vcs = 1 + random.below(2);
  config.router.ports = random.chance(0.2) ? Ports::kOne : Ports::kAll;
  config.link.cycles = 1 + random.below(3);
  config.link.credit_delay = random.below(3);
  config.node.inject_cycles = 1 + random.below(3);
  config.node.eject_cycles = 1 + random.below(3);
  config.node.max_packet_flits = random.chance(0.2) ? 20 : 0;
  config.node.startup_cycles = random.below(3) * 20;
  config.node.copy_bytes_per_cycle = 1U << random.below(7);
  return config;
}

TEST(Compaction, SerialMovesDoNotOverlapInTime) {
  const auto cube = make_topology("cube:4");
  const Layout layout = layout_at(*cube->geometry(), {"0000", "1*1*", "*101", "1000"});
  for (const Strategy strategy :
       {Strategy::kMultipath, Strategy::kSingle, Strategy::kEcube, Strategy::kStepwise}) {
    const Compacted result = compacted(*cube, layout, {Scheduling::kSerial, strategy});
    EXPECT_THAT(result.verdict.failures, IsEmpty());
    // Of the eight nodes, 0101 is on its target 010* already.
    EXPECT_EQ(result.bytes_verified, 7 * 1024);
    ASSERT_EQ(result.moves.size(), 4);
    for (std::size_t next = 1; next < result.moves.size(); ++next) {
      EXPECT_LE(result.moves[next - 1].end, result.moves[next].start);
    }
    EXPECT_EQ(result.moves.back().end, result.cycles);
  }
}

TEST(Compaction, AJobThatCanLeaveFirstSavesTheCopy) {
  const auto cube = make_topology("cube:3");
  const Layout layout = layout_at(*cube->geometry(), {"11*", "000", "01*"});
  const Compacted result = compacted(*cube, layout, kSerially);
  EXPECT_EQ(result.bytes_verified, 3 * 1024);
  EXPECT_EQ(result.bytes_copied, 0);
}

TEST(Compaction, JobsThatWantEachOthersPlaceGoThroughSpareBuffers) {
  const auto cube = make_topology("cube:3");
  const Layout layout = layout_at(*cube->geometry(), {"0**", "1**"});
  for (const CompactionOptions& options : {kSerially, kConcurrently}) {
    Fabric fabric(*cube, {});
    const Compacted result =
        compact(fabric, layout, options, Targets{layout[1].partition, layout[0].partition});
    EXPECT_THAT(result.verdict.failures, IsEmpty());
    EXPECT_EQ(result.bytes_verified, 8 * 1024);
    EXPECT_EQ(result.bytes_copied, (options.scheduling == Scheduling::kSerial ? 4 : 8) * 1024);
  }
}

TEST(Compaction, AFullMachineIsPackedSeriallyAndLeftAloneConcurrently) {
  const auto cube = make_topology("cube:3");
  const Layout layout = layout_at(*cube->geometry(), {"000", "100", "*10", "**1"});
  const Compacted serial = compacted(*cube, layout, kSerially);
  EXPECT_THAT(serial.verdict.failures, IsEmpty());
  EXPECT_EQ(serial.moves.size(), 4);
  const Compacted concurrent = compacted(*cube, layout, kConcurrently);
  EXPECT_THAT(concurrent.verdict.failures, IsEmpty());
  EXPECT_THAT(concurrent.moves, IsEmpty());
  EXPECT_EQ(concurrent.cycles, 0);
}

TEST(Compaction, AnEmptyImageLeavesTheRelayBuffersFitForTheNextJob) {
  const auto banyan = make_topology("bh:3,3,2");
  Layout layout = layout_at(*banyan->geometry(), {"2:1**", "0-1:0**"}, 200);
  layout[0].bytes = 0;
  const Targets targets = places_of(layout_at(*banyan->geometry(), {"0:1**", "1-2:1**"}));
  Fabric fabric(*banyan, {});
  const Compacted result =
      compact(fabric, layout, {Scheduling::kSerial, Strategy::kStepwise}, targets);
  EXPECT_THAT(result.verdict.failures, IsEmpty());
  EXPECT_EQ(result.bytes_verified, 8 * 200);
}

TEST(Compaction, OnAnyRoutersConcurrentNeverBlocksAndLiesBetweenTheBoundAndSerial) {
  std::vector<std::unique_ptr<Topology>> networks;
  for (const char* name : {"cube:4", "cube:5", "bh:3,3,2", "bh:2,2,4"}) {
    networks.push_back(make_topology(name));
  }
  networks.push_back(without_links(make_topology("cube:4"), {{0, 1}, {0, 2}, {12, 13}}));
  networks.push_back(without_links(make_topology("bh:3,3,2"), {{0, 8}, {2, 3}}));
  Random random(1);
  unsigned overlapped = 0;
  for (unsigned trial = 0; trial < 240; ++trial) {
    SCOPED_TRACE(trial);
    const Topology& topology = *networks[trial % networks.size()];
    const Geometry geometry = *topology.geometry();
    const Config config = random_routers(random);
    Layout layout = random_layout(geometry, random, 3 + random.below(8), 4, Subcubes::kAny);
    for (Job& job : layout) job.bytes = random.below(ByteCount{8} << random.below(9));
    const auto strategy =
        random.chance(0.5) ? Strategy::kMultipath : static_cast<Strategy>(random.below(4));
    const Compacted serial = compacted(topology, layout, {Scheduling::kSerial, strategy}, config);
    const Compacted result =
        compacted(topology, layout, {Scheduling::kConcurrent, strategy}, config);

    EXPECT_THAT(serial.verdict.failures, IsEmpty());
    EXPECT_THAT(result.verdict.failures, IsEmpty());
    EXPECT_LE(serial.bound_cycles, serial.cycles);
    EXPECT_LE(result.bound_cycles, result.cycles);
    EXPECT_LE(result.cycles, serial.cycles);
    EXPECT_EQ(largest_free(geometry, moved_to(layout, result.targets)),
              largest_free(geometry, moved_to(layout, serial.targets)));
    if (result.scheduling != Scheduling::kConcurrent) continue;
    ++overlapped;
    EXPECT_EQ(result.verdict.counters.blocked_cycles, 0);
  }
  EXPECT_GT(overlapped, 60);
}

TEST(Compaction, TakesTheSameCyclesEachTimeAndOnEveryEngine) {
  const auto cube = make_topology("cube:4");
  const Layout layout = layout_at(*cube->geometry(), {"000*", "0110", "101*", "1100"});
  Fabric fabric(*cube, {});
  const Compacted first = compact(fabric, layout, kConcurrently);
  ASSERT_EQ(first.scheduling, Scheduling::kConcurrent);
  EXPECT_EQ(compact(fabric, layout, kConcurrently).cycles, first.cycles);
  EXPECT_EQ(compacted(*cube, layout, kConcurrently, {.skip = false}).cycles, first.cycles);
  EXPECT_EQ(compacted(*cube, layout, kConcurrently, {.engine = Engine::kPins}).cycles,
            first.cycles);
}

}  // namespace
}  // namespace flitcube
