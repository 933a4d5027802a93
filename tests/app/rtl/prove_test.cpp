#include <chrono>
#include <filesystem>

#include "app/prove/proof_report.h"
#include "tests/app/rtl/vcd.h"

namespace flitcube {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;

constexpr std::size_t kPortProperties = 12;

class Prove : public testing::Test {
 protected:
  void edit(const std::vector<Edit>& edits) { files_ = with_edits(edits, files_); }

  ProgramResult run(const std::string& options) const {
    write_sources(files_, scratch_.path("my rtl"));
    return run_line(
        "prove --topology cube:1 --set router.flit_bytes=1 --set router.buffer_flits=2 " + options,
        {"--rtl-dir", scratch_.path("my rtl"), "--vcd", scratch_.path("w.vcd")});
  }

  nlohmann::json prove(int status, const std::string& options = "") const {
    const ProgramResult result = run("--json " + options);
    EXPECT_EQ(result.status, status) << result.out << result.err;
    nlohmann::json json = nlohmann::json::parse(result.out);
    EXPECT_EQ(json.at("ok"), status == 0);
    return json;
  }

  Words refuted(const std::string& options = "") const { return prove(1, options).at("refuted"); }

  ScratchFolder scratch_;
  SourceFiles files_ = shipped_folder("rtl");
};

TEST_F(Prove, ProvesTheReleasedRtlForAllTime) {
  files_ = router_sources(source_path("tests/release/0.1.0/rtl"));
  const nlohmann::json json = prove(0);
  EXPECT_EQ(json.at("proved").size(), kPortProperties);
  EXPECT_THAT(json.at("refuted"), IsEmpty());
  EXPECT_THAT(json.at("lemmas").at("proved"), Contains("grants_fairly"));
  EXPECT_FALSE(std::filesystem::exists(scratch_.path("w.vcd")));
}

TEST_F(Prove, DoesNotHoldALemmaAgainstACorrectRedesign) {
  // A head waits until the next buffer is empty.
  edit({{"vc_picker", "free & enough_credits_i", "free & all_credits_i"}});
  const nlohmann::json json = prove(0);
  EXPECT_EQ(json.at("proved").size(), kPortProperties);
  EXPECT_THAT(json.at("lemmas").at("refuted"), ElementsAre("advances_without_delay"));
}

class ProveSlowCredits : public Prove {
 protected:
  // Correct, but credits take DELAY more cycles, and a register has another name.
  ProveSlowCredits() {
    edit({{"router", "parameter int TAG_BITS", "parameter int DELAY = 0, parameter int TAG_BITS"},
          {"router", ".credit_o(credit_o[B])", ".credit_o(early_credits[B])"},
          {"router", "requests, grants;", R"(requests, grants, early_credits;
              flitcube_pipeline #(Buffers, DELAY) u_delay (
                  .clk_i, .rst_ni, .value_i(early_credits), .value_o(credit_o));)"},
          {"router", "u_buffer (", "u_queue ("}});
  }
};

TEST_F(ProveSlowCredits, SaysHowFarItGotInItsTime) {
  const auto start = std::chrono::steady_clock::now();
  const nlohmann::json json = prove(0, "--rtl-param DELAY=5 --seconds 10");
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(15));
  EXPECT_EQ(json.at("lemmas").at("apply"), false);
  EXPECT_EQ(json.at("proved").size() + json.at("bounded").size(), kPortProperties);
  for (const nlohmann::json& each : json.at("bounded")) EXPECT_GT(each.at("depth"), 2);
}

TEST_F(ProveSlowCredits, HoldsThemToTheQuietCycles) {
  EXPECT_THAT(refuted("--rtl-param DELAY=5 --quiet-cycles 4"), ElementsAre("no_credit_lost"));
}

TEST_F(Prove, ShowsALeakedCreditInAWaveform) {
  edit({{"credit_counter", "(spend_i != credit_i)",
         "(spend_i != credit_i && !(credit_i && credits_q == 0 && BUFFER_FLITS == 5))"}});
  const nlohmann::json json = prove(1, "--set router.buffer_flits=5");
  EXPECT_THAT(json.at("refuted"), Contains("no_credit_leaked"));
  EXPECT_THAT(json.at("lemmas").at("refuted"), Contains("output_credits_conserved"));

  // The watched flit's receiver has room, and the router's counter has none.
  const nlohmann::json& example = json.at("counterexample");
  const std::string output = example.at("output");
  const Changes changes = read_vcd(scratch_.read("w.vcd"));
  std::uint64_t room = 5;
  for (std::uint64_t cycle = 0; cycle <= example.at("cycle"); ++cycle) {
    room += value_at(changes.at("router." + output + ".credit"), cycle);
    room -= value_at(changes.at("router." + output + ".valid"), cycle);
  }
  EXPECT_THAT(room, testing::AllOf(testing::Ge(1), testing::Le(5)));
  const std::string counter = std::string("router.u_router.g_output(") +
                              (output == "output_link0" ? "0" : "1") +
                              ").u_state.g_vc(0).u_counter.credits_q";
  EXPECT_EQ(value_at(changes.at(counter), example.at("cycle")), 0);
}

TEST_F(Prove, RefutesAPortThatStops) {
  edit({{"output_state", "held_q <= !tail_i", "held_q <= !tail_i || held_q && credit_i[vc]"}});
  EXPECT_THAT(refuted(), ElementsAre("no_port_stops"));
}

TEST_F(Prove, RefutesCreditsThatAreNotThere) {
  edit({{"credit_counter", "CountBits'(BUFFER_FLITS)", "CountBits'(BUFFER_FLITS + 1)"},
        {"route_stage", "credit_o  <= grant_i", "credit_o <= request_o"}});
  EXPECT_THAT(refuted(), IsSupersetOf({"no_flit_without_a_credit", "no_credit_invented"}));
}

TEST_F(Prove, RefutesABufferThatMuddlesItsFlits) {
  edit({{"input_buffer", "= slots_q[read_q]", "= slots_q[!read_q]"},
        {"input_buffer", "write_q] <= word_i", "write_q] <= word_i | 8'h80"},
        {"header_decoder", "shifted_o[FieldBits-1:0] == '0", "1'b0"}});
  const nlohmann::json json = prove(1);
  EXPECT_THAT(json.at("refuted").get<Words>(),
              IsSupersetOf({"no_flit_doubled", "no_flit_reordered", "no_flit_invented"}));
  EXPECT_THAT(json.at("lemmas").at("refuted"), Contains("stores_flits_unchanged"));
}

TEST_F(Prove, RefutesAHeaderThatIsMisread) {
  edit({{"header_decoder", "data_i >> FieldBits", "data_i >> FieldBits | 8'h80"},
        {"header_decoder", "code <= CodeBits", "code < CodeBits"},
        {"vc_picker", "of_class = ~Lower", "of_class = '1"}});
  EXPECT_THAT(refuted("--set router.vcs=2 --set router.buffer_flits=1"),
              IsSupersetOf({"no_flit_changed", "no_flit_misrouted", "no_flit_out_of_class"}));
}

TEST_F(Prove, RefutesPacketsThatMixWhateverTheRtlAssumes) {
  edit({{"output_state", "held_q <= !tail_i", "held_q <= 1'b0"},
        {"output_state", "endmodule", "always_comb assume (!granted_i);\nendmodule"}});
  EXPECT_THAT(refuted(), Contains("no_packets_mixed"));
}

TEST_F(Prove, FindsAFaultTooRareForRandomTraffic) {
  edit({{"route_stage",
         "holding_q ? data_i :", "holding_q ? data_i ^ (data_i == 40'h9c6a35d2b4) :"}});
  EXPECT_THAT(refuted("--set router.flit_bytes=5 --set router.buffer_flits=1"),
              ElementsAre("no_flit_changed"));
}

TEST(ProofVerdict, NeedsEveryCoverReachedAndEveryPropertyChecked) {
  const Property property{"safe", Property::Kind::kSafety};
  const auto is_ok = [&](unsigned depth, const Stimulus& cover_witness) {
    const Findings findings{{{.name = "safe", .property = &property, .depth = depth},
                             {.name = "busy", .witness = cover_witness}}};
    return outcome_of({.router = findings}).ok;
  };
  EXPECT_TRUE(is_ok(5, {{true}}));
  EXPECT_FALSE(is_ok(5, {}));
  EXPECT_FALSE(is_ok(0, {{true}}));
}

TEST_F(Prove, RefusesWhatItCannotRead) {
  expect_refusal(run("--set router.buffer_flits=4096 --set router.vcs=8"), "a proof takes up to");
  expect_refusal(run("--rtl-param NONE=1"), "has no parameter");
  expect_refusal(run_line("prove", {}, {"PATH="}), "apt-get install yosys");
  expect_refusal(run_line("prove --topology cube:9 --seconds 1"), "raise --seconds");
  edit({{"credit_counter", "posedge clk_i", "negedge clk_i"}});
  expect_refusal(run(""), "the rising edge of clk_i");
  edit({{"lowest", "module", "module ("}});
  expect_refusal(run(""), "my rtl/flitcube_lowest.sv:2");
}

}  // namespace
}  // namespace flitcube
