// Virtual networks, multicast and adaptive routes, as commands and files ask for them.
#include "tests/app/experiments/experiment_files.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

class Mechanisms : public ExperimentFiles {
 protected:
  std::string send(const std::string& rows, const std::string& more) const {
    return "send --packets " +
           folder_.write("p.csv", "cycle,source,target,bytes,route,vnet,id,after\n" + rows) + " " +
           more;
  }

  const std::string two_vnets_ = "--set router.vnets=2 --set router.priority=strict";
  const std::string multicast_ = "--set router.multicast=true";
};

TEST_F(Mechanisms, ARowOfAHigherVirtualNetworkPassesBulkAtItsSource) {
  const std::string options = "--topology cube:1 " + two_vnets_;
  const nlohmann::json apart = json_of(send("0,0,1,4096,,,,\n1,0,1,4,,1,,\n", options));
  const nlohmann::json alone = json_of(send("1,0,1,4,,,,\n", "--topology cube:1"));
  EXPECT_EQ(apart["packets"][1], alone["packets"][0]);
  EXPECT_EQ(apart["vnets"]["1"]["latency"]["max"], alone["latency"]["max"]);
  EXPECT_GT(apart["vnets"]["0"]["latency"]["max"], 1024);
  EXPECT_GT(json_of(send("0,0,1,4096,,,,\n1,0,1,4,,1,,\n",
                         options + " --vnet 1"))["packets"][1]["delivered"],
            1024);
}

TEST_F(Mechanisms, RoutesInDifferentVirtualNetworksCannotWaitForEachOther) {
  const std::string three = "0,0,3,400,0 1 3,,,\n0,1,2,400,1 3 2,,,\n0,3,0,400,3 2 0,,,\n";
  const std::string options = "--topology cube:2 --check-routes " + two_vnets_;
  json_of(send(three + "0,2,1,400,2 0 1,1,,\n", options));
  json_of(send(three + "0,2,1,400,2 0 1,0,,\n", options), 1);
}

TEST_F(Mechanisms, AMulticastRowIsDeliveredWithItsLastCopy) {
  const std::string rows = "0,0,01xx,400,,,first,\n0,5,\"nodes:5,2\",0,,,,first\n0,0,011,8,,,,\n";
  for (const bool has_hardware : {true, false}) {
    const nlohmann::json result =
        json_of(send(rows, "--topology cube:4 " + (has_hardware ? multicast_ : "")));
    const nlohmann::json& packets = result["packets"];
    EXPECT_EQ(packets[0]["targets"], 4);
    EXPECT_EQ(packets[0]["routes"] < 4, has_hardware);
    EXPECT_EQ(packets[0]["delivered"] < 200, has_hardware);
    EXPECT_EQ(packets[1]["created"], packets[0]["delivered"]);
    EXPECT_EQ(packets[2]["target"], 11);
    EXPECT_EQ(result["delivered"], 3);
  }
}

TEST_F(Mechanisms, AMulticastRowMayGiveItsRoute) {
  const std::string rows = "0,0,nodes:1-3,400,0 1 3 2,,,\n";
  const nlohmann::json one = json_of(send(rows, "--topology cube:2 " + multicast_));
  EXPECT_EQ(one["packets"][0]["routes"], 1);
  EXPECT_EQ(one["flit_hops"], 3 * 101);
  EXPECT_EQ(json_of(send(rows, "--topology cube:2"))["flit_hops"], 6 * 101);
  expect_refusal(run_line(send("0,0,nodes:1-3,4,0 1 3,,,\n", "--topology cube:2")),
                 "p.csv:2: the route does not pass the target 2");
}

TEST_F(Mechanisms, ALongMulticastIsSplitIntoPacketsThatFit) {
  const std::string rows = "0,9,nodes:0-63,1000,,,,\n";
  const std::string options = "--topology mesh:8x8 --set router.switching=cut-through ";
  EXPECT_LT(2 * json_of(send(rows, options + multicast_))["cycles"].get<int>(),
            json_of(send(rows, options))["cycles"]);
}

TEST_F(Mechanisms, BadRowsAreRefusedWithTheirLine) {
  expect_refusal(run_line(send("0,0,1,4,,,,\n0,0,1,4,,1,,\n", "--topology cube:2")),
                 "p.csv:3: there is no virtual network 1");
  expect_refusal(run_line(send("0,0,nodes:2-4,4,,,,\n", "--topology cube:2")), "p.csv:2: ");
  expect_refusal(run_line(send("0,0,3,4,0 2 3,,,\n", "--topology cube:2 --routing adaptive")),
                 "p.csv:2: this route could deadlock with adaptive ones");
}

TEST_F(Mechanisms, AdaptiveRoutingBringsTheRoutersThatItNeeds) {
  const nlohmann::json config =
      json_of("traffic --topology mesh:3x3 --routing adaptive --cycles 100")["config"];
  EXPECT_EQ(config["router"]["adaptive"], true);
  EXPECT_EQ(config["router"]["vcs"], 2);
}

TEST_F(Mechanisms, AMoveInAHigherVirtualNetworkLosesNothingToItsNeighbours) {
  const std::string move = "migrate --from 000x --to 111x --bytes 4KiB --background uniform:1 ";
  EXPECT_GT(json_of(move)["background"]["slowdown"], 1.05);
  for (const char* routing : {"dor", "adaptive"}) {
    const std::string line = move + two_vnets_ + " --vnet 1 --routing " + routing;
    EXPECT_EQ(json_of(line)["background"]["slowdown"], 1);
  }
  expect_refusal(run_line(move + "--routing adaptive"),
                 "a move could deadlock with adaptive routes");
}

TEST_F(Mechanisms, OtherRoutesKeepClearOfAdaptiveOnes) {
  const std::string file =
      "topology = 'cube:3'\nrouter.vnets = 2\n[traffic.a]\nrouting = 'adaptive'\ncycles = 300\n"
      "[traffic.b]\ncycles = 300\n";
  EXPECT_THAT(run(file)["notices"].dump(), HasSubstr("b keeps to the escape channel"));
  expect_refused(file + "routing = 'valiant'\n",
                 "study.toml:6: the routes of valiant could deadlock");
  run(file + "routing = 'valiant'\nvnet = 1\n");
  expect_refused(file + "vnet = 2\n", "study.toml:6: there is no virtual network 2");
}

}  // namespace
}  // namespace flitcube
