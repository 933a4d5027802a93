#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/workloads/traffic_values.h"
#include "sw/base/input_error.h"
#include "tests/support/commands.h"

namespace flitcube {
namespace {

nlohmann::json on_example_cube(const std::string& options) {
  return json_of_line("traffic " + options,
                      {"--booksim", source_path("examples/traffic/cube.booksim")});
}

// The figures are those of BookSim 2 (commit 28f43299) for the same file.
TEST(TrafficCommand, AgreesWithBookSim) {
  const std::vector<std::pair<std::string, double>> latencies{
      {"0.01", 21.2}, {"0.1", 22.0}, {"0.2", 23.4}, {"0.3", 25.5}, {"0.4", 28.4}};
  for (const auto& [rate, latency] : latencies) {
    EXPECT_NEAR(on_example_cube("--rate " + rate)["latency"]["mean"], latency, 0.05 * latency);
  }
  EXPECT_NEAR(on_example_cube("--rate 1")["accepted"], 0.65, 0.065);
  EXPECT_NEAR(on_example_cube("--rate 1 --pattern bitcomp")["accepted"], 0.98, 0.05);
}

TEST(TrafficCommand, RunsBookSimsToriAndAnynets) {
  const ScratchFolder folder;
  const std::string load = "traffic = uniform; injection_rate = 0.9; sample_period = 100;";
  const std::string torus = "topology = torus; k = 5; routing_function = dim_order; num_vcs = 2;";
  EXPECT_NEAR(json_of_line("traffic --drain",
                           {"--booksim", folder.write("torus", torus + load)})["hops_mean"],
              2.4, 0.05);
  folder.write("line", "router 0 node 0 router 1\nrouter 1 node 1\n");
  const std::string anynet =
      "topology = anynet; network_file = line; routing_function = min; num_vcs = 1;";
  EXPECT_NEAR(
      json_of_line("traffic", {"--booksim", folder.write("any", anynet + load)})["hops_mean"], 0.5,
      0.05);
}

TEST(TrafficCommand, ANoximTableLoadsTheChannelsThatItNames) {
  const ScratchFolder folder;
  const std::string table = folder.write("table", "0 1 1\n");
  const auto result =
      json_of_line("traffic --topology cube:1 --packet-flits 1",
                   {"--channels-csv", folder.path("use.csv"), "--noxim-table", table});
  EXPECT_EQ(result["accepted"], 0.5);
  EXPECT_EQ(folder.read("use.csv"),
            "from,to,port,use,blocked,starved,flits,kind\n"
            "0,1,0,1,0,0,10000,link\n1,0,0,0,0,0,0,link\n"
            "0,0,0,1,0,0,10000,injection\n0,0,0,0,0,0,0,ejection\n"
            "1,1,0,0,0,0,0,injection\n1,1,0,1,0,0,10000,ejection\n");
}

TEST(TrafficOptions, RefuseMalformedMixesAndBursts) {
  for (const char* text : {"", "0", "1,8", "1:0.5:2", "1:0,8:0", "8:-1", "x"}) {
    EXPECT_THROW(packet_kinds().parse(text, "--packet-flits"), InputError) << text;
  }
  for (const char* text : {"", "10", "0:10", "10:nan"})
    EXPECT_THROW(burst_lengths().parse(text, "--burst"), InputError);
}

TEST(TrafficCommand, NoOptionIsIgnored) {
  const std::string base = "traffic --topology cube:3 --set router.vcs=2 ";
  const auto mean = json_of_line(base)["latency"]["mean"];
  for (const char* option :
       {"--pattern bitrev", "--rate 0.2", "--packet-flits 4", "--reply-flits 2", "--burst 10:30",
        "--routing valiant", "--warmup 500", "--cycles 5000", "--seed 7", "--fail-link 0-1",
        "--set node.startup_cycles=3"}) {
    EXPECT_NE(json_of_line(base + option)["latency"]["mean"], mean) << option;
  }
}

TEST(TrafficCommand, RefusesOptionsThatCouldHaveNoEffect) {
  const std::string table = source_path("examples/traffic/pipeline.noxim");
  for (const std::string option : {"--pattern bitrev", "--burst 1:1", "--rate 0.1"}) {
    expect_refusal(run_line("traffic --topology cube:3 " + option, {"--noxim-table", table}),
                   option.substr(0, option.find(' ')));
  }
  expect_refusal(run_line("traffic --topology cube:3 --find-saturation --rate 1"),
                 "--rate cannot be used");
  expect_refusal(run_line("traffic --topology cube:3",
                          {"--booksim", source_path("examples/traffic/cube.booksim")}),
                 "the file names the network");
}

TEST(TrafficCommand, FarPastSaturationItDrainsOnlyOnRequest) {
  const std::string overload = "traffic --topology cube:3 --rate 8 --warmup 0 --cycles 1000";
  EXPECT_EQ(json_of_line(overload)["cycles"], 1000);
  EXPECT_GT(json_of_line(overload + " --drain")["cycles"], 2000);
  EXPECT_THAT(run_line(overload).out, testing::HasSubstr("--drain waits longer"));
  expect_refusal(run_line("traffic --topology cube:3 --find-saturation --drain"),
                 "--drain is for a single run");
}

TEST(TrafficCommand, WithoutPacketsThereIsNoLatency) {
  const auto result = json_of_line("traffic --topology cube:2 --rate 0");
  EXPECT_TRUE(result["latency"]["mean"].is_null());
  EXPECT_EQ(result["saturated"], false);
}

constexpr const char* kMove = "migrate --from 000xx --to 1xx11 --bytes 2KiB ";

TEST(Background, CostsTheMoveAndTheMoveCostsItForEveryStrategyAndSwitching) {
  for (const std::string switching : {"wormhole", "circuit", "cut-through", "store-and-forward"}) {
    const std::string move =
        kMove + ("--compare --set router.vcs=2 --set router.switching=" + switching);
    const auto alone = json_of_line(move)["strategies"];
    const auto loaded = json_of_line(move + " --background uniform:0.2")["strategies"];
    ASSERT_EQ(loaded.size(), 4U);
    for (std::size_t strategy = 0; strategy < loaded.size(); ++strategy) {
      const auto& costs = loaded[strategy]["background"];
      EXPECT_EQ(loaded[strategy]["bytes_verified"], 4 * 2048);
      EXPECT_EQ(costs["cycles_alone"], alone[strategy]["cycles"]);
      EXPECT_GT(loaded[strategy]["cycles"], costs["cycles_alone"]) << switching << strategy;
      EXPECT_GT(costs["latency"]["mean"], costs["latency_alone"]["mean"]) << switching << strategy;
    }
  }
}

TEST(Background, OnOneVirtualChannelOthersWaitForTheWholeWorm) {
  const auto costs = json_of_line(std::string(kMove) + "--background uniform:0.2")["background"];
  EXPECT_GT(costs["latency"]["max"], costs["cycles_alone"].get<double>() / 2);
  EXPECT_LT(costs["accepted"], costs["accepted_alone"]);
}

TEST(Background, AtRateZeroCostsNothing) {
  const auto result = json_of_line(std::string(kMove) + "--background hotspot:9:0.5:0");
  EXPECT_EQ(result["background"]["slowdown"], 1);
  EXPECT_EQ(result["blocked_cycles"], 0);
}

TEST(Background, SaturatedTrafficNeitherDeadlocksNorCorruptsTheMove) {
  for (const std::string seed : {"1", "2", "3"}) {
    EXPECT_EQ(json_of_line(kMove + ("--background uniform:2 --seed " + seed))["ok"], true);
  }
}

TEST(Background, NeedsARateAndNodesToSendFrom) {
  EXPECT_THAT(run_line("migrate --from 00x --to 11x --background uniform").err,
              testing::HasSubstr("PATTERN:RATE"));
  EXPECT_THAT(run_line("migrate --from 0xx --to 1xx --background uniform:0.1").err,
              testing::HasSubstr("needs nodes for the other jobs"));
}

}  // namespace
}  // namespace flitcube
