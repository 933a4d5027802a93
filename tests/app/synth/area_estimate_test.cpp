#include "app/synth/area_estimate.h"

#include <algorithm>
#include <cmath>

#include "app/io/line_reader.h"
#include "app/synth/least_squares.h"
#include "app/synth/standard_cells.h"
#include "tests/app/rtl/designer.h"

namespace flitcube {
namespace {

using testing::HasSubstr;
using Use = SynthesizedRouter::Use;

constexpr const char* kEstimate = "synth --estimate --topology cube:4";

TEST(FitPrices, FindsExactPricesAndGivesNoneBelowZero) {
  const std::vector<PricedSum> exact{{{1, 2}, 13}, {{3, 1}, 24, 10}, {{2, 2}, 16}};
  EXPECT_THAT(fit_prices(exact), testing::Pointwise(testing::DoubleNear(1e-9), {3.0, 5.0}));
  const std::vector<PricedSum> falling{{{1, 0}, 10}, {{1, 1}, 5}};
  EXPECT_THAT(fit_prices(falling), testing::Pointwise(testing::DoubleNear(1e-9), {6.0, 0.0}));
}

TEST(AreaEstimate, IsNearTheSynthesesThatWereNotFitted) {
  const AreaFit::Error error = AreaFit(shipped_syntheses()).held_out_error();
  EXPECT_GE(error.routers, 25U);
  EXPECT_LT(error.mean, 0.05);
  EXPECT_LT(error.worst(), 0.15);
}

TEST(AreaEstimate, OwesNothingToThoseThatMeasureItsError) {
  std::vector<SynthesizedRouter> syntheses = shipped_syntheses();
  const AreaFit fit(syntheses);
  for (SynthesizedRouter& each : syntheses) {
    if (each.use != Use::kFitted) each.area_um2 = 2 * fit.area_um2(each.router, each.links);
  }
  std::ranges::find(syntheses, Use::kHeldOut, &SynthesizedRouter::use)->area_um2 *= 2;
  const AreaFit other(syntheses);
  EXPECT_EQ(other.area_um2({}, 4), fit.area_um2({}, 4));
  const AreaFit::Error error = other.held_out_error();
  EXPECT_NEAR(error.mean, 0.5 + 0.25 / static_cast<double>(error.routers), 1e-9);
  EXPECT_NEAR(error.lowest, -0.75, 1e-9);
  EXPECT_NEAR(error.highest, -0.5, 1e-9);
  EXPECT_NEAR(error.worst(), 0.75, 1e-9);
}

TEST(AreaEstimate, RestsOnTheRtlAsItIs) {
  const CellLibrary library{LineReader(stock_library_file())};
  const auto drift = [&](const SynthesizedRouter& probe, const FabricOptions& options) {
    const double now = CellRouter(probe.router, probe.links, options, library).area_um2;
    return std::abs(now / probe.area_um2 - 1);
  };
  // A mere change of names can move an area by a little.
  constexpr double kMostDrift = 0.01;
  std::vector<SynthesizedRouter> probes = shipped_syntheses();
  std::erase_if(probes, [](const SynthesizedRouter& each) { return each.use != Use::kProbe; });
  ASSERT_FALSE(probes.empty());
  for (const SynthesizedRouter& probe : probes) {
    EXPECT_LT(drift(probe, {}), kMostDrift)
        << "Run scripts/synthesize_areas.py, and count any new part in router_parts.cpp.";
  }
  const ScratchFolder scratch;
  const std::string longer = edited_rtl(
      scratch, {"output_stage", "(STAGES - CrossingStage)", "(STAGES - CrossingStage + 1)"});
  EXPECT_GT(drift(probes.back(), {.rtl_dir = longer}), kMostDrift);
}

TEST(AreaEstimate, IsMarkedAsOneAndNeedsNoTool) {
  const ProgramResult text = run_line(kEstimate, {}, {"PATH="});
  EXPECT_EQ(text.status, 0) << text.err;
  EXPECT_THAT(text.out, testing::ContainsRegex("estimated area .*\nits error .*% at worst"));

  const nlohmann::json json = json_of_line(kEstimate);
  // By its synthesis, which is not in the table.
  EXPECT_NEAR(json.at("estimated_area_um2").get<double>() / 409'000, 1,
              json.at("estimate_error").at("worst"));
  EXPECT_FALSE(json.contains("area_um2"));
  EXPECT_TRUE(json.at("fmax_mhz").is_null());
}

TEST(AreaEstimate, ClaimsNoErrorWhereNoneWasMeasured) {
  for (const auto& [more, cause] : std::vector<std::pair<std::string, std::string>>{
           {"fattree:24,1", "the number of links is 24"},
           {"cube:4 --set router.buffer_flits=4096", "router.buffer_flits is 4,096"},
           {"cube:2 --set router.vcs=8 --set router.vnets=2", "times router.vcs is 16"},
           {"cube:8 --set router.vcs=4 --set router.flit_bytes=16", "the estimate in µm² is"}}) {
    const nlohmann::json json = json_of_line("synth --estimate --topology " + more);
    EXPECT_GT(json.at("estimated_area_um2"), 0);
    EXPECT_TRUE(json.at("estimate_error").is_null()) << more;
    EXPECT_THAT(json.at("notices").at(0).get<std::string>(), HasSubstr(cause));
  }
  std::vector<SynthesizedRouter> syntheses = shipped_syntheses();
  std::erase_if(syntheses, [](const SynthesizedRouter& each) { return each.router.multicast; });
  EXPECT_THAT(AreaFit(syntheses).beyond_held_out({.multicast = true}, 4),
              testing::Contains(HasSubstr("not measured where router.multicast is true")));
}

TEST(AreaEstimate, IsRefusedForWhatWasNotFitted) {
  const ScratchFolder scratch;
  expect_refusal(run_line(kEstimate, {"--device", "ice40-hx8k"}), "fitted to osu018 alone");
  expect_refusal(run_line(kEstimate, {"--rtl-dir", source_path("rtl")}), "the shipped RTL");
  expect_refusal(run_line(kEstimate, {"--rtl-param", "CLOCK_GATING=0"}), "the shipped RTL");
  for (const std::string option : {"--liberty", "--netlist", "--energy-table"}) {
    expect_refusal(run_line(kEstimate, {option, scratch.write("file", "")}),
                   option + " needs a synthesis");
  }
}

TEST(AreaEstimate, IsGivenForRoutersAndForSwitches) {
  const ScratchFolder scratch;
  const nlohmann::json json = json_of_line(
      "synth --estimate",
      {"--topology", "file:" + scratch.write("net.csv", "a,b\n0,1\n0,s0\n1,s0\n2,s0\n")});
  const AreaFit fit(shipped_syntheses());
  EXPECT_EQ(json.at("estimated_area_um2"), std::round(fit.area_um2({}, 3)));
  EXPECT_EQ(json.at("switch").at("estimated_area_um2"),
            std::round(fit.area_um2({.ports = Ports::kNone}, 3)));
}

TEST(AreaEstimate, StaysMarkedInASweep) {
  const ScratchFolder scratch;
  const std::string sweep =
      scratch.write("s.toml",
                    "command = 'traffic'\ntopology = 'cube:3'\ncycles = 200\n"
                    "synth = { estimate = true }\nrouter.buffer_flits = [4, 500]\n");
  json_of_line("sweep", {sweep, "--out", scratch.path("out")});
  const std::string table = scratch.read("out/results.csv");
  const std::vector<std::string_view> lines = split(table, "\n");
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_THAT(lines[0], HasSubstr(",estimated_area_um2,estimate_error.mean,estimate_error.worst,"));
  EXPECT_THAT(lines[0], testing::Not(HasSubstr(",area_um2,")));
  const double area = AreaFit(shipped_syntheses()).area_um2({.buffer_flits = 4}, 3);
  EXPECT_THAT(lines[1], HasSubstr("," + std::to_string(std::llround(area))));
  EXPECT_THAT(lines[1], testing::Not(HasSubstr("extrapolation")));
  EXPECT_THAT(lines[2], HasSubstr("extrapolation"));
}

TEST(AreaEstimate, CanBeHeldToALimitInARegression) {
  const ScratchFolder scratch;
  const std::string suite = scratch.write(
      "s.toml",
      "[[scenario]]\nname = 'small'\ncommand = 'synth'\nestimate = true\ntopology = 'cube:4'\n"
      "router.vcs = [1, 2]\nexpect = { at_most.estimated_area_um2 = 500000 }\n");
  const nlohmann::json json = json_of_line("regress", {suite, "--out", scratch.path("out")}, 1);
  EXPECT_EQ(json.at("passed"), 1);
  EXPECT_THAT(json.at("failures").dump(), HasSubstr("router.vcs=2"));
}

}  // namespace
}  // namespace flitcube
