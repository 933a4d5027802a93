// A designer's own RTL on the `rtl` engine, with no model beside it.
#include "sw/base/types.h"
#include "tests/app/rtl/designer.h"

namespace flitcube {
namespace {

using testing::ContainsRegex;

class OwnRtl : public testing::Test {
 protected:
  void apply(const std::vector<Edit>& edits) {
    write_sources(with_edits(edits), scratch_.path("rtl"));
  }

  nlohmann::json run(const std::string& line, int status = 0) const {
    return json_of_line(line + " --topology cube:4", {"--rtl-dir", scratch_.path("rtl")}, status);
  }

  std::string failure_of(const std::string& line) const {
    return run(line, 1).at("failed_checks").at(0);
  }

  // Of a packet from corner to corner, sent twice with a long silence between.
  Cycle latency(unsigned bytes, const std::string& more = "") const {
    const std::string row = ",0,15," + std::to_string(bytes) + "\n";
    const std::string file =
        scratch_.write("p.csv", "cycle,source,target,bytes\n0" + row + "5000" + row);
    const nlohmann::json latency = run("send --packets " + file + more).at("latency");
    EXPECT_EQ(latency.at("mean"), latency.at("max"));
    return latency.at("max");
  }

  // It passes every check at any load, and packets that meet no other are not blocked.
  void expect_correct(double head_cycles) const {
    run("traffic --rate 4 --warmup 0 --cycles 400 --eject-stall 0.2");
    EXPECT_GT(run("traffic --rate 0.3 --cycles 1000").at("breakdown").at("blocked"), 0);
    const nlohmann::json alone =
        run("traffic --pattern bitcomp --rate 0.00002 --cycles 500000").at("breakdown");
    EXPECT_EQ(alone.at("blocked"), 0);
    EXPECT_EQ(alone.at("hops"), head_cycles);
  }

  ScratchFolder scratch_;
};

// The stock router takes 11 cycles over these five routers.
TEST_F(OwnRtl, ABypassSavesACycleInEachRouter) {
  apply({{"input_buffer", "= slots_q[read_q];", "= |count_q ? slots_q[read_q] : word_i;"},
         {"input_buffer", "count_o = count_q;", "count_o = |count_q ? count_q : 4'(push_i);"}});
  EXPECT_EQ(latency(0), 6U);
  const std::string move = "migrate --from 000x --to 111x --bytes 100";
  EXPECT_EQ(run(move + " --background uniform:0.05").at("background").at("cycles_alone"),
            run(move).at("cycles"));
  expect_correct(6);
}

TEST_F(OwnRtl, FourRegistersBeforeEachBufferAddFourCycles) {
  apply({{"input_buffer", "  localparam int SlotBits", R"(
            logic late_push;
            logic [WIDTH-1:0] late_word;
            flitcube_pipeline #(1, 4) u_push (clk_i, rst_ni, push_i, late_push);
            flitcube_pipeline #(WIDTH, 4) u_word (clk_i, 1'b1, word_i, late_word);
            localparam int SlotBits)"},
         {"input_buffer", "(push_i) slots_q[write_q] <= word_i",
          "(late_push) slots_q[write_q] <= late_word"},
         {"input_buffer", "(push_i) write_q", "(late_push) write_q"},
         {"input_buffer", "(push_i != pop_i) count_q <= push_i",
          "(late_push != pop_i) count_q <= late_push"}});
  EXPECT_EQ(latency(0), 31U);
  expect_correct(31);
  EXPECT_THAT(failure_of("traffic --port-timeout 4"), ContainsRegex("the port has stopped"));
}

TEST_F(OwnRtl, AnArbiterByAgeChangesOnlyWhoWaits) {
  apply({{"round_robin", "assign preferred = request_i & above_last_q;", R"(
            logic [15:0] ages_q[REQUESTERS], oldest;
            always_comb begin
              oldest = '0;
              for (int i = 0; i < REQUESTERS; i++)
                if (request_i[i] && ages_q[i] > oldest) oldest = ages_q[i];
              for (int i = 0; i < REQUESTERS; i++) preferred[i] = request_i[i] && ages_q[i] == oldest;
            end
            for (genvar i = 0; i < REQUESTERS; i++) begin : g_age
              always_ff @(posedge clk_i)
                ages_q[i] <= !rst_ni || grant_o[i] ? '0 : ages_q[i] + 16'(request_i[i]);
            end)"}});
  EXPECT_EQ(latency(0), 11U);
  expect_correct(11);
  const std::string busy = "traffic --rate 1 --cycles 500";
  EXPECT_NE(run(busy).at("latency"), json_of_line(busy + " --topology cube:4").at("latency"));
}

// Credits leave 20 cycles late, and count 16 after they arrive: a link's loop takes 40 cycles.
TEST_F(OwnRtl, SlowCreditsThrottleALongPacket) {
  apply({{"route_stage", "      credit_o  <= 1'b0;", "freed_q <= 1'b0;"},
         {"route_stage", "credit_o  <= pop_o;", "freed_q <= grant_i;"},
         {"route_stage", "  assign request_o", R"(
            logic freed_q;
            flitcube_pipeline #(1, 20) u_credit (clk_i, rst_ni, freed_q, credit_o);
            assign request_o)"},
         {"credit_counter", "(spend_i != credit_i) credits_q <= credit_i",
          "(spend_i != late_credit) credits_q <= late_credit"},
         {"credit_counter", "  assign credits_o", R"(
            logic late_credit;
            flitcube_pipeline #(1, 16) u_credit (clk_i, rst_ni, credit_i, late_credit);
            assign credits_o)"}});
  EXPECT_EQ(latency(0), 11U);
  EXPECT_EQ(latency(4 * 24), 11U + 3 * 40);
  expect_correct(11);
}

// Link i has 7i more registers, so a packet may leave before the one ahead of it in its buffer.
TEST_F(OwnRtl, OutputsOfUnequalDepthAreTimedByTheirPorts) {
  apply({{"router", "logic [WordBits-1:0] word;", R"(
            logic [WordBits-1:0] word, early_word;
            logic early_valid;
            flitcube_pipeline #(1 + WordBits, c < LINKS ? 7 * c : 0) u_late (
                clk_i, rst_ni, {early_valid, early_word}, {valid_o[c], word});)"},
         {"router", ".valid_o(valid_o[c])", ".valid_o(early_valid)"},
         {"router", ".word_o(word)", ".word_o(early_word)"}});
  EXPECT_EQ(latency(0), 11U + 42);
  EXPECT_EQ(latency(0, " --set link.cycles=30"), 11U + 42 + 4 * 29);
  expect_correct(53);
  const std::string sparse = "traffic --rate 0.00002 --cycles 1000000";
  EXPECT_EQ(run(sparse).at("breakdown").at("blocked"), 0);
  EXPECT_EQ(run(sparse + " --rtl-nodes 0,5,6").at("breakdown").at("blocked"), 0);
}

TEST_F(OwnRtl, APortThatSticksUnderOverloadIsNamed) {
  apply({{"output_state", "held_q <= !tail_i;",
          "held_q <= !(tail_i && !(held_q && credit_i[vc] && credits == 1));"}});
  EXPECT_THAT(failure_of("traffic --rate 4 --cycles 1000 --warmup 200 --rtl-nodes 5"),
              ContainsRegex("^node 5, output link 1 .5->7., cycle 38: the port has stopped"));
}

TEST_F(OwnRtl, ALeakingCounterFailsItsAudit) {
  apply({{"credit_counter", "(spend_i != credit_i) credits_q <= credit_i",
          "(spend_i != credit_i || spend_i && credits_q == 4) credits_q <= !spend_i"}});
  EXPECT_THAT(failure_of("traffic --rate 0.8 --cycles 3000"),
              ContainsRegex("^node 0, output link 0 .0->1., .* leaked.* filled 4 of the 8 slots"));
  // A migration's flits never queue, so it cannot provoke this.
  EXPECT_EQ(run("migrate --from 0xx0 --to 1xx1 --bytes 1KiB").at("ok"), true);
}

TEST_F(OwnRtl, ACreditThatIsNotReturnedIsDated) {
  apply({{"route_stage", "credit_o  <= pop_o;",
          "credit_o <= grant_i && (count_i != 5 || !tail_i);"}});
  EXPECT_THAT(failure_of("traffic --rate 0.3 --cycles 3000"),
              ContainsRegex("^node 6, input link 0 .7->6., cycle 186: a credit is lost"));
}

TEST(StockRtl, DeadlocksInTheSameCycleAsTheModel) {
  const Words packets{"--packets", source_path("tests/release/0.1.0/inputs/square.csv")};
  const auto result = [&](const std::string& engine) {
    const nlohmann::json json =
        json_of_line("send --topology cube:4 --engine " + engine, packets, 1);
    return std::tuple(json.at("deadlock"), json.at("cycles"), json.at("blocked_cycles"));
  };
  EXPECT_EQ(result("rtl"), result("fast"));
}

TEST_F(OwnRtl, AdaptiveRoutersDeadlockIfHeadsNeverEscape) {
  const std::string overload =
      "traffic --topology mesh:3x3 --routing adaptive --rate 2 --warmup 0 --cycles 3000 "
      "--set router.buffer_flits=2 --set router.flit_bytes=2";
  json_of_line(overload);
  apply({{"way_picker", "? Escape : '0", "? ~Escape & best_open : '0"}});
  // The protocol checker ends the run, and however long it waits, no flit moves again.
  const auto stuck = [&](const char* timeout) {
    return json_of_line(overload, {"--rtl-dir", scratch_.path("rtl"), "--port-timeout", timeout},
                        1);
  };
  const nlohmann::json early = stuck("1000");
  EXPECT_THAT(early.at("failed_checks").dump(), testing::HasSubstr("the port has stopped"));
  EXPECT_EQ(stuck("20000").at("flit_hops"), early.at("flit_hops"));
}

}  // namespace
}  // namespace flitcube
