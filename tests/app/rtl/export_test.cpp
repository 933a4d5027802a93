#include "sw/planner/move_plan.h"
#include "sw/topology/hypercube.h"
#include "tb/migration/migration.h"
#include "tb/migration/timing_of.h"
#include "tests/app/rtl/axi_network.h"
#include "tests/app/rtl/designer.h"
#include "tests/support/random_links.h"

namespace flitcube {
namespace {

void expect_same_move_over_axi(const Topology& cube, const std::string& from, const std::string& to,
                               const Config& config) {
  constexpr ByteCount kBytes = 203;
  const Geometry geometry = cube.geometry().value();
  const MovePlan plan =
      plan_move(cube, parse_partition(geometry, from), parse_partition(geometry, to),
                Strategy::kMultipath, timing_of(cube, config), kBytes);
  Fabric model(cube, config);
  Fabric exported(cube, config, {}, {[](const NetworkContext& context) {
                    return std::make_unique<AxiNetwork>(context);
                  }});
  const MigrationResult result = migrate(exported, migration_of(plan, kBytes));
  EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
  EXPECT_EQ(result.bytes_verified, kBytes * plan.from.size());
  EXPECT_EQ(result.verdict.counters.blocked_cycles, 0U);
  EXPECT_EQ(result.cycles, migrate(model, migration_of(plan, kBytes)).cycles);
}

TEST(Export, FirmwareMigratesOverItsAxiPortsInTheModelsCycles) {
  expect_same_move_over_axi(Hypercube(4), "0xx0", "1xx1", {});
}

TEST(Export, KeepsTheModelsCyclesWithLongWiresInEverySwitchingMode) {
  for (const Switching switching : {Switching::kCircuit, Switching::kStoreAndForward}) {
    expect_same_move_over_axi(
        Hypercube(2), "00", "11",
        {.router = {.buffer_flits = 5, .stages = 2, .switching = switching, .vcs = 2},
         .link = {.cycles = 3, .credit_delay = 1},
         .node = {.inject_cycles = 2, .eject_cycles = 3, .eject_credit_cycles = 4}});
  }
}

TEST(Export, KeepsTheModelsCyclesOnNarrowLinks) {
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    Random random(seed);
    const auto square = with_random_links(std::make_unique<Hypercube>(2), random);
    expect_same_move_over_axi(*square, "00", "11", {});
  }
}

TEST(Export, ListsItsFilesAndHarmsNoOtherFolder) {
  const ScratchFolder scratch;
  const Words into{"--out", scratch.path("my fabric")};
  EXPECT_EQ(run_line("export --topology cube:1", into).status, 0);
  const nlohmann::json json = json_of_line("export --topology bh:2,2,2", into);
  EXPECT_EQ(json.at("top"), "flitcube_fabric");
  EXPECT_EQ(json.at("files").at(0), "rtl/flitcube_network_pkg.sv");
  EXPECT_EQ(scratch.read("my fabric/files.f"), joined(json.at("files"), "\n") + '\n');

  scratch.write("README.md", "mine");
  expect_refusal(run_line("export --topology cube:1", {"--out", scratch.path("")}), "other files");
  EXPECT_EQ(scratch.read("README.md"), "mine");
  expect_refusal(run_line("export --topology cube:11", into), "1,024 endpoints");
  expect_refusal(run_line("export --topology cube:2 --set node.max_packet_flits=1", into), "flits");
}

}  // namespace
}  // namespace flitcube
