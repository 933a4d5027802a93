#include "tests/app/rtl/designer.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

// Node 0 sends to node 1, on the cheapest router to build.
constexpr const char* kOneLink = "migrate --from 0 --to 1 --bytes 64";

void expect_equal_on_every_engine(const std::string& line, const Words& more = {}) {
  const auto results_on = [&](const std::string& engine) {
    nlohmann::json json = json_of_line(line + " --engine " + engine, more);
    for (const char* key : {"config", "command", "arguments", "skipped_cycles"}) json.erase(key);
    return json;
  };
  const nlohmann::json expected = results_on("fast");
  EXPECT_GT(expected.at("cycles"), 0);
  for (const char* engine : {"pins", "rtl", "cosim", "rtl --rtl-nodes 0,5"}) {
    EXPECT_EQ(results_on(engine), expected) << engine;
  }
}

TEST(RtlEngines, MigrateAsTheModelDoes) {
  expect_equal_on_every_engine("migrate --from 0xx0 --to 1x1x --bytes 1000 --strategy ecube");
}

TEST(RtlEngines, CompactAsTheModelDoes) {
  expect_equal_on_every_engine("compact --topology cube:7 --bytes 64",
                               {"--layout", source_path("examples/layouts/nasa-waiting-16.csv")});
}

TEST(RtlEngines, SendAsTheModelDoes) {
  expect_equal_on_every_engine("send --topology cube:4",
                               {"--packets", source_path("examples/packets/shared-channel.csv")});
}

// Endpoint 0 has a router of its own, and the others are plugged in.
TEST(RtlEngines, BuildSwitchesWithoutLocalPorts) {
  const ScratchFolder scratch;
  const std::string network =
      scratch.write("mixed.csv", "a,b\n0,s0\n0,s1\n1,s0\n2,s0\n3,s1\n4,s1\n");
  const std::string line = "traffic --rate 0.5 --warmup 50 --cycles 300 --set router.vcs=2";
  expect_equal_on_every_engine(line, {"--topology", "file:" + network});

  json_of_line(line + " --engine rtl --vcd-nodes 5",
               {"--topology", "file:" + network, "--vcd", scratch.path("switch.vcd")});
  EXPECT_THAT(scratch.read("switch.vcd"), HasSubstr("output_link2"));
  EXPECT_THAT(scratch.read("switch.vcd"), testing::Not(HasSubstr("ejection")));
}

TEST(RtlEngines, VerifyEveryPairOfTheFourCubeInLockstep) {
  const nlohmann::json json = json_of_line("verify --topology cube:4 --engine cosim");
  EXPECT_EQ(json.at("pairs"), 1840);
  EXPECT_EQ(json.at("failures"), 0);
}

TEST(RtlEngines, NeedNoToolsForThePrebuiltRouters) {
  const ScratchFolder scratch;
  for (const char* move : {"--from 000x --to 111x", "--from 000000x --to 111111x"}) {
    const ProgramResult result = run_line(std::string("migrate --bytes 8 --engine rtl ") + move, {},
                                          {"PATH=", "FLITCUBE_CACHE=" + scratch.path("cache")});
    EXPECT_EQ(result.status, 0) << result.err;
  }
}

TEST(RtlEngines, SayWhatToInstall) {
  expect_refusal(run_line(kOneLink, {"--engine", "rtl"}, {"PATH="}), "apt-get install verilator");
}

TEST(RtlEngines, SayWhatToChangeWhenNoPayloadFits) {
  expect_refusal(run_line(kOneLink, {"--engine", "rtl", "--set", "router.switching=cut-through",
                                     "--set", "router.buffer_flits=1"}),
                 "router.buffer_flits");
}

class FaultyRtl : public testing::Test {
 protected:
  ScratchFolder scratch_;
  std::string folder_ = edited_rtl(
      scratch_,
      {"route_stage", "holding_q ? data_i :", "holding_q ? data_i ^ FLIT_BITS'(tail_i) :"});
};

TEST_F(FaultyRtl, IsLocatedByCosim) {
  const nlohmann::json mismatch =
      json_of_line(kOneLink, {"--engine", "cosim", "--rtl-dir", folder_}, 1).at("mismatch");
  EXPECT_EQ(mismatch.at("node"), 0);
  EXPECT_EQ(mismatch.at("port"), "output link 0");
  EXPECT_EQ(mismatch.at("field"), "data");
  // The tail is flit 17, after the header and the placement, and the head shows in cycle 2.
  EXPECT_EQ(mismatch.at("cycle"), 19);
  const auto value = [&](const char* side) {
    return std::stoul(mismatch.at(side).get<std::string>(), nullptr, 16);
  };
  EXPECT_EQ(value("model") ^ value("rtl"), 1);
}

TEST_F(FaultyRtl, SitsOnlyAtTheChosenNodes) {
  const nlohmann::json mismatch =
      json_of_line(kOneLink, {"--engine", "cosim", "--rtl-dir", folder_, "--rtl-nodes", "1"}, 1)
          .at("mismatch");
  EXPECT_EQ(mismatch.at("node"), 1);
  EXPECT_EQ(mismatch.at("port"), "ejection 0");
}

TEST_F(FaultyRtl, CorruptsTheImageOnTheRtlEngine) {
  const Words more{"--engine", "rtl", "--rtl-dir", folder_, "--rtl-nodes", "1"};
  EXPECT_EQ(json_of_line(kOneLink, more, 1).at("ok"), false);
}

TEST(RtlDir, ReportsASyntaxErrorAtTheDesignersFile) {
  const ScratchFolder scratch;
  const std::string folder = edited_rtl(scratch, {"lowest", "module", "module ("});
  expect_refusal(run_line(kOneLink, {"--rtl-dir", folder}), folder + "/flitcube_lowest.sv:2");
  expect_refusal(run_line("synth --topology cube:1", {"--rtl-dir", folder}),
                 folder + "/flitcube_lowest.sv:2");
}

TEST(RtlDir, MustHoldARouter) {
  const ScratchFolder scratch;
  expect_refusal(run_line(kOneLink, {"--rtl-dir", scratch.path("")}), "no flitcube_router.sv");
  expect_refusal(run_line(kOneLink, {"--rtl-dir", scratch.path("absent")}), "No such file");
}

TEST(RtlDir, MayPrintAndAssertWithoutHarmToTheJson) {
  const ScratchFolder scratch;
  const std::string folder = edited_rtl(scratch, {"input_buffer", "endmodule", R"(
      always @(posedge clk_i) if (rst_ni && push_i) $display("push");
      always @(posedge clk_i) if (rst_ni && pop_i) assert (read_q != 3);
      endmodule)"});
  const nlohmann::json json = json_of_line(kOneLink, {"--rtl-dir", folder}, 1);
  EXPECT_THAT(json.at("failed_checks").dump(), HasSubstr("stopped the simulation in cycle 4"));
  EXPECT_THAT(json.at("failed_checks").dump(), HasSubstr("flitcube_input_buffer.sv"));
}

}  // namespace
}  // namespace flitcube
