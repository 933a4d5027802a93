#include "tests/app/rtl/vcd.h"

namespace flitcube {
namespace {

class WaveformFile : public testing::Test {
 protected:
  Changes record(const std::string& options) {
    json_of_line("send --topology cube:4 " + options,
                 {"--packets", packets_, "--vcd", scratch_.path("w.vcd")});
    return read_vcd(scratch_.read("w.vcd"));
  }

  ScratchFolder scratch_;
  std::string packets_ = scratch_.write("p.csv", "cycle,source,target,bytes\n1000,0,1,32\n");
};

TEST_F(WaveformFile, ShowsEachFlitInItsCycle) {
  const Changes changes = record("--engine pins");
  EXPECT_EQ(changes.at("fabric.node0.injection0.valid"),
            (Steps{{0, "0"}, {1000, "1"}, {1009, "0"}}));
  EXPECT_EQ(changes.at("fabric.node0.output_link0.tail"),
            (Steps{{0, "0"}, {1010, "1"}, {1011, "0"}}));
  EXPECT_EQ(changes.at("fabric.node1.input_link0.data"),
            changes.at("fabric.node0.output_link0.data"));
}

TEST_F(WaveformFile, IsTheSameForTheModelAndTheRtl) {
  EXPECT_EQ(record("--engine pins --vcd-nodes 0,1"), record("--engine rtl --vcd-nodes 0,1"));
}

TEST_F(WaveformFile, HoldsTheChosenNodesWithBothSidesOfALockstep) {
  const Changes changes = record("--engine cosim --vcd-nodes 1");
  EXPECT_FALSE(changes.contains("fabric.node0.ejection0.valid"));
  EXPECT_GT(changes.at("fabric.node1_rtl.ejection0.data").size(), 8);
  EXPECT_EQ(changes.at("fabric.node1_rtl.ejection0.data"),
            changes.at("fabric.node1.ejection0.data"));
}

TEST_F(WaveformFile, ShowsAllOfAWideFlit) {
  const Changes changes = record("--engine pins --set router.flit_bytes=32");
  EXPECT_GT(changes.at("fabric.node0.injection0.data").at(1001).size(), 192);
}

TEST_F(WaveformFile, LeavesTheOldFileWhenTheRunIsRefused) {
  const std::string old = scratch_.write("w.vcd", "old");
  scratch_.write("p.csv", "cycle,source,target,bytes\n0,0,1,8\n0,0,99,8\n");
  EXPECT_EQ(run_line("send --topology cube:4", {"--packets", packets_, "--vcd", old}).status, 2);
  EXPECT_EQ(scratch_.read("w.vcd"), "old");
}

TEST_F(WaveformFile, FailsTheRunWhenItCannotBeWritten) {
  expect_refusal(run_line("send --topology cube:4 --vcd /dev/full", {"--packets", packets_}),
                 "No space left");
}

class WaveformOfInternals : public WaveformFile {
 protected:
  ProgramResult send(const std::string& options, Words more = {}) const {
    more.insert(more.end(), {"--packets", packets_, "--vcd", scratch_.path("w.vcd")});
    return run_line("send --topology cube:1 " + options, more);
  }

  Changes record(const std::string& options, const Words& more = {}) const {
    const ProgramResult result = send(options, more);
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    return read_vcd(scratch_.read("w.vcd"));
  }
};

TEST_F(WaveformOfInternals, SharesTheTimeOfThePins) {
  const Changes changes = record("--vcd-internals");
  for (const auto& [node, scope, channel] :
       {std::tuple{"node0", "injection0", "1"}, {"node1", "input_link0", "0"}}) {
    const std::string router = std::string("fabric.") + node;
    const std::string input = router + ".u_router.g_input[" + channel + "].g_vc[0]";
    const Steps& valid = changes.at(router + '.' + scope + ".valid");
    const std::uint64_t arrival = std::next(valid.begin())->first;
    EXPECT_EQ(changes.at(input + ".u_buffer.push_i"), valid);
    EXPECT_EQ(value_at(changes.at(input + ".u_buffer.count_q"), arrival), 0);
    EXPECT_EQ(value_at(changes.at(input + ".u_buffer.count_q"), arrival + 1), 1);
    EXPECT_EQ(changes.at(input + ".u_route.credit_o"),
              changes.at(router + '.' + scope + ".credit"));
  }
}

TEST_F(WaveformOfInternals, HoldsOnlyTheChosenRtlRouters) {
  const Changes changes = record("--vcd-internals --engine cosim --vcd-nodes 1");
  EXPECT_TRUE(changes.contains("fabric.node1_rtl.u_router.grants"));
  EXPECT_FALSE(changes.contains("fabric.node1.u_router.grants"));
  EXPECT_FALSE(changes.contains("fabric.node0_rtl.u_router.grants"));
}

TEST_F(WaveformOfInternals, ShowsAnEditAndLeavesThePinsAsTheyWere) {
  // This output is no register, so it would show any difference in when the inputs go in.
  write_sources(with_edits({{"router", ".starved_o(starved_o[B])", ".starved_o()"},
                            {"router", "endmodule",
                             "wire [1:0] mine = valid_i; assign starved_o = mine;\nendmodule"}}),
                scratch_.path("rtl"));
  const Words edited{"--rtl-dir", scratch_.path("rtl")};
  const Changes pins = record("--engine rtl", edited);
  const Changes all = record("--vcd-internals", edited);
  EXPECT_EQ(value_at(all.at("fabric.node0.u_router.mine"), 1000), 2);
  for (const auto& [name, steps] : pins) EXPECT_EQ(all.at(name), steps) << name;
}

TEST_F(WaveformOfInternals, IsRefusedWhereThereAreNone) {
  expect_refusal(send("--vcd-internals --engine pins"), "needs the engine rtl or cosim");
  expect_refusal(send("--vcd-internals --rtl-nodes 0 --vcd-nodes 1"), "among --rtl-nodes");
  expect_refusal(run_line("migrate --from 0 --to 1 --vcd-internals"), "needs --vcd FILE");
}

}  // namespace
}  // namespace flitcube
