#include <fmt/format.h>

#include <map>
#include <sstream>

#include "app/energy/energy_table.h"
#include "app/synth/cell_library.h"
#include "sw/base/files.h"
#include "sw/base/random.h"
#include "tests/app/rtl/designer.h"
#include "tests/support/random_config.h"

namespace flitcube {
namespace {

const std::string kSmallRouter = " --set router.flit_bytes=2 --set router.buffer_flits=4";
const std::string kTwoVcs = kSmallRouter + " --set router.vcs=2";
const std::string kInCells = "synth --topology cube:2 --device osu018" + kSmallRouter;
const std::string kOneLinkInCells =
    "synth --topology cube:1 --set router.flit_bytes=1 --set router.buffer_flits=2";

constexpr const char* kRoundTable =
    "buffer_write_pj = 1\nbuffer_read_pj = 10\ncrossbar_pj = 100\narbitration_pj = 1000\n"
    "link_pj_per_mm = 0.5\nclock_pj = 2\nleakage_mw = 3\n";

constexpr const char* kStar = "a,b\n0,s0\n1,s0\n2,s0\n3,s0\n";
// Nodes 0 and 1 have routers, and node 2 is plugged into the switch.
constexpr const char* kRoutersAndASwitch = "a,b\n0,1\n0,s0\n1,s0\n2,s0\n";

nlohmann::json energy_of(const std::string& line, const Words& more = {}) {
  return json_of_line(line, more).at("energy");
}

double over_netlist(const std::string& line, const Words& more = {}) {
  const nlohmann::json energy = energy_of(line + " --energy osu018 --energy-netlist", more);
  return energy.at("routers_pj").get<double>() / energy.at("netlist_pj").get<double>();
}

std::string random_traffic(Random& random) {
  const double rate = one_of(random, {0.03, 0.1, 0.3, 0.6, 1.0});
  const double stall = one_of(random, {0.0, 0.0, 0.3, 0.6, 0.9});
  const int flits = one_of(random, {1, 1, 2, 3, 4, 7, 16});
  const char* const pattern = one_of(random, {"uniform", "uniform", "hotspot"});
  return fmt::format(
      "traffic --warmup 100 --cycles 500 --rate {} --eject-stall {} --packet-flits {} --pattern {} "
      "--seed {}",
      rate, stall, flits, pattern, random.below(1000));
}

std::string stock_library_with(const std::string& before, const std::string& after) {
  std::string text = read_file(stock_library_file(), UINT64_MAX, kNoContext);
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

TEST(Energy, PricesWhatAPacketDoesBeyondItsFlits) {
  const ScratchFolder scratch;
  const auto priced = [&](const std::string& key, const std::string& packets) {
    const auto total = [&](const std::string& more) {
      return energy_of("send --topology cube:1",
                       {"--energy", scratch.write("t.toml", kRoundTable + more), "--packets",
                        scratch.write("p.csv", "cycle,source,target,bytes\n" + packets)})
          .at("total_pj")
          .get<double>();
    };
    return total(key + " = 1\n") - total("");
  };
  // Three flits in a row pass two routers.
  EXPECT_NEAR(priced("to_link_pj", "0,0,1,8\n"), 3, 1e-6);
  EXPECT_NEAR(priced("wake_pj", "0,0,1,8\n"), 2 * 2, 1e-6);
  EXPECT_NEAR(priced("start_pj", "0,0,1,8\n"), 2, 1e-6);
  EXPECT_NEAR(priced("body_pj", "0,0,1,8\n"), 2, 1e-6);
  EXPECT_NEAR(priced("delay_pj", "0,0,1,8\n"), 0, 1e-6);
  EXPECT_NEAR(priced("turn_pj", "0,0,1,8\n9,0,1,8\n"), 0, 1e-6);
  // A second head changes no bit in either router.
  EXPECT_NEAR(priced("data_pj", "0,0,1,0\n9,0,1,0\n") - priced("data_pj", "0,0,1,0\n"), -2, 1e-6);
}

TEST(Energy, ALinkOfNoLengthCostsNothing) {
  const ScratchFolder scratch;
  const auto link_pj = [&](const std::string& length) {
    return energy_of("send", {"--topology",
                              "file:" + scratch.write("g.csv", "a,b,length_mm\n0,1," + length),
                              "--energy", scratch.write("t.toml", kRoundTable), "--packets",
                              scratch.write("p.csv", "cycle,source,target,bytes\n0,0,1,36\n")})
        .at("link_pj");
  };
  EXPECT_EQ(link_pj("0"), 0);
  EXPECT_EQ(link_pj(""), 10 * 0.5);
}

TEST(Energy, TheTableIsWithinATwentiethOfTheNetlist) {
  const ScratchFolder scratch;
  const std::string star = " --topology file:" + scratch.write("star.csv", kStar);
  const std::string mixed = " --topology file:" + scratch.write("mixed.csv", kRoutersAndASwitch);
  const std::string jammed = "traffic --topology cube:2 --rate 1 --cycles 2000" + kTwoVcs;
  Words runs{jammed, jammed + " --eject-stall 0.8", jammed + " --packet-flits 1"};
  Random random(1);
  for (const std::string& router :
       {kSmallRouter, kTwoVcs,
        kTwoVcs + " --set router.ports=one --set router.stages=2 --set router.crossbar=per-input",
        kSmallRouter + " --set router.switching=store-and-forward"}) {
    const std::string square = " --topology cube:2" + router;
    // Whole packets must fit a buffer.
    for (unsigned draw = 0; draw < 6 && !router.ends_with("forward"); ++draw) {
      runs.push_back(random_traffic(random) + square);
    }
    std::string packets = "cycle,source,target,bytes\n";
    for (unsigned row = 0; row < 300; ++row) {
      const auto source = random.below(4);
      const auto target = random.below(4);
      packets += fmt::format("{},{},{},{}\n", 2 * row, source, target, random.below(7));
    }
    runs.push_back("send --packets " + scratch.write(fmt::format("{}.csv", runs.size()), packets) +
                   square);
    runs.push_back(fmt::format("migrate --from 00 --to 11 --bytes 2KiB --set link.cycles={}{}",
                               1 + random.below(6), square));
    runs.push_back(fmt::format("collective --bytes 512 --algorithm {} --op {}{}",
                               router.find("ports=one") == std::string::npos ? "cube" : "ring",
                               one_of(random, {"all-reduce", "all-to-all", "gather"}), square));
  }
  for (unsigned draw = 0; draw < 4; ++draw) {
    runs.push_back(random_traffic(random).append(star).append(kSmallRouter));
    runs.push_back(random_traffic(random).append(mixed).append(kSmallRouter) +
                   " --set router.vcs=1");
  }
  for (const std::string& run : runs) EXPECT_NEAR(over_netlist(run), 1, 0.05) << run;
}

TEST(Energy, TheTableHoldsForEachMechanism) {
  const std::string square = "traffic --topology cube:2 --warmup 100 --cycles 500 --rate 0.4";
  // Headers of two flits, all of which a router that drops a copy reads.
  const std::string copies =
      " --fanout 3 --set router.multicast=true --set router.flit_bytes=1 --set "
      "router.buffer_flits=4";
  const std::string adaptive =
      " --routing adaptive --set router.ports=one --set router.vnets=2 "
      "--set router.priority=strict --set router.starvation_limit=9" +
      kSmallRouter;
  for (const std::string& run :
       {copies, adaptive + " --vnet 1", adaptive + " --reply-flits 2 --reply-vnet 1"}) {
    for (const char* packets : {" --packet-flits 2", " --packet-flits 9 --eject-stall 0.5"}) {
      EXPECT_NEAR(over_netlist(square + run + packets), 1, 0.05) << run << packets;
    }
  }
}

TEST(Energy, PricesEachFlitOfACopy) {
  const ScratchFolder scratch;
  const auto priced = [&](const std::string& more) {
    return energy_of("send --topology cube:2 --set router.multicast=true --set router.ports=one",
                     {"--energy", scratch.write("t.toml", kRoundTable + more), "--packets",
                      scratch.write("p.csv", "cycle,source,target,bytes\n0,0,x1,80\n")});
  };
  // 21 flits pass three routers, and the second drops a copy.
  const nlohmann::json energy = priced("copy_pj = 7\n");
  EXPECT_EQ(energy.at("buffer_read_pj"), 3 * 21 * 10);
  EXPECT_EQ(energy.at("arbitration_pj"), 3 * 21 * 1000);
  EXPECT_EQ(energy.at("crossbar_pj"), 3 * 21 * 100 + 21 * 7);
  EXPECT_EQ(priced("").at("crossbar_pj"), 3 * 21 * 100 + 21 * 1100);
}

TEST(Energy, IsTheSameOnEveryEngineAndFromAWrittenTable) {
  const ScratchFolder scratch;
  json_of_line(kInCells, {"--energy-table", scratch.path("t.toml")});
  for (const std::string run :
       {"traffic --topology cube:2 --rate 0.7 --cycles 300 --packet-flits 1 --eject-stall 0.3",
        "migrate --from 00 --to 11 --bytes 4KiB --set link.cycles=3"}) {
    const nlohmann::json fast = energy_of(run + kSmallRouter + " --energy osu018");
    for (const char* engine : {"fast", "pins", "rtl"}) {
      EXPECT_EQ(
          energy_of(run + kSmallRouter, {"--engine", engine, "--energy", scratch.path("t.toml")}),
          fast);
    }
  }
}

TEST(Energy, TimeAndPowerAreAtTheCellsOwnClock) {
  const ScratchFolder scratch;
  const double fmax =
      json_of_line(kInCells, {"--energy-table", scratch.path("t.toml")}).at("fmax_mhz");
  const std::string packets = scratch.write("p.csv", "cycle,source,target,bytes\n0,0,3,80\n");
  for (const std::string& source : {std::string("osu018"), scratch.path("t.toml")}) {
    for (std::string line : {"send --packets " + packets, std::string("migrate --from 00 --to 11"),
                             std::string("collective --op gather")}) {
      line.append(" --topology cube:2 --energy ").append(source).append(kSmallRouter);
      for (const auto& [clock, mhz] : {std::pair{"", fmax}, {" --set clock.mhz=100", 100.0}}) {
        const nlohmann::json run = json_of_line(line + clock);
        const double seconds = run.at("cycles").get<double>() / mhz / 1e6;
        EXPECT_EQ(run.at("config").at("clock").at("mhz"), mhz);
        EXPECT_DOUBLE_EQ(run.at("seconds"), seconds);
        EXPECT_NEAR(run.at("energy").at("power_mw"),
                    run.at("energy").at("total_pj").get<double>() * 1e-9 / seconds, 1e-6);
      }
      EXPECT_EQ(run_line(fmt::format("{} --set clock.mhz={}", line, fmax)).status, 0);
      expect_refusal(run_line(line + " --set clock.mhz=1000"), fmt::format("only {} MHz", fmax));
    }
  }
}

TEST(Energy, ATableOfSchemaOneStillPricesItsRouter) {
  const std::string table = source_path("tests/fuzz/seeds/energy_table/schema-1.toml");
  const std::string line = "traffic --topology cube:2 --rate 0.1 --cycles 2000" + kTwoVcs;
  const nlohmann::json run = json_of_line(line, {"--energy", table});
  EXPECT_EQ(run.at("energy").at("area_um2"), 4 * 154368);
  EXPECT_THAT(run.at("notices").dump(), testing::HasSubstr("no fmax_mhz"));
  EXPECT_NEAR(run.at("energy").at("total_pj").get<double>() /
                  energy_of(line + " --energy osu018").at("total_pj").get<double>(),
              1, 0.15);
  EXPECT_THAT(json_of_line(line + " --set clock.mhz=250", {"--energy", table}).at("notices").dump(),
              testing::Not(testing::HasSubstr("energy table")));
}

TEST(Energy, ASwitchHasNoLocalPorts) {
  const ScratchFolder scratch;
  const std::string in_cells = " --device osu018 --set router.vcs=1" + kSmallRouter;
  const double star =
      json_of_line("synth --topology file:" + scratch.write("star.csv", kStar) + in_cells)
          .at("area_um2");
  EXPECT_NEAR(star, 86'000, 6'000);

  const std::string mixed = " --topology file:" + scratch.write("mixed.csv", kRoutersAndASwitch);
  const nlohmann::json both =
      json_of_line("synth" + mixed + in_cells, {"--energy-table", scratch.path("t.toml")});
  const double router = both.at("area_um2"), a_switch = both.at("switch").at("area_um2");
  EXPECT_LT(a_switch, 0.6 * router);
  const nlohmann::json run =
      json_of_line("traffic --cycles 100 --set router.vcs=1" + mixed + kSmallRouter,
                   {"--energy", scratch.path("t.toml")});
  EXPECT_NEAR(run.at("energy").at("area_um2"), 2 * router + a_switch, 1);
  EXPECT_EQ(run.at("config").at("clock").at("mhz"),
            std::min(both.at("fmax_mhz"), both.at("switch").at("fmax_mhz")));
  EXPECT_THAT(run.at("notices").dump(), testing::Not(testing::HasSubstr("energy table")));
}

TEST(Energy, ClockGatesSaveAreaAndEnergy) {
  const ScratchFolder scratch;
  const auto table_of = [&](const std::string& line) {
    const nlohmann::json json = json_of_line(line, {"--energy-table", scratch.path("t.toml")});
    double ns = 0;
    for (const nlohmann::json& step : json.at("critical_path")) ns += step.at("ns").get<double>();
    EXPECT_NEAR(ns, 1000 / json.at("fmax_mhz").get<double>(), 0.1);
    return read_energy_tables(LineReader(scratch.path("t.toml"))).first;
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
  const std::string folder = edited_rtl(scratch, {"router", " || credit_o[B]", ""});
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

TEST(Cells, ACurveGoesOnPastItsEnds) {
  // 1 and 3 at the first load, and 2 and 4 at the second.
  const CellLibrary library(LineReader(source_path("tests/fuzz/seeds/liberty/small.lib")));
  const EnergyCurve& curve = library.cells.at("inv").pins.at("Y").curves.at(0);
  EXPECT_NEAR(curve.at(0.5, 0.1), 5, 1e-9);
  EXPECT_NEAR(curve.at(0.05, 0.1), 0.5, 1e-9);
  EXPECT_NEAR(curve.at(0.3, 0.4), 9, 1e-9);
}

TEST(Cells, RailsAddUpAndTheirStatesAreAveraged) {
  std::string text =
      read_file(source_path("tests/fuzz/seeds/liberty/small.lib"), UINT64_MAX, kNoContext);
  text.insert(text.rfind('}'), R"(
    cell (two_rails) {
      leakage_power () { when : A; related_pg_pin : VDD; value : 10; }
      leakage_power () { when : A; related_pg_pin : VSS; value : 1; }
      leakage_power () { when : "!A"; related_pg_pin : VDD; value : 30; }
      leakage_power () { when : "!A"; related_pg_pin : VSS; value : 1; }
      pin (A) {
        direction : input;
        internal_power () { when : B; related_pg_pin : VDD;
          rise_power (scalar) { values (100); } fall_power (scalar) { values (300); } }
        internal_power () { when : "!B"; related_pg_pin : VDD; power (scalar) { values (400); } }
        internal_power () { related_pg_pin : VSS; fall_power (scalar) { values (8); } }
      }
    })");
  const LibraryCell cell = CellLibrary(LineReader::from_text("l", text)).cells.at("two_rails");
  EXPECT_NEAR(cell.leakage_mw, (20 + 1) * 1e-6, 1e-12);
  double pj = 0;
  for (const EnergyCurve& curve : cell.pins.at("A").curves) pj += curve.weight * curve.at(0, 0);
  EXPECT_NEAR(pj, (200 + 400) / 2.0 + 8 / 2.0, 1e-9);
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

TEST(Energy, ASweepWithSynthRunsAtItsRoutersClock) {
  const ScratchFolder scratch;
  const auto sweep = [&](const std::string& more, int status) {
    const std::string file = scratch.write(
        "s.toml",
        "command = 'collective'\nop = 'gather'\ntopology = 'cube:2'\n" + more +
            "synth = { device = 'osu018' }\n[router]\nflit_bytes = 2\nbuffer_flits = 4\n");
    json_of_line("sweep", {file, "--out", scratch.path("out")}, status);
    std::vector<std::map<std::string, std::string>> rows;
    std::istringstream csv(scratch.read("out/results.csv"));
    std::string heading;
    std::getline(csv, heading);
    for (std::string line; std::getline(csv, line);) {
      std::istringstream cells(line);
      auto& row = rows.emplace_back();
      for (const std::string_view column : split(heading, ",")) {
        std::getline(cells, row[std::string(column)], ',');
      }
    }
    return rows;
  };
  const auto mhz_of = [](const auto& row) {
    return std::stod(row.at("cycles")) / std::stod(row.at("seconds")) / 1e6;
  };
  const auto own = sweep("", 0).at(0);
  EXPECT_NEAR(mhz_of(own), std::stod(own.at("fmax_mhz")), 1e-6);
  scratch.write("t.toml", kRoundTable);
  const auto priced = sweep("energy = 't.toml'\n", 0).at(0);
  EXPECT_NEAR(std::stod(priced.at("energy.leakage_pj")), 4 * 3e9 * std::stod(own.at("seconds")),
              1e-3);
  const auto given = sweep("clock.mhz = [100, 1000]\n", 1);
  EXPECT_NEAR(mhz_of(given.at(0)), 100, 1e-6);
  EXPECT_EQ(given.at(1).at("status"), "refused");
}

}  // namespace
}  // namespace flitcube
