#include <gmock/gmock.h>
#include <sys/stat.h>

#include <nlohmann/json.hpp>

#include "sw/base/text.h"
#include "tests/support/program.h"

// The figures are those of BookSim 2 (commit 28f43299) for the same keys.
namespace flitcube {
namespace {

using testing::HasSubstr;

constexpr const char* kMesh3 = "topology = mesh; k = 3; n = 2; routing_function = dor;\n";
constexpr const char* kMesh4 = "topology = mesh; k = 4; n = 2; routing_function = dor;\n";
constexpr const char* kLookahead = "num_vcs = 4; routing_delay = 0; speculative = 1;\n";
constexpr const char* kFullLoad = "--rate 1 --warmup 500 --cycles 1500";

const std::string kSmall = std::string(kMesh4) +
                           "num_vcs = 4; vc_buf_size = 4; packet_size = 4; sample_period = 2000;"
                           "injection_rate_uses_flits = 1; max_samples = 6;\n";

std::string ring_of(int nodes) {
  std::string ring;
  for (int node = 0; node < nodes; ++node) {
    ring += "router " + std::to_string(node) + " node " + std::to_string(node) + " router " +
            std::to_string((node + 1) % nodes) + "\n";
  }
  return ring;
}

class BookSimRun : public testing::Test {
 protected:
  ProgramResult attempt(const std::string& keys, const std::string& options = "") const {
    std::vector<std::string> words{"traffic", "--json", "--booksim", folder_.write("file", keys)};
    for (const std::string_view word : split(options, " ")) words.emplace_back(word);
    return run_flitcube(words);
  }

  nlohmann::json result(const std::string& keys, const std::string& options = "") const {
    const ProgramResult run = attempt(keys, options);
    EXPECT_EQ(run.status, 0) << keys << run.err;
    return nlohmann::json::parse(run.out);
  }

  void expect_latency(const std::string& keys, double cycles,
                      const std::string& options = "--warmup 300 --cycles 4000") const {
    EXPECT_NEAR(result(keys, options)["latency"]["mean"], cycles, 0.05 * cycles) << keys;
  }

  void expect_accepted_at_full_load(const std::string& keys, double flits) const {
    EXPECT_NEAR(result(keys, kFullLoad)["accepted"], flits, 0.1 * flits) << keys;
  }

  std::string anynet(const std::string& network, const std::string& keys) const {
    folder_.write("network", network);
    return "topology = anynet; routing_function = min; network_file = network;" + keys;
  }

  ScratchFolder folder_;
};

TEST_F(BookSimRun, TheDefaultRouterLeavesGapsBetweenPackets) {
  const std::string keys = std::string(kMesh3) + "num_vcs = 1; injection_rate = 0.25;";
  expect_latency(keys, 22.9, "--cycles 20000");
  expect_accepted_at_full_load(keys, 0.311);
}

TEST_F(BookSimRun, WaitingForTheTailsCreditSaturatesEarly) {
  const std::string keys = std::string(kMesh3) +
                           "num_vcs = 1; vc_buf_size = 4; routing_delay = 0; credit_delay = 3;"
                           "wait_for_tail_credit = 1; injection_rate = 0.12;";
  EXPECT_EQ(result(keys)["saturated"], true);
  expect_accepted_at_full_load(keys, 0.071);
}

TEST_F(BookSimRun, TakesSixteenVirtualChannelsAndFiveStages) {
  expect_latency(std::string(kMesh3) + "injection_rate = 0.05;", 15.9);
  expect_latency(std::string(kMesh3) + "num_vcs = 2; routing_delay = 2; injection_rate = 0.05;",
                 19.1);
}

TEST_F(BookSimRun, TheSeedThatTimeDrawsIsPrintedAndRepeatsTheRun) {
  const std::string keys = std::string(kMesh3) + "num_vcs = 2; seed = time; injection_rate = 0.05;";
  const ProgramResult run = attempt(keys);
  const auto drawn = nlohmann::json::parse(run.out);
  const std::string option = "--seed " + drawn["config"]["seed"].dump();
  EXPECT_THAT(run.err, HasSubstr(option));
  EXPECT_NEAR(drawn["latency"]["mean"], 16.0, 0.8);
  const auto again = result(keys, option);
  EXPECT_EQ(again["latency"], drawn["latency"]);
  EXPECT_THAT(again["notices"].dump(), testing::Not(HasSubstr("--seed")));
}

TEST_F(BookSimRun, ASweepDrawsAgainAndARegressionRepeatsWhatWasDrawn) {
  const std::string file = folder_.write("file", std::string(kMesh3) + "num_vcs = 1; seed = time;");
  const std::string point = "command = 'traffic'\ncycles = 200\nbooksim = '" + file + "'\n";
  const auto table = [&] {
    const std::string sweep = folder_.write("sweep.toml", point);
    EXPECT_EQ(run_flitcube({"sweep", sweep, "--out", folder_.path("out")}).status, 0);
    return folder_.read("out/results.csv");
  };
  const std::string first = table();
  EXPECT_THAT(first, HasSubstr("was drawn"));
  EXPECT_NE(table(), first);

  const std::string suite = folder_.write("suite.toml", "[[scenario]]\nname = 'never'\n" + point +
                                                            "expect = { at_least.accepted = 7 }\n");
  const ProgramResult regression = run_flitcube({"regress", suite});
  EXPECT_EQ(regression.status, 1) << regression.err;
  EXPECT_THAT(regression.out, testing::ContainsRegex("reproduce: .* --seed [0-9]+"));
}

TEST_F(BookSimRun, ANarrowChannelCostsNoCycle) {
  expect_latency(std::string(kMesh4) + kLookahead +
                     "k = 8; channel_width = 8; packet_size = 4; injection_rate = 0.02;",
                 25.3, "--warmup 200 --cycles 1500");
}

TEST_F(BookSimRun, ARateInFlitsIsDividedByHalfOfTheFourSizes) {
  const auto reads =
      result(std::string(kMesh4) + kLookahead +
             "use_read_write = 1; write_fraction = 0.0; read_reply_size = 8;"
             "injection_rate = 0.1; injection_rate_uses_flits = 1;"
             "read_request_end_vc = 1; read_reply_begin_vc = 2; read_reply_end_vc = 3;");
  EXPECT_NEAR(reads["offered"], 0.176, 0.01);
  EXPECT_THAT(reads["booksim"]["not_modelled"], testing::IsEmpty());
}

TEST_F(BookSimRun, TakesListsArgumentsAndStatementsOverTwoLines) {
  expect_latency(
      "topology = mesh; k = 4; n = 2;\nrouting_function =\n  dor;\nnum_vcs = 4;\n"
      "injection_rate = {0.01};\ninjection_process = on_off(0.1,0.1);\n",
      19.3, "");
}

TEST_F(BookSimRun, ARefusalHasStatus2AndEveryCause) {
  const ProgramResult run = attempt(
      "c = 4; xr = 2; yr = 1;\nMy_Log_Level = 1;\ntopology = cmesh; k = 2; n = 3;\n"
      "routing_function = dor_express;");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, testing::ContainsRegex("n is '3'.*yr is '1'.*"
                                              "'My_Log_Level'.*'dor_express'"));
}

TEST_F(BookSimRun, OneRouterMayHaveUpTo64Nodes) {
  const auto latency = [&](const std::string& keys) -> double {
    return result(keys + "injection_rate = 0.1;")["latency"]["mean"];
  };
  EXPECT_NEAR(latency("topology = fly; k = 4; n = 1; routing_function = dest_tag;"), 7.05, 0.02);
  std::string crossbar = "router 0";
  for (int node = 0; node < 64; ++node) crossbar += " node " + std::to_string(node);
  EXPECT_NEAR(latency(anynet(crossbar, "")), 7.06, 0.02);
}

TEST_F(BookSimRun, AFatTreeClimbsByAnyLink) {
  expect_latency(
      "topology = fattree; k = 8; n = 2; routing_function = nca; num_vcs = 4; vc_buf_size = 16;"
      "routing_delay = 0; packet_size = 4; injection_rate_uses_flits = 1; injection_rate = 0.6;"
      "traffic = transpose;",
      38.9, "");
}

// So light a load leaves the routes, the latencies of the links and the numbers of the nodes.
TEST_F(BookSimRun, NetworksWithSharedRoutersHaveBookSimsRoutesAndLatencies) {
  struct Figures {
    const char* keys;
    double latency;
    double routers;
  };
  for (const auto& [keys, latency, routers] : std::vector<Figures>{
           {"fly; k = 4; n = 2; routing_function = dest_tag;", 12.03, 2.000},
           {"fly; k = 3; n = 3; routing_function = dest_tag;", 17.04, 3.000},
           {"fly; k = 2; n = 5; routing_function = dest_tag;", 27.06, 5.000},
           {"fattree; k = 3; n = 3; routing_function = nca;", 22.53, 4.096},
           {"dragonflynew; k = 2; n = 1; routing_function = min; vc_buf_size = 64;", 119.34, 3.303},
           {"flatfly; k = 4; x = 4; y = 4; c = 4; xr = 2; yr = 2; routing_function = ran_min; "
            "traffic = shuffle;",
            17.07, 2.503},
           {"flatfly; k = 2; x = 2; y = 2; c = 16; xr = 4; yr = 4; routing_function = xyyx; "
            "traffic = bitrev;",
            17.51, 2.002},
           {"flatfly; k = 3; n = 3; x = 3; y = 3; routing_function = valiant;", 30.41, 4.759},
           {"cmesh; k = 4; c = 4; xr = 2; yr = 2; routing_function = dor; traffic = bitcomp;",
            29.29, 4.501},
           {"cmesh; k = 4; c = 4; xr = 2; yr = 2; routing_function = xy_yx; traffic = shuffle;",
            18.19, 2.754},
           {"cmesh; k = 3; c = 4; xr = 2; yr = 2; routing_function = dor_no_express; "
            "use_noc_latency = 0;",
            16.01, 2.783},
       }) {
    const auto run = result(std::string("num_vcs = 2; injection_rate = 0.02; topology = ") + keys,
                            "--cycles 20000");
    EXPECT_NEAR(run["latency"]["mean"], latency, 0.01 * latency) << keys;
    EXPECT_NEAR(run["hops_mean"].get<double>() + 1, routers, 0.01 * routers) << keys;
  }
}

TEST_F(BookSimRun, ADragonflyEjectsInTheClassOfItsLastHop) {
  expect_accepted_at_full_load(
      "topology = dragonflynew; k = 2; n = 1; routing_function = min; num_vcs = 3;"
      "vc_buf_size = 256; routing_delay = 0;",
      0.423);
}

TEST_F(BookSimRun, ClassesAreReportedTogetherAndEachAlone) {
  const auto run = result(std::string(kMesh4) +
                          "num_vcs = 4; classes = 2; injection_rate = {0.1,0.3};"
                          "traffic = {uniform,bitcomp};");
  const auto& classes = run["classes"];
  EXPECT_NEAR(classes[0]["latency"]["mean"], 22.5, 1);
  EXPECT_NEAR(classes[1]["latency"]["mean"], 31.6, 1.5);
  EXPECT_NEAR(run["accepted"], 0.4, 0.01);
  EXPECT_NEAR(run["latency"]["mean"], 0.25 * 22.5 + 0.75 * 31.6, 1.5);
  EXPECT_EQ(run["measured_packets"],
            classes[0]["measured_packets"].get<int>() + classes[1]["measured_packets"].get<int>());
}

TEST_F(BookSimRun, ALightClassIsNotStuckBehindAnOverloadedOne) {
  const auto run =
      result(std::string(kMesh4) + "num_vcs = 4; classes = 2; injection_rate = {0.05,1};",
             "--warmup 500 --cycles 1500");
  EXPECT_EQ(run["saturated"], true);
  EXPECT_NEAR(run["classes"][0]["accepted"], 0.05, 0.005);
}

TEST_F(BookSimRun, ClassesAndButterfliesAreTheSameOnEveryEngine) {
  for (const char* network :
       {kMesh4, "topology = fly; k = 3; n = 2; routing_function = dest_tag;"}) {
    const auto classes = [&](const std::string& engine) {
      auto each = result(std::string(network) +
                             "num_vcs = 4; classes = 3; packet_size = {1,8,2};"
                             "injection_rate = {0.1,0.025,0.05};",
                         "--warmup 100 --cycles 500 --engine " + engine)["classes"];
      for (auto& one : each) one = one["latency"];
      return each;
    };
    EXPECT_EQ(classes("pins"), classes("fast")) << network;
  }
}

TEST_F(BookSimRun, AnAnynetTakesShortestRoutes) {
  const auto run =
      result(anynet(ring_of(7), "num_vcs = 4; injection_rate = 0.02;"), "--cycles 40000");
  EXPECT_NEAR(run["hops_mean"], 12.0 / 7, 0.04);
  EXPECT_NEAR(run["latency"]["mean"], 15.6, 0.3);
}

TEST_F(BookSimRun, RoutesThatFormACycleAreNamedAndDeadlockUnlessReplaced) {
  const std::string keys = anynet(ring_of(7), "num_vcs = 1; packet_size = 8; vc_buf_size = 2;");
  const ProgramResult run = attempt(keys, kFullLoad);
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err,
              testing::ContainsRegex("can deadlock.*routers [0-9].*--routing least-delay"));
  EXPECT_EQ(nlohmann::json::parse(run.out)["deadlock"], true);
  const auto safe = result(keys, std::string(kFullLoad) + " --routing least-delay");
  EXPECT_THAT(safe["notices"].dump(), testing::Not(HasSubstr("can deadlock")));
}

TEST_F(BookSimRun, ANetworkFileIsReadOnceAndSoCanBeAPipe) {
  ASSERT_EQ(mkfifo(folder_.path("pipe").c_str(), 0600), 0);
  const std::string keys =
      anynet("router 0 node 0 router 1\nrouter 1 node 1\n", "network_file = pipe;");
  const Process writer({"cp", "network", "pipe"}, folder_.path(""));
  EXPECT_GT(result(keys, "--warmup 100 --cycles 500")["accepted"], 0);
}

TEST_F(BookSimRun, ANetworkFileMustBeAnAnynet) {
  const ProgramResult run = attempt(anynet("0 1\n", ""));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("not in the anynet format"));
}

TEST_F(BookSimRun, EveryLeafTakesTheFirstSpine) {
  std::string leaves;
  for (int leaf = 0; leaf < 4; ++leaf) {
    leaves += "router " + std::to_string(leaf);
    for (int node = 4 * leaf; node < 4 * leaf + 4; ++node)
      leaves += " node " + std::to_string(node);
    leaves += " router 4 router 5 router 6 router 7\n";
  }
  const auto run = result(anynet(leaves, "num_vcs = 4; injection_rate = 1.0;"), "--cycles 3000");
  EXPECT_NEAR(run["accepted"], 0.233, 0.01);
  EXPECT_NEAR(run["saturation_bound"], 1.0 / 3, 1e-6);
  EXPECT_THAT(run["notices"].dump(), testing::Not(HasSubstr("deadlock")));
}

// BookSim gives 16.4, as it does without the latencies.
TEST_F(BookSimRun, ANodesLatencyCountsWithANotice) {
  const auto run =
      result(kSmall + anynet("router 0 node 0 10 router 1\nrouter 1 node 1 10 router 2\n"
                             "router 2 node 2 10 router 3\nrouter 3 node 3 10\n",
                             "injection_rate = 0.05;"));
  EXPECT_NEAR(run["latency"]["mean"], 34.6, 1);
  EXPECT_THAT(run["notices"].dump(), testing::ContainsRegex("Line 1 of .* BookSim ignores it"));
}

TEST_F(BookSimRun, LatencyCanLeaveTheSourceQueueOut) {
  const std::string keys = kSmall + "injection_rate = 0.55; include_queuing = 0;";
  EXPECT_NEAR(result(keys)["latency"]["mean"], 31.3, 0.8);
}

TEST_F(BookSimRun, AnInputMayHaveTwoWaysIntoTheCrossbar) {
  const std::string keys = kSmall + "input_speedup = 2; num_vcs = 8; packet_size = 1;";
  EXPECT_NEAR(result(keys, "--rate 1 --cycles 3000")["accepted"], 0.883, 0.02);
}

// A source that fills its lowest virtual channel first gives 45.
TEST_F(BookSimRun, ASourceTakesItsVirtualChannelsInTurn) {
  expect_latency(kSmall + "num_vcs = 2; vc_buf_size = 16; packet_size = 1; injection_rate = 0.466;",
                 24.6);
}

// BookSim's seeds accept 0.15 to 0.28. If replies waited their turn, it would be 0.57.
TEST_F(BookSimRun, RepliesGoBeforeWaitingRequests) {
  const std::string keys =
      kSmall +
      "use_read_write = 1; write_fraction = 0.0; read_reply_size = 5; write_request_size = 5;"
      "read_request_end_vc = 1; read_reply_begin_vc = 2; read_reply_end_vc = 3;";
  EXPECT_NEAR(result(keys + "injection_rate = 1.0;", "--cycles 4000")["accepted"], 0.215, 0.065);
  EXPECT_NEAR(result(keys + "injection_rate = 0.125;")["latency"]["mean"], 23.8, 0.4);
}

TEST_F(BookSimRun, WhatIsNotModelledIsRefusedUnlessNearest) {
  for (const std::string more :
       {"hold_switch_for_packet = 1; packet_size = 16;", "sw_allocator = max_size;",
        "sw_allocator = wavefront; vc_allocator = wavefront;"}) {
    const ProgramResult refusal = attempt(kSmall + more);
    EXPECT_EQ(refusal.status, 2);
    EXPECT_THAT(refusal.err, testing::ContainsRegex("file:3: .*--nearest"));
    EXPECT_THAT(result(kSmall + more, "--nearest --cycles 100")["notices"].dump(),
                HasSubstr(more.substr(0, more.find(' '))));
  }
  EXPECT_EQ(run_flitcube({"traffic", "--topology", "cube:2", "--nearest"}).status, 2);
}

TEST_F(BookSimRun, SweepsAndRegressionsTakeNearest) {
  const std::string file = folder_.write("file", kSmall + "sw_allocator = wavefront;");
  const std::string point = "command = 'traffic'\ncycles = 200\nbooksim = '" + file + "'\n";
  const std::string sweep = folder_.write("sweep.toml", point + "nearest = true\n");
  EXPECT_EQ(run_flitcube({"sweep", sweep, "--out", folder_.path("out")}).status, 0);
  EXPECT_THAT(folder_.read("out/results.csv"), HasSubstr("one round of iSLIP"));
  const auto regress = [&](const std::string& more) {
    const std::string suite = "[[scenario]]\nname = 'wavefront'\n" + point + more;
    return run_flitcube({"regress", folder_.write("suite.toml", suite)}).status;
  };
  EXPECT_EQ(regress("nearest = true\n"), 0);
  EXPECT_NE(regress(""), 0);
}

TEST_F(BookSimRun, AnAnynetMayHaveSharedRoutersBareRoutersAndSlowLinks) {
  for (const auto& [network, cycles] : std::vector<std::pair<std::string, double>>{
           {"router 0 node 0 node 1 router 1\nrouter 1 node 2 node 3\n", 9.6},
           {"router 0 node 0 router 2\nrouter 1 node 1 router 2\n", 11.9},
           {"router 0 node 0 router 1 6\nrouter 1 node 1 router 0 6 router 2\nrouter 2 node 2\n",
            13.5}}) {
    expect_latency(anynet(network, "num_vcs = 2; injection_rate = 0.05;"), cycles,
                   "--cycles 20000");
  }
}

TEST_F(BookSimRun, AnAnynetsRoutesAvoidASlowLink) {
  const std::string triangle =
      "router 0 node 0 router 1 9 router 2\nrouter 1 node 1 router 0 9 router 2\nrouter 2 node 2\n";
  EXPECT_NEAR(result(anynet(triangle, "num_vcs = 2;"))["hops_mean"], 8.0 / 9, 0.05);
}

// With half of the injection channel's buffers, it would accept 0.44.
TEST_F(BookSimRun, AnOverloadedTorusIsFloodedThroughEveryVirtualChannel) {
  expect_accepted_at_full_load(
      "topology = torus; k = 8; n = 2; routing_function = dim_order; num_vcs = 4;"
      "vc_buf_size = 4; credit_delay = 1;",
      0.388);
}

TEST_F(BookSimRun, AgreesOnRoutersOfEveryKind) {
  struct Case {
    const char* keys;
    const char* rate;
    double latency;
    double accepted_at_full_load;
  };
  for (const Case& known : std::vector<Case>{
           {"k = 3; n = 3; num_vcs = 4; vc_buf_size = 2; speculative = 1; credit_delay = 1;",
            "0.357", 18.71, 0.715},
           {"k = 2; n = 5; num_vcs = 1; vc_buf_size = 4; wait_for_tail_credit = 1; packet_size = "
            "2;",
            "0.082", 25.27, 0.164},
           {"num_vcs = 4; speculative = 1; credit_delay = 2; packet_size = 5; traffic = bitcomp;",
            "0.239", 30.37, 0.477},
           {"topology = torus; num_vcs = 8; wait_for_tail_credit = 1; traffic = transpose;",
            "0.134", 19.42, 0.446},
           {"topology = torus; num_vcs = 2; vc_buf_size = 2; speculative = 1; credit_delay = 2;"
            "wait_for_tail_credit = 1; packet_size = 2;",
            "0.102", 21.28, 0.205}}) {
    const std::string keys = std::string(kMesh4) + known.keys;
    expect_latency(keys, known.latency,
                   std::string("--warmup 500 --cycles 3000 --rate ") + known.rate);
    expect_accepted_at_full_load(keys, known.accepted_at_full_load);
  }
}

}  // namespace
}  // namespace flitcube
