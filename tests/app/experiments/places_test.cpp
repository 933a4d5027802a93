// Places, closed loops and weighted flows, as a user asks for them.
#include <fmt/format.h>

#include "tests/app/experiments/experiment_files.h"

namespace flitcube {
namespace {

using Places = ExperimentFiles;
using ClosedLoop = ExperimentFiles;

TEST_F(Places, AMoveOrARingAloneBlocksOnNoNetwork) {
  for (const std::string network : {"mesh:4x4", "torus:4x4", "cube:4", "file:"}) {
    const std::string on =
        " --topology " + network +
        (network == "file:" ? source_path("examples/networks/dragonfly-24.csv") : "");
    const auto move = json_of("migrate --from nodes:0-2,7 --to nodes:15-13,0 --bytes 2KiB" + on);
    EXPECT_EQ(move["blocked_cycles"], 0) << network;
    EXPECT_EQ(move["bytes_verified"], 4 * 2048);
    const auto ring = json_of(
        "collective --op all-reduce --algorithm ring --on nodes:0,5,2,9,3,14 --bytes 4KiB" + on);
    EXPECT_EQ(ring["blocked_cycles"], 0) << network;
    EXPECT_EQ(ring["bytes_verified"], 6 * 4096);
  }
}

TEST_F(Places, TrafficOnASubcubeIsThatOfASmallerCube) {
  const auto part = json_of("traffic --on x1xx0 --pattern bitcomp --rate 0.4");
  const auto whole = json_of("traffic --topology cube:3 --pattern bitcomp --rate 0.4");
  for (const char* key : {"offered", "accepted", "latency", "saturation_bound", "flit_hops"})
    EXPECT_EQ(part[key], whole[key]) << key;
}

TEST_F(Places, AMoveSurvivesALinksDeathOnlyWhereNodesCanPassAcknowledgementsBack) {
  const std::string move = "migrate --from nodes:0 --to nodes:5 --fail-link 0-1@50 --topology ";
  for (const char* network : {"mesh:4x4", "torus:4x4", "torus:2x3"}) {
    EXPECT_GT(json_of(move + network)["bytes_resent"], 0) << network;
  }
  for (const std::string& graph :
       {source_path("examples/networks/fat-tree-16.csv"),
        folder_.write("odd.csv", "a,b\n0,1\n0,2\n0,3\n1,2\n3,4\n4,5\n2,5\n")}) {
    expect_refusal(
        run_line("migrate --from nodes:0 --to nodes:5 --reliable --topology file:" + graph),
        "cannot be reliable");
  }
}

TEST_F(Places, WeightedFlowsKeepTheirRatiosAndSaturateAtTheirBound) {
  const std::string line =
      "traffic --topology mesh:4x4 --pattern file:" +
      folder_.write("flows.csv", "source,target,weight\n0,3,120\n5,6,45\n9,9,0\n");
  const auto result = json_of(line + " --rate 0.3 --cycles 200000");
  EXPECT_NEAR(result["offered"], 0.3, 0.005);
  EXPECT_NEAR(result["fairness"]["max"].get<double>() / result["fairness"]["min"].get<double>(),
              120.0 / 45, 0.1);
  const double bound = 165.0 / 2 / 120;
  EXPECT_NEAR(result["saturation_bound"], bound, 1e-9);
  EXPECT_NEAR(json_of(line + " --find-saturation")["saturation"], 0.96 * bound, 0.05 * bound);
  EXPECT_THAT(run_line("traffic --topology cube:2 --pattern file:" + folder_.path("flows.csv")).err,
              testing::HasSubstr("flows.csv:3: source is '5'"));
}

TEST_F(ClosedLoop, ObeysLittlesLaw) {
  for (const int outstanding : {1, 4, 32}) {
    for (const char* more : {"", "--targets nodes:0,15 --service-cycles 40 --service-interval 7",
                             "--set node.startup_cycles=25 --reply-bytes 64"}) {
      const auto result =
          json_of(fmt::format("traffic --topology mesh:4x4 --on nodes:1-12 --warmup 20000 --cycles "
                              "100000 --outstanding {} {}",
                              outstanding, more));
      const double under_way = result["transactions_per_cycle"].get<double>() *
                               result["round_trip"]["mean"].get<double>();
      EXPECT_NEAR(under_way / (12 * outstanding), 1, 0.01) << outstanding << more;
      EXPECT_EQ(result["saturated"], false);
    }
  }
}

TEST_F(ClosedLoop, StopsAtItsServersRateWhereAnOpenOneSaturates) {
  const std::string servers =
      "traffic --topology cube:4 --targets nodes:0,15 --service-interval 20 --reply-flits 2 ";
  for (const char* outstanding : {"16", "64"}) {
    EXPECT_NEAR(
        json_of(servers + "--cycles 50000 --outstanding " + outstanding)["transactions_per_cycle"],
        0.1, 0.001);
  }
  const double bound = 0.1 * 10 / 16;
  EXPECT_NEAR(json_of(servers + "--find-saturation")["saturation"], 0.96 * bound, 0.05 * bound);
  expect_refusal(run_line("traffic --topology cube:2 --service-cycles 5"),
                 "--service-cycles is for targets that answer");
}

}  // namespace
}  // namespace flitcube
