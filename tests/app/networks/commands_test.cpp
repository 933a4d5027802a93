#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "sw/routing/routing.h"
#include "tests/support/commands.h"

namespace flitcube {
namespace {

std::string shipped_graph(const std::string& name) {
  return "file:" + source_path("examples/networks/" + name);
}

TEST(TopologyCommand, DescribesANetwork) {
  const auto json = json_of_words({"topology", "--topology", "bh:4,3,2"});
  EXPECT_EQ(json["nodes"], 32);
  EXPECT_EQ(json["links"], 96);
  EXPECT_EQ(json["diameter"], 3);
  EXPECT_NEAR(json["mean_distance"].get<double>(), 2.193548, 1e-6);
  EXPECT_EQ(json["degrees"].dump(), R"([{"degree":5,"nodes":16},{"degree":7,"nodes":16}])");
}

TEST(TopologyCommand, FindsTheShippedMeshRoutedLikeXy) {
  const auto json =
      json_of_words({"topology", "--topology", shipped_graph("mesh-8x8.csv"), "--check-routes"});
  EXPECT_EQ(json["routes"]["hops_mean"], json["mean_distance"]);
  EXPECT_EQ(json["routes"]["busiest_channel"], 128);
  EXPECT_EQ(json["routes"]["acyclic"], true);
}

TEST(TopologyCommand, GivesWiresAndBisection) {
  const auto json = json_of_words({"topology", "--topology", shipped_graph("chiplet-cube-16.csv"),
                                   "--set", "router.flit_bytes=8"});
  EXPECT_EQ(json["endpoints"], 16);
  EXPECT_EQ(json["bisection_links"], 8);
  EXPECT_EQ(json["bisection_bytes_per_cycle"], 8 * 8 / 2);
  EXPECT_EQ(json["wires"]["bits"], 2 * (16 * 64 + 16 * 32));
  EXPECT_EQ(json["wires"]["length_mm"], 16 * 2 + 16 * 12);
}

TEST(TopologyCommand, CountsEndpointsAndOnlyTheLinksBetweenRouters) {
  const auto json =
      json_of_words({"topology", "--topology", shipped_graph("fat-tree-16.csv"), "--check-routes"});
  EXPECT_EQ(json["endpoints"], 16);
  EXPECT_EQ(json["routers"], 8);
  EXPECT_EQ(json["links"], 16);
  EXPECT_EQ(json["bisection_links"], 8);
  EXPECT_DOUBLE_EQ(json["routes"]["hops_mean"].get<double>(), 2 * 12 / 15.0);
  EXPECT_EQ(json["routes"]["busiest_channel"], 12);
}

TEST(TopologyCommand, GivesNoBisectionThatItHasNotProved) {
  const auto json =
      json_of_words({"topology", "--topology", shipped_graph("chiplets-256/dragonfly.csv")});
  EXPECT_FALSE(json.contains("bisection_links"));
  EXPECT_LT(json["bisection_links_at_least"], json["bisection_links_at_most"]);
}

TEST(Torus, TakesShortestRoutesOrSaysWhyNot) {
  const auto traffic = [](const char* vcs) {
    return json_of_words(
        {"traffic", "--topology", "torus:16x16", "--cycles", "2000", "--set", vcs});
  };
  const auto two = traffic("router.vcs=2");
  EXPECT_NEAR(two["hops_mean"].get<double>(), 8.0, 0.1);
  EXPECT_THAT(two["notices"].dump(), testing::Not(testing::HasSubstr("route")));
  EXPECT_THAT(traffic("router.vcs=1")["notices"].dump(), testing::HasSubstr("not all shortest"));
  expect_refusal(run_flitcube({"traffic", "--topology", "torus:8x8", "--routing", "valiant",
                               "--set", "router.vcs=4"}),
                 "four classes");
}

TEST(Switches, CarryTrafficUnderEveryPolicyAtTheRateOfEachEndpoint) {
  for (const RoutingPolicy& policy : routing_policies()) {
    if (policy.name == kAdaptiveRouting) continue;
    const auto json = json_of_words({"traffic", "--topology", shipped_graph("fat-tree-16.csv"),
                                     "--rate", "0.2", "--cycles", "5000", "--routing",
                                     std::string(policy.name), "--set", "router.vcs=2"});
    EXPECT_NEAR(json["accepted"].get<double>(), 0.2, 0.02) << policy.name;
    if (policy.name == "dor") {
      EXPECT_NEAR(json["hops_mean"].get<double>(), 1.5, 0.05);
    }
  }
}

TEST(Switches, AreRefusedAsSourceOrTarget) {
  const ScratchFolder folder;
  expect_refusal(run_flitcube({"send", "--topology", shipped_graph("fat-tree-16.csv"), "--packets",
                               folder.write("p.csv", "cycle,source,target,bytes\n0,0,17,8\n")}),
                 "p.csv:2: node 17 is a switch");
}

TEST(Switches, AreTheSameInModelAndRtl) {
  const ScratchFolder folder;
  const std::string network = "file:" + folder.write("a.anynet",
                                                     "router 0 node 0 node 1 2 router 1 3\n"
                                                     "router 2 node 2 router 1\n");
  const auto latency = [&](const char* engine) {
    return json_of_words({"traffic", "--topology", network, "--rate", "0.4", "--cycles", "300",
                          "--warmup", "50", "--engine", engine})["latency"];
  };
  EXPECT_EQ(latency("cosim"), latency("fast"));
}

TEST(NamedSwitches, TakeTheVirtualChannelsThatTheirRoutesNeed) {
  for (const auto& [name, vcs] :
       {std::pair{"fattree:4,2", 1}, {"dragonfly:2,2,1", 2}, {"flatfly:3,2,2", 1}}) {
    const auto json =
        json_of_words({"traffic", "--topology", name, "--rate", "0.2", "--cycles", "3000"});
    EXPECT_NEAR(json["accepted"].get<double>(), 0.2, 0.02) << name;
    EXPECT_EQ(json["config"]["router"]["vcs"], vcs) << name;
  }
}

TEST(NamedSwitches, CarryMovesAndCollectives) {
  for (const auto& [name, link] : {std::pair{"fattree:4,2", "s0-s4"},
                                   {"dragonfly:2,2,1", "s0-s1"},
                                   {"flatfly:3,2,2", "s0-s1"}}) {
    EXPECT_EQ(
        json_of_words({"migrate", "--topology", name, "--from", "nodes:0-3", "--to", "nodes:8-11",
                       "--bytes", "100", "--compare", "--set", "router.vcs=2"})["bytes_verified"],
        400);
    EXPECT_EQ(json_of_words({"collective", "--topology", name, "--op", "all-reduce", "--bytes",
                             "96", "--fail-link", link})["ok"],
              true);
  }
}

TEST(SwitchOf64Ports, IsTheSameOnTheAcceleratorAndOnPins) {
  for (const char* setting : {"router.vcs=1", "router.vcs=3", "router.arbiter=least-recent"}) {
    const auto latency = [&](const char* engine) {
      return json_of_words({"traffic", "--topology", "fattree:64,1", "--rate", "0.5", "--cycles",
                            "300", "--warmup", "50", "--set", "router.flit_bytes=2", "--set",
                            setting, "--engine", engine})["latency"];
    };
    EXPECT_EQ(latency("pins"), latency("fast")) << setting;
  }
}

TEST(SwitchOf64Ports, IsRefusedIfAHopDoesNotFitAFlit) {
  for (std::vector<std::string> words : {std::vector<std::string>{"traffic"},
                                         {"synth"},
                                         {"migrate", "--from", "nodes:0", "--to", "nodes:1"}}) {
    words.insert(words.end(), {"--topology", "fattree:64,1", "--set", "router.vcs=2", "--set",
                               "router.flit_bytes=1"});
    expect_refusal(run_flitcube(words), "one hop of a header takes 9 bits");
  }
}

TEST(TopologyCommand, DrawsOnlyWorkingLinks) {
  const ScratchFolder folder;
  json_of_words(
      {"topology", "--topology", "cube:2", "--fail-link", "1-3", "--dot", folder.path("a.dot")});
  EXPECT_THAT(folder.read("a.dot"),
              testing::EndsWith("3 [label=\"3\\n11\"];\n  0 -- 1;\n  0 -- 2;\n  2 -- 3;\n}\n"));
}

TEST(TopologyCommand, NamesANodeThatIsCutOff) {
  expect_refusal(run_flitcube({"topology", "--topology", shipped_graph("mesh-8x8.csv"),
                               "--fail-link", "7-6", "--fail-link", "7-15"}),
                 "node 7 is cut off");
}

TEST(PlannedMigration, PassesOnEveryPairOfASmallBanyanHypercube) {
  const auto json = json_of_words({"verify", "--topology", "bh:4,3,2"});
  EXPECT_EQ(json["pairs"], 1334);
  EXPECT_EQ(json["failures"], 0);
}

TEST(PlannedMigration, PassesOnSamplesOfLargeAndDamagedNetworks) {
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {"verify", "--sample", "20", "--topology", "bh:4,8,2"},
           {"verify", "--sample", "20", "--topology", "bh:4,4,4"},
           {"verify", "--sample", "200", "--topology", "cube:7", "--fail-link", "0-1",
            "--fail-link", "1-65", "--fail-link", "90-94"}}) {
    EXPECT_EQ(json_of_words(arguments)["failures"], 0);
  }
}

TEST(PlannedMigration, IsTheSameInModelAndRtl) {
  const auto json = json_of_words({"migrate", "--topology", "bh:4,3,2", "--from", "0-1:0**", "--to",
                                   "1-2:1**", "--bytes", "256", "--engine", "cosim"});
  EXPECT_EQ(json["bytes_verified"], 8 * 256);
  EXPECT_EQ(json["blocked_cycles"], 0);
}

TEST(PlannedMigration, DeliversEveryByteUnderEveryStrategy) {
  for (const std::string strategy : {"multipath", "single", "ecube", "stepwise"}) {
    for (const char* to : {"1-3:*****", "3-5:*****"}) {
      const auto json =
          json_of_words({"migrate", "--topology", "bh:6,5,2", "--fail-link", "0-32", "--from",
                         "0-2:*****", "--to", to, "--strategy", strategy, "--bytes", "100"});
      EXPECT_EQ(json["bytes_verified"], 96 * 100);
      EXPECT_TRUE(strategy == "ecube" || json["blocked_cycles"] == 0) << strategy;
    }
  }
}

}  // namespace
}  // namespace flitcube
