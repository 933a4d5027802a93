#include "tb/migration/migration.h"

#include <gmock/gmock.h>

#include "sw/planner/move_plan.h"
#include "sw/topology/kinds/hypercube.h"
#include "tb/migration/move_pairs.h"
#include "tests/support/random_config.h"

namespace flitcube {
namespace {

using testing::Contains;
using testing::HasSubstr;

MigrationResult moved(const std::string& from, const std::string& to, Strategy strategy,
                      ByteCount bytes, const Config& config = {},
                      const FabricOptions& options = {}) {
  const Hypercube cube(from.size());
  const Geometry geometry = *cube.geometry();
  const MovePlan plan =
      plan_move(cube, parse_partition(geometry, from), parse_partition(geometry, to), strategy);
  Fabric fabric(cube, config, options);
  return migrate(fabric, migration_of(plan, bytes));
}

double time_over(Strategy slower, Strategy faster, const Config& config) {
  const MigrationResult slow = moved("0000xx", "0xx100", slower, 1 << 18, config);
  const MigrationResult fast = moved("0000xx", "0xx100", faster, 1 << 18, config);
  EXPECT_TRUE(slow.verdict.ok() && fast.verdict.ok());
  return static_cast<double>(slow.cycles) / static_cast<double>(fast.cycles);
}

TEST(MultipathMigration, IsAsManyTimesFasterAsItHasPaths) {
  for (const Switching switching : {Switching::kWormhole, Switching::kCircuit}) {
    EXPECT_NEAR(time_over(Strategy::kSingle, Strategy::kMultipath, {{.switching = switching}}), 4,
                0.12);
  }
}

TEST(MultipathMigration, GainsNothingOnOnePortRouters) {
  EXPECT_NEAR(time_over(Strategy::kSingle, Strategy::kMultipath, {{.ports = Ports::kOne}}), 1,
              0.03);
}

TEST(EcubeMigration, BlocksAndTakesFourTimesAsLong) {
  EXPECT_NEAR(time_over(Strategy::kEcube, Strategy::kSingle, {}), 4, 0.12);
  EXPECT_GT(moved("0000xx", "0xx100", Strategy::kEcube, 4096).verdict.counters.blocked_cycles, 0);
}

TEST(StepwiseMigration, TakesAWholeImageForEachHop) {
  EXPECT_NEAR(time_over(Strategy::kStepwise, Strategy::kSingle, {}), 3, 0.03);
}

TEST(Migration, TakesTheSameCyclesOnEveryEngine) {
  const Hypercube cube(4);
  Random random(1);
  std::uint64_t skipped = 0;
  unsigned run = 0;
  for_random_pairs(*cube.geometry(), 300, 1, [&](const Partition& from, const Partition& to) {
    SCOPED_TRACE(run);
    Config config = random_config(random);
    const bool small = run++ % 3 == 0;
    const auto strategy = static_cast<Strategy>(random.below(4));
    const ByteCount bytes = random.below(small ? 100 : 2000) * config.router.flit_bytes / 2;
    const Migration migration = migration_of(plan_move(cube, from, to, strategy), bytes);
    Fabric fast_fabric(cube, config);
    const MigrationResult fast = migrate(fast_fabric, migration);
    config.skip = false;
    config.engine = small ? Engine::kPins : Engine::kFast;
    Fabric other_fabric(cube, config);
    const MigrationResult other = migrate(other_fabric, migration);

    EXPECT_THAT(fast.verdict.failures, testing::IsEmpty());
    EXPECT_THAT(other.verdict.failures, testing::IsEmpty());
    EXPECT_EQ(fast.cycles, other.cycles);
    EXPECT_EQ(fast.bytes_verified, std::uint64_t{bytes} * fast.images.size());
    const Counters difference = fast.verdict.counters - other.verdict.counters;
    EXPECT_EQ(difference.flit_hops | difference.blocked_cycles | difference.credit_wait_cycles, 0);
    skipped += difference.skipped_cycles;
  });
  EXPECT_GT(skipped, 50'000);
}

TEST(Migration, PaysForTheCopyWhereSubcubesOverlap) {
  Config slow_copy;
  slow_copy.node.copy_bytes_per_cycle = 1;
  const MigrationResult quick = moved("00xx", "xx00", Strategy::kMultipath, 6400);
  const MigrationResult slow = moved("00xx", "xx00", Strategy::kMultipath, 6400, slow_copy);
  EXPECT_EQ(quick.bytes_copied, 6400);
  EXPECT_EQ(slow.cycles - quick.cycles, 6400 - 100);
}

TEST(Migration, MovesNothingOrAFewBytesOrAcrossTwelveDimensions) {
  const MigrationResult in_place = moved("0x1", "0x1", Strategy::kMultipath, 100);
  EXPECT_TRUE(in_place.verdict.ok());
  EXPECT_EQ(in_place.cycles, 0);
  EXPECT_TRUE(moved("xxx", "xxx", Strategy::kStepwise, 100).verdict.ok());
  EXPECT_TRUE(moved("0x1", "x10", Strategy::kMultipath, 0).verdict.ok());
  EXPECT_EQ(moved("00000", "11111", Strategy::kMultipath, 2).bytes_verified, 2);
  EXPECT_EQ(moved(std::string(12, '0'), std::string(12, '1'), Strategy::kMultipath, 999,
                  {{.flit_bytes = 1, .buffer_flits = 1}})
                .bytes_verified,
            999);
}

// Flit 0 is the header, 1 the placement, and the rest payload.
TEST(Migration, FailsIfAnyFlitIsCorruptedDroppedOrDoubled) {
  const auto failures = [](Fault::Kind kind, std::uint64_t index) {
    return moved("00", "11", Strategy::kEcube, 32, {.engine = Engine::kPins},
                 {.fault = Fault{kind, {0, 0}, index}})
        .verdict.failures;
  };
  for (const Fault::Kind kind :
       {Fault::Kind::kCorruptFlit, Fault::Kind::kDropFlit, Fault::Kind::kDuplicateFlit}) {
    for (std::uint64_t index = 0; index < 10; ++index) {
      EXPECT_FALSE(failures(kind, index).empty()) << static_cast<int>(kind) << " at " << index;
    }
  }
  EXPECT_THAT(failures(Fault::Kind::kCorruptFlit, 5),
              Contains("byte 12 of the image from node 0 is wrong at node 3"));
}

TEST(Migration, FailsIfAnImageIsOverwrittenBeforeItLeaves) {
  const Hypercube cube(1);
  const auto swap = [&](bool place_is_free_in_time) {
    const PlannedMove move{{{0, 1, 64, {{{{0}}, 0, 64}}, place_is_free_in_time},
                            {1, 0, 64, {{{{0}}, 0, 64, 100}}, true}}};
    Fabric fabric(cube, {});
    return migrate(fabric, {{{"a", {{0}}, {{1}}, 64}, {"b", {{1}}, {{0}}, 64}}, {move}});
  };
  EXPECT_THAT(swap(true).verdict.failures, Contains(HasSubstr("overwritten before it was sent")));
  EXPECT_EQ(swap(false).bytes_verified, 128);
  EXPECT_TRUE(swap(false).verdict.ok());
}

TEST(Migration, FailsIfAPromiseOfNoBlockingIsBroken) {
  const Hypercube cube(6);
  Migration migration = migration_of(
      plan_move(cube, {Subcube(0, 0b11)}, {Subcube(0b100, 0b11000)}, Strategy::kEcube), 256);
  migration.promises_no_blocking = true;
  Fabric fabric(cube, {});
  EXPECT_THAT(migrate(fabric, migration).verdict.failures, Contains(HasSubstr("no blocking")));
}

TEST(MovePairs, AreCountedWithoutListingThem) {
  EXPECT_EQ(count_pairs({1, 0, 1}), 0);
  EXPECT_EQ(count_pairs({1, 3, 1}), 218);
  EXPECT_EQ(count_pairs({1, 8, 1}), 8'997'984);
}

}  // namespace
}  // namespace flitcube
