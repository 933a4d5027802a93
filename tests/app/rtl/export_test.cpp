#include <filesystem>
#include <regex>

#include "sw/base/files.h"
#include "sw/planner/move_plan.h"
#include "sw/topology/kinds/hypercube.h"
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
  EXPECT_EQ(result.bytes_verified, kBytes * plan.from.nodes.size());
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
        {.router = {.buffer_flits = 5,
                    .stages = 2,
                    .switching = switching,
                    .vcs = 2,
                    .vc_choice = VcChoice::kKept},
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
  expect_refusal(run_line("export --topology cube:2 --set router.switching=cut-through "
                          "--set router.buffer_flits=3",
                          into),
                 "router.buffer_flits to 4");
}

TEST(Export, HasRoutersThatKeepOrder) {
  const ScratchFolder scratch;
  const Words into{"--out", scratch.path("fabric")};
  const std::string line = "export --topology cube:2 --set router.vcs=2";
  EXPECT_THAT(run_line(line, into).out, testing::HasSubstr("router.vc_choice=kept"));
  expect_refusal(run_line(line + " --set router.vc_choice=free", into), "out of order");
}

TEST(Export, SaysWhatItsStreamPortsCannotSend) {
  const ScratchFolder scratch;
  const Words into{"--out", scratch.path("fabric")};
  const auto notices = [&](const std::string& line) {
    return json_of_line("export --topology " + line, into).at("notices").dump();
  };
  const std::string multicast = " --set router.multicast=true";
  EXPECT_EQ(notices("mesh:3x3" + multicast), "[]");
  for (const char* network : {"mesh:3x3 --set router.ports=one", "torus:7"}) {
    EXPECT_THAT(notices(network + multicast), testing::HasSubstr("Only flitcube_raw_fabric"));
  }
  EXPECT_THAT(notices("cube:2 --set router.vcs=2 --set router.adaptive=true"),
              testing::HasSubstr("Only flitcube_raw_fabric"));
  EXPECT_THAT(notices("cube:2 --routing adaptive"), testing::HasSubstr("overtake"));
  const auto adaptive = [&](const std::string& line) {
    return run_line("export --routing adaptive --topology " + line, into);
  };
  expect_refusal(adaptive("torus:4x4"), "safe only");
  expect_refusal(adaptive("cube:3 --fail-link 0-1"), "failed links");
  expect_refusal(adaptive("cube:2 --set router.vcs=1"), "escape channel");
  expect_refusal(adaptive("cube:2 --set router.adaptive=false"), "router.adaptive=true");
  expect_refusal(adaptive("mesh:3x3 --set router.flit_bytes=1"), "router.flit_bytes");
}

TEST(Export, GivesNodesTheirDmasAndSaysWhereTheyDifferFromTheModel) {
  const ScratchFolder scratch;
  const Words into{"--out", scratch.path("machine")};
  const std::string line = "export --nodes dma --topology cube:2";
  const nlohmann::json json = json_of_line(line, into);
  EXPECT_EQ(json.at("top"), "flitcube_machine");
  EXPECT_EQ(json.at("notices").size(), 0);
  EXPECT_THAT(json.at("files").dump(), testing::Not(testing::HasSubstr("test")));
  EXPECT_THAT(scratch.read("machine/rtl/flitcube_registers.svh"),
              testing::HasSubstr("SEND = 6'd17;"));
  EXPECT_EQ(json_of_line(line + " --set router.flit_bytes=64 --set node.startup_cycles=9", into)
                .at("notices")
                .size(),
            2);
  expect_refusal(run_line(line + " --set router.vnets=2", into), "router.vnets=1");
  expect_refusal(run_line(line + " --routing adaptive", into), "no adaptive header");
}

TEST(Export, ReadmeOfAMachineNamesEveryPortBesideThoseOfAxi) {
  const FabricFolder folder(Hypercube(1), {}, {}, false, ExportedNodes::kDma);
  const std::regex port(R"(put +logic +(?:\[.*\] )?(\w+_n?[io])\b)");
  const std::string& text = folder.rtl.at("flitcube_machine.sv");
  unsigned ports = 0;
  for (std::sregex_iterator at(text.begin(), text.end(), port), end; at != end; ++at, ++ports) {
    EXPECT_THAT(folder.others.at("README.md"), testing::HasSubstr('`' + at->str(1) + '`'));
  }
  EXPECT_EQ(ports, 19U);
}

TEST(Export, ReadmeNamesEveryPort) {
  const FabricFolder folder(Hypercube(1), {}, {});
  const std::regex port(R"(  (?:input |output|input) logic +(?:\[.*\] )?(\w+))");
  unsigned ports = 0;
  for (const char* top : {"flitcube_fabric.sv", "flitcube_raw_fabric.sv"}) {
    const std::string& text = folder.rtl.at(top);
    for (std::sregex_iterator at(text.begin(), text.end(), port), end; at != end; ++at, ++ports) {
      EXPECT_THAT(folder.others.at("README.md"), testing::HasSubstr('`' + at->str(1) + '`'));
    }
  }
  EXPECT_EQ(ports, 20U + 17U);
}

SourceFiles all_below(const std::string& folder) {
  SourceFiles found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    found[entry.path()] = entry.is_directory() ? "" : read_file(entry.path(), 1 << 20, kNoContext);
  }
  return found;
}

// A limit on the size of files fails a write as a full disk does. Each stops at another file.
TEST(Export, LeavesNoPartialFolderOnAFullDisk) {
  const ScratchFolder scratch;
  ASSERT_EQ(run_line("export --topology cube:1", {"--out", scratch.path("earlier")}).status, 0);
  scratch.write("earlier/notes.txt", "mine");
  std::filesystem::create_directory(scratch.path("empty"));
  const SourceFiles before = all_below(scratch.path(""));
  for (const char* blocks : {"1", "24", "60"}) {
    for (const char* folder : {"earlier", "empty", "new/below/"}) {
      const ProgramResult result =
          Process({"sh", "-c", R"(trap "" XFSZ; ulimit -f "$0"; exec "$@")", blocks,
                   flitcube_path(), "export", "--topology", "cube:5", "--out",
                   scratch.path(folder)})
              .wait();
      expect_refusal(result, "File too large");
      EXPECT_TRUE(all_below(scratch.path("")) == before) << blocks << " blocks, " << folder;
    }
  }
  EXPECT_EQ(run_line("export --topology cube:5", {"--out", scratch.path("earlier")}).status, 0);
  EXPECT_EQ(all_below(scratch.path("")).size(), before.size());
}

}  // namespace
}  // namespace flitcube
