#include "app/energy/energy_table.h"
#include "app/synth/cell_library.h"
#include "sw/base/files.h"
#include "tests/app/rtl/designer.h"

namespace flitcube {
namespace {

const std::string kSmallRouter = " --set router.flit_bytes=2 --set router.buffer_flits=4";
const std::string kInCells = "synth --topology cube:2 --device osu018" + kSmallRouter;
const std::string kOneLinkInCells =
    "synth --topology cube:1 --set router.flit_bytes=1 --set router.buffer_flits=2";

constexpr const char* kRoundTable =
    "buffer_write_pj = 1\nbuffer_read_pj = 10\ncrossbar_pj = 100\narbitration_pj = 1000\n"
    "link_pj_per_mm = 0.5\nclock_pj = 2\nleakage_mw = 3\n";

std::string stock_library_with(const std::string& before, const std::string& after) {
  std::string text = read_file(stock_library_file(), UINT64_MAX);
  for (auto at = text.find(before); at != text.npos; at = text.find(before, at + after.size())) {
    text.replace(at, before.size(), after);
  }
  return text;
}

TEST(Energy, PricesEachEventOfOnePacketOnEveryEngine) {
  const ScratchFolder scratch;
  const Words files{"--energy",     scratch.write("t.toml", kRoundTable),
                    "--packets",    scratch.write("p.csv", "cycle,source,target,bytes\n0,0,3,8\n"),
                    "--links",      scratch.write("l.csv", "dimension,length_mm\n1,7\n"),
                    "--energy-csv", scratch.path("e.csv")};
  for (const std::string engine : {"fast", "pins", "rtl"}) {
    const nlohmann::json run = json_of_line("send --topology cube:4 --engine " + engine, files);
    const nlohmann::json& energy = run.at("energy");
    // Three flits pass three routers, and links of 1 and 7 mm.
    const double router_cycles = 16 * run.at("cycles").get<double>();
    EXPECT_EQ(energy.at("buffer_write_pj"), 9);
    EXPECT_EQ(energy.at("buffer_read_pj"), 90);
    EXPECT_EQ(energy.at("crossbar_pj"), 900);
    EXPECT_EQ(energy.at("arbitration_pj"), 9000);
    EXPECT_EQ(energy.at("link_pj"), 3 * 8 * 0.5);
    EXPECT_EQ(energy.at("clock_pj"), 2 * router_cycles);
    EXPECT_NEAR(energy.at("total_pj"), 9999 + 12 + 5 * router_cycles, 1e-6);
    EXPECT_NEAR(energy.at("pj_per_flit_hop"), energy.at("total_pj").get<double>() / 6, 1e-6);
    EXPECT_NEAR(energy.at("by_router_pj").at(2), 5 * router_cycles / 16, 1e-6);
    EXPECT_THAT(scratch.read("e.csv"), testing::HasSubstr(",3,30,300,3000,10.5,"));
  }
}

TEST(Energy, TheTableIsWithinATenthOfTheNetlistOnOtherTraffic) {
  for (const std::string run :
       {"traffic --topology cube:2 --pattern bitcomp --cycles 500 --rate 0.05",
        "traffic --topology cube:2 --pattern bitcomp --cycles 500 --rate 0.9",
        "migrate --from 00 --to 11 --bytes 2KiB"}) {
    const nlohmann::json energy =
        json_of_line(run + kSmallRouter + " --energy osu018 --energy-netlist").at("energy");
    EXPECT_NEAR(energy.at("routers_pj").get<double>() / energy.at("netlist_pj").get<double>(), 1,
                0.1)
        << run;
    EXPECT_NEAR(energy.at("toggle_rate"), 0.5, 0.05);
  }
}

TEST(Energy, ClockGatesSaveAreaAndEnergy) {
  const ScratchFolder scratch;
  const auto table_of = [&](const std::string& line) {
    const nlohmann::json json = json_of_line(line, {"--energy-table", scratch.path("t.toml")});
    double ns = 0;
    for (const nlohmann::json& step : json.at("critical_path")) ns += step.at("ns").get<double>();
    EXPECT_NEAR(ns, 1000 / json.at("fmax_mhz").get<double>(), 0.1);
    return read_energy_table(LineReader(scratch.path("t.toml")));
  };
  const EnergyTable gated = table_of(kInCells);
  const EnergyTable plain = table_of(kInCells + " --rtl-param CLOCK_GATING=0");
  EXPECT_GT(gated.clock_pj, 0);
  EXPECT_LT(gated.clock_pj, plain.clock_pj / 3);
  EXPECT_LT(gated.area_um2, plain.area_um2);

  const nlohmann::json other =
      json_of_line("traffic --topology cube:3 --cycles 100", {"--energy", scratch.path("t.toml")});
  EXPECT_THAT(other.at("notices").dump(), testing::HasSubstr("table is for another router"));
}

TEST(Energy, ANetlistThatDiffersFromItsRouterGivesNoTable) {
  const ScratchFolder scratch;
  const std::string folder = edited_rtl(scratch, "flitcube_router.sv", " || credit_o[B]", "");
  expect_refusal(run_line(kOneLinkInCells + " --device osu018",
                          {"--rtl-dir", folder, "--energy-table", scratch.path("t.toml")}),
                 "the netlist differs from the router");
  EXPECT_FALSE(std::filesystem::exists(scratch.path("t.toml")));
}

TEST(Energy, ABadTableNamesItsLine) {
  const ScratchFolder scratch;
  const auto priced_by = [&](const std::string& table) {
    return run_line("traffic --topology cube:2", {"--energy", scratch.write("t.toml", table)});
  };
  expect_refusal(priced_by(std::string(kRoundTable) + "wiat_pj = 1\n"), "t.toml:8");
  expect_refusal(priced_by(std::string(kRoundTable) + "wait_pj = -1\n"), "t.toml:8");
  expect_refusal(priced_by("clock_pj = 1\n"), "buffer_write_pj");
}

TEST(Cells, CurvesFollowTheirTemplatesAndUnits) {
  const CellLibrary library(LineReader::from_text(
      "l", stock_library_with("capacitive_load_unit (1,pf)", "capacitive_load_unit (1, \"fF\")")));
  const LibraryCell::Pin& input = library.cells.at("LATCH").pins.at("CLK");
  EXPECT_NEAR(input.capacitance_pf, 0.0222524e-3, 1e-12);
  EXPECT_NEAR(input.curves.at(0).at(1, 0.15), (0.010031 + 0.006536) / 2e3, 1e-12);
  EXPECT_EQ(library.cells.at("LATCH").area_um2, 96);

  const CellLibrary swapped(LineReader(source_path("tests/fuzz/seeds/liberty/small.lib")));
  EXPECT_NEAR(swapped.cells.at("inv").pins.at("Y").curves.at(0).at(0.15, 0.1), 1.5, 1e-12);
  EXPECT_FALSE(swapped.cells.contains("pad"));
}

TEST(Cells, ALibraryThatLacksACellOrIsDamagedSaysSo) {
  const ScratchFolder scratch;
  const auto with = [&](const std::string& library) {
    return run_line(kOneLinkInCells, {"--liberty", scratch.write("my.lib", library)});
  };
  expect_refusal(with(stock_library_with("  ff (", "  no_ff (")), "it has no flip-flop");
  expect_refusal(with(stock_library_with("  latch (", "  no_latch (")), "CLOCK_GATING=0");
  expect_refusal(with("library (x) {\n  cell (a) {\n"), "my.lib:3: the file ends too soon");
}

TEST(Cells, AFailedToolIsNeitherCachedNorAFigure) {
  const ScratchFolder scratch;
  const std::string sta = scratch.write("sta", "#!/bin/sh\necho 'Error: no licence'\n");
  std::filesystem::permissions(sta, std::filesystem::perms::owner_all);
  const std::string cache = scratch.path("cache");
  expect_refusal(
      run_line(kOneLinkInCells + " --device osu018", {},
               {"PATH=" + scratch.path("") + ':' + std::getenv("PATH"), "FLITCUBE_CACHE=" + cache}),
      "no licence");
  for (const auto& entry : std::filesystem::directory_iterator(cache)) {
    EXPECT_FALSE(entry.is_directory() && entry.path().filename().string().starts_with("sta"));
  }
}

TEST(Energy, SweepsCarryAreaAndEnergy) {
  const ScratchFolder scratch;
  const std::string sweep =
      scratch.write("s.toml",
                    "command = 'traffic'\ntopology = 'cube:2'\ncycles = 200\nenergy = 'osu018'\n"
                    "synth = { device = 'osu018' }\n[router]\nflit_bytes = 2\nbuffer_flits = 4\n");
  json_of_line("sweep", {sweep, "--out", scratch.path("out")});
  for (const char* column :
       {",energy.total_pj,", ",energy.area_um2,", ",area_um2,", ",latency_ns,"}) {
    EXPECT_THAT(scratch.read("out/results.csv"), testing::HasSubstr(column));
  }
}

}  // namespace
}  // namespace flitcube
