#include <fmt/format.h>

#include <filesystem>

#include "app/prove/proof_report.h"
#include "sw/base/random.h"
#include "tests/app/rtl/vcd.h"

namespace flitcube {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

constexpr std::size_t kPortProperties = 13;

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

TEST_F(Prove, ProvesOurRtlForAllTime) {
  const nlohmann::json json = prove(0);
  EXPECT_EQ(json.at("proved").size(), kPortProperties);
  EXPECT_THAT(json.at("lemmas").at("undecided"), IsEmpty());
  EXPECT_FALSE(std::filesystem::exists(scratch_.path("w.vcd")));
}

TEST_F(Prove, ProvesTheSwitchOfANetworkThatHasOnlySwitches) {
  const std::string star = scratch_.write("star.csv", "a,b\n0,s0\n1,s0\n");
  const nlohmann::json json = json_of_line(
      "prove --set router.flit_bytes=1 --set router.buffer_flits=1 --topology file:" + star);
  EXPECT_EQ(json.at("switch"), true);
  EXPECT_EQ(json.at("proved").size(), kPortProperties);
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

// How far it gets depends on the machine, but no machine proves it all without the lemmas.
TEST_F(ProveSlowCredits, IsNotOkWithoutAProof) {
  const ProofSubject subject{{.flit_bytes = 1, .buffer_flits = 2}, 1};
  write_sources(files_, scratch_.path("rtl"));
  const RtlDesign design(subject.router, 1,
                         {.rtl_dir = scratch_.path("rtl"), .rtl_parameters = {{"DELAY", "5"}}});
  const Deadline an_hour(3600);
  const ProofModel model = router_model(design, subject, an_hour);
  EXPECT_FALSE(model.has_lemmas);
  const Outcome outcome =
      outcome_of({subject, flitcube::prove(model, subject, {1, an_hour, /*search_seconds=*/2})});
  EXPECT_FALSE(outcome.ok);
  EXPECT_THAT(outcome.fields.at("refuted"), IsEmpty());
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
        {"route_stage", "credit_o  <= pop_o", "credit_o <= request_o"}});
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
        {"vc_picker", "of_class = Upper", "of_class = '1"}});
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
  EXPECT_THAT(refuted("--set router.flit_bytes=5 --set router.buffer_flits=1 --seconds 900"),
              ElementsAre("no_flit_changed"));
}

class ProveLateFault : public Prove {
 protected:
  // Each buffer inverts one bit of every 2^bits-th word.
  void plant(unsigned bits, unsigned bit) {
    files_ = shipped_folder("rtl");
    edit({{"input_buffer", "  assign count_o",
           fmt::format("logic [{}:0] pushes_q;\n assign count_o", bits - 1)},
          {"input_buffer", "write_q] <= word_i;",
           fmt::format("write_q] <= word_i ^ WIDTH'(&pushes_q) << {};\n"
                       "pushes_q <= rst_ni ? pushes_q + push_i : 0;",
                       bit)}});
  }
};

TEST_F(ProveLateFault, IsRefutedEvenIfABoundIsAllowedAndItsModuleIsNamed) {
  plant(10, 7);
  const ProgramResult result = run("--allow-bounded");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("FAILED: no_flit_changed is refuted"));
  EXPECT_THAT(result.out,
              HasSubstr("stores_flits_unchanged is refuted: look in flitcube_input_buffer"));
  EXPECT_THAT(result.out, Not(HasSubstr("no harm")));
}

TEST_F(ProveLateFault, IsRefutedWhateverItsPeriod) {
  Random random(1);
  for (unsigned trial = 0; trial < 2; ++trial) {
    const unsigned bits = 7 + random.below(6), bit = 4 + random.below(4);
    plant(bits, bit);
    const nlohmann::json json = prove(1, fmt::format("--seed {}", trial));
    EXPECT_THAT(json.at("refuted"), Contains("no_flit_changed")) << bits << ' ' << bit;
    EXPECT_GE(json.at("counterexample").at("cycle"), 1U << bits);
  }
}

class ProveWaits : public Prove {
 protected:
  // An output has four requesters.
  const std::string two_vcs_ = "--set router.vcs=2 --max-wait ";
};

TEST_F(ProveWaits, HoldsOurRouterToItsTrueBound) {
  const nlohmann::json json = prove(0, two_vcs_ + "3");
  EXPECT_THAT(json.at("proved"), Contains("no_flit_passed_over"));
  EXPECT_THAT(json.at("proved"), Not(Contains("no_head_starved")));
  EXPECT_THAT(refuted(two_vcs_ + "2"), ElementsAre("no_flit_passed_over"));
}

TEST_F(ProveWaits, RefutesAPriorityInFrontOfAFairArbiter) {
  edit({{"output_stage", ".request_i(requests)", ".request_i(|urgent ? urgent : requests)"},
        {"output_stage", "  assign granted_o", R"(
            logic [REQUESTERS-1:0] urgent;
            for (genvar i = 0; i < REQUESTERS; i++)
              assign urgent[i] = requests[i] && !controls_i[i*ControlBits+3];
            assign granted_o)"}});
  EXPECT_THAT(refuted("--set router.buffer_flits=4 " + two_vcs_ + "200"),
              ElementsAre("no_flit_passed_over"));
}

TEST_F(ProveWaits, FindsAHeadThatLosesEveryFreedChannel) {
  edit({{"vc_picker", " & ~reserved_for_others_i", ""}});
  EXPECT_THAT(refuted(two_vcs_ + "8"), ElementsAre("no_head_starved"));
}

class ProvePriority : public Prove {
 protected:
  // A flit has three rivals.
  const std::string strict_ =
      "--set router.vnets=2 --set router.priority=strict --set router.ports=one ";
};

TEST_F(ProvePriority, BoundsAWaitByTheStarvationLimitAndTheRivals) {
  const nlohmann::json json =
      prove(0, strict_ + "--set router.starvation_limit=100 --max-wait 103");
  EXPECT_THAT(json.at("proved").get<Words>(),
              IsSupersetOf({"no_flit_passed_over", "no_flit_out_of_network"}));
}

TEST_F(ProvePriority, FindsAFlitThatStarvesWithoutALimit) {
  EXPECT_THAT(refuted(strict_ + "--set router.buffer_flits=4 --max-wait 103"),
              ElementsAre("no_flit_passed_over"));
}

TEST_F(Prove, RefutesAnEscapeByAHigherPort) {
  edit({{"way_picker", "best_open & ~Escape", "best_open"}});
  EXPECT_THAT(refuted("--topology cube:2 --set router.ports=one --set router.vcs=2 "
                      "--set router.adaptive=true"),
              Contains("no_escape_out_of_order"));
}

TEST_F(Prove, NamesTheOutputOfACopyWithTwoHeaderFlits) {
  edit({{"copier", "(head_i || in_header_q)", "head_i"}});
  const nlohmann::json json = prove(1, "--set router.multicast=true");
  EXPECT_THAT(json.at("refuted"), Contains("no_flit_invented"));
  const nlohmann::json& example = json.at("counterexample");
  EXPECT_EQ(example.at("output"), "ejection0");
  const Changes changes = read_vcd(scratch_.read("w.vcd"));
  EXPECT_EQ(value_at(changes.at("router.ejection0.valid"), example.at("cycle")), 1);
}

TEST_F(Prove, RefutesARouterThatIsWrongOnlyWithoutTags) {
  edit({kTailLostWithoutTags});
  EXPECT_THAT(refuted(), ElementsAre("no_change_when_built"));
  EXPECT_THAT(scratch_.read("w.vcd"), HasSubstr("$scope module u_built"));
}

TEST_F(Prove, ProvesThatClockGatesChangeNothing) {
  const nlohmann::json json = prove(0, "--rtl-param CLOCK_GATING=1 --set router.stages=2");
  EXPECT_THAT(json.at("proved").get<Words>(),
              IsSupersetOf({"no_change_when_built", "no_clock_glitch"}));
}

TEST_F(Prove, RefutesAClockThatSleepsTooSoonAndAGateThatGlitches) {
  edit({kCreditOnASleepingClock, {"clock_gate", "clk_i && enabled", "clk_i && enable_i"}});
  EXPECT_THAT(refuted("--rtl-param CLOCK_GATING=1"),
              ElementsAre("no_change_when_built", "no_clock_glitch"));
}

TEST(ProofVerdict, NeedsEveryCoverReachedAndEveryPropertyProvedUnlessABoundIsAllowed) {
  const Property property{"safe", Property::Kind::kSafety};
  const Finding proved{.name = "safe", .property = &property, .never = true};
  const Finding bounded{.name = "safe", .property = &property, .depth = 5};
  const Finding undecided{.name = "safe", .property = &property};
  const Finding reached{.name = "busy", .witness = {{true}}}, unreached{.name = "busy"};
  for (const bool allows_bounded : {false, true}) {
    const auto is_ok = [&](const Finding& finding, const Finding& cover) {
      return outcome_of({.findings = {{finding, cover}}, .allows_bounded = allows_bounded}).ok;
    };
    EXPECT_TRUE(is_ok(proved, reached));
    EXPECT_EQ(is_ok(bounded, reached), allows_bounded);
    EXPECT_FALSE(is_ok(undecided, reached));
    EXPECT_FALSE(is_ok(proved, unreached));
  }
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
