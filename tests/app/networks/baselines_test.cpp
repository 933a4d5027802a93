#include <fmt/format.h>

#include <string>

#include "tests/support/commands.h"

namespace flitcube {
namespace {

std::string plugs(unsigned endpoints, unsigned each) {
  std::string text = "a,b\n";
  for (unsigned node = 0; node < endpoints; ++node)
    text += fmt::format("{},s{}\n", node, node / each);
  return text;
}

// Nine groups of four switches, each with two endpoints and two global links.
std::string dragonfly_file(const ScratchFolder& folder) {
  std::string text = plugs(72, 2);
  for (unsigned high = 0; high < 36; ++high) {
    for (unsigned low = high - high % 4; low < high; ++low)
      text += fmt::format("s{},s{}\n", low, high);
  }
  for (unsigned high = 0; high < 9; ++high) {
    for (unsigned low = 0; low < high; ++low)
      text += fmt::format("s{},s{}\n", 4 * low + (high - 1) / 2, 4 * high + low / 2);
  }
  return "file:" + folder.write("dragonfly.csv", text);
}

nlohmann::json traffic_on(const std::string& network, const std::string& more) {
  return json_of_line(fmt::format(
      "traffic --topology {} --set router.vcs=4 --set router.buffer_flits=16 --packet-flits 4 "
      "--cycles 5000 {}",
      network, more));
}

bool is_stable(const nlohmann::json& run) {
  return run["settled"] == true && run["saturated"] == false;
}

TEST(Baselines, UgalCarriesWhatValiantDoesFromGroupToGroup) {
  const ScratchFolder folder;
  const std::string fly = dragonfly_file(folder);
  std::string flows;
  for (unsigned flow = 0; flow < 72 * 8; ++flow)
    flows += fmt::format("{} {} 0.0078125\n", flow / 8, (flow / 64 + 1) % 9 * 8 + flow % 8);
  const std::string table = "--noxim-table " + folder.write("next-group.noxim", flows);
  const auto ugal = traffic_on(fly, table + " --routing ugal");
  EXPECT_TRUE(is_stable(ugal));
  EXPECT_NEAR(ugal["accepted"], 0.25, 0.005);
  EXPECT_LT(ugal["latency"]["mean"], 25);
  EXPECT_EQ(traffic_on(fly, table + " --routing minimal")["saturated"], true);
}

TEST(Baselines, UgalCarriesWhatMinimalDoesOfUniformTraffic) {
  const ScratchFolder folder;
  const std::string fly = dragonfly_file(folder);
  const auto ugal = traffic_on(fly, "--rate 0.6 --routing ugal");
  EXPECT_TRUE(is_stable(ugal));
  EXPECT_NEAR(ugal["hops_mean"], traffic_on(fly, "--rate 0.6 --routing minimal")["hops_mean"],
              0.05);
}

TEST(Baselines, ALeafAndSpineTreeCarriesTranspose) {
  const ScratchFolder folder;
  std::string text = plugs(64, 8);
  for (unsigned link = 0; link < 64; ++link)
    text += fmt::format("s{},s{}\n", link / 8, 8 + link % 8);
  const std::string tree = "file:" + folder.write("tree.csv", text);
  for (const std::string routing : {"spray", "ugal"}) {
    const auto run = traffic_on(tree, "--pattern transpose --rate 0.6 --routing " + routing);
    EXPECT_TRUE(is_stable(run)) << routing;
    EXPECT_LT(run["latency"]["mean"], 39) << routing;
  }
}

TEST(Baselines, UgalKeepsToPlannedRoutesThatNeverMeet) {
  const auto run = traffic_on("fattree:8,2", "--pattern bitcomp --rate 0.9 --routing ugal");
  EXPECT_EQ(run["breakdown"]["blocked"], 0);
}

TEST(Baselines, DrawnRoutesSurviveOverloadBesideAnotherWorkload) {
  const ScratchFolder folder;
  for (const char* network : {"dragonfly:2,3,1", "torus:6x4", "flatfly:3,2,2", "bh:3,2,2"}) {
    for (const char* routing : {"spray", "ugal"}) {
      const std::string toml = fmt::format(
          "topology = '{}'\nrouter.vcs = 2\nrouter.buffer_flits = 2\n"
          "[traffic.a]\nrouting = '{}'\npattern = 'tornado'\nrate = 1\ncycles = 500\n"
          "[traffic.b]\nrate = 1\ncycles = 500\n",
          network, routing);
      const auto run = json_of_line("run " + folder.write("mix.toml", toml));
      EXPECT_EQ(run["ok"], true) << toml;
    }
  }
}

TEST(Baselines, AMoveIsSafeBesideDrawnRoutes) {
  for (const std::string routing : {"spray", "ugal"}) {
    const auto run = json_of_line(
        "migrate --topology cube:4 --fail-link 0-1 --fail-link 4-5 --fail-link 2-6 --from 00xx "
        "--to 11xx --bytes 512 --background uniform:0.8 --set router.buffer_flits=2 --routing " +
        routing);
    EXPECT_EQ(run["ok"], true) << routing;
  }
}

}  // namespace
}  // namespace flitcube
