#include "models/rtl/own_parameters.h"

#include "models/rtl/rtl_design.h"
#include "sw/base/input_error.h"
#include "tests/app/rtl/designer.h"

namespace flitcube {
namespace {

TEST(OwnParameters, AreFoundHoweverTheyAreDeclared) {
  const SourceFiles sources{{"flitcube_router.sv", R"(
      module flitcube_router #(
          parameter int A = 1, B = (A == 1),  // parameter NOT_A = 1
          parameter logic [A-1:0] C [2] = '{0, 1}, /* parameter NOT_B = 1 */
          parameter D = "parameter NOT_C = 1", parameter E = A >= 2,
          localparam int NOT_D = 2, NOT_E = 3
      ) (input logic clk_i);
        wire not_f = 1;
      endmodule)"},
                            {"more.svh", "parameter F = 2,"},
                            {"flitcube_other.sv", "module other #(parameter NOT_G = 1) ();"}};
  EXPECT_EQ(declared_parameters(sources), (Words{"A", "B", "C", "D", "E", "F"}));
}

TEST(OwnParameters, TakeNumbersAndPlainStrings) {
  for (const auto& [value, literal] : {std::pair{"012", "12"},
                                       {"-3", "-3"},
                                       {"4294967296", "64'sh100000000"},
                                       {"0xFF", "8'hff"},
                                       {"4'b1010", "4'b1010"},
                                       {"0.5", "0.5"},
                                       {"false", "0"},
                                       {"oldest-first", "\"oldest-first\""},
                                       {"\"12\"", "\"12\""}}) {
    EXPECT_EQ(parameter_literal("P", value), literal);
  }
}

TEST(OwnParameters, TakeNothingThatCouldBeCode) {
  for (const char* value : {"", "1), .VCS(2", "a b", "a\nb", "\"a\"b\"", "`X", "$random", "1+1",
                            "4'b12", "'", "0x", "1e3", "99999999999999999999", "a\\"}) {
    EXPECT_THROW(parameter_literal("P", value), InputError) << value;
  }
}

class RtlWithOwnParameters : public testing::Test {
 protected:
  // Under MODE = "invert", the output flits have the bits of MASK inverted.
  RtlWithOwnParameters() {
    SourceFiles files = shipped_folder("rtl");
    std::string& router = files.at("flitcube_router.sv");
    router.insert(router.find("parameter int TAG_BITS"),
                  "parameter int MASK = 0, parameter logic [63:0] MODE = \"plain\",\n");
    const std::string word = "FullWordBits'(word)";
    router.insert(router.find(word) + word.size(), " ^ (MODE == \"invert\" ? MASK : 0)");
    write_sources(files, folder_);
  }

  ProgramResult migrate(const std::string& options) const {
    return run_line("migrate --from 0 --to 1 --bytes 8 " + options, {"--rtl-dir", folder_});
  }

  ScratchFolder scratch_;
  std::string folder_ = scratch_.path("rtl");
};

TEST_F(RtlWithOwnParameters, GetsThemInSimulation) {
  const ProgramResult result =
      migrate("--engine cosim --rtl-param MASK=1 --rtl-param MODE=invert --rtl-param MASK=0x80");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out + result.err, testing::HasSubstr("field data: model 0x3, RTL 0x83"));
}

TEST_F(RtlWithOwnParameters, GetsThemInSynthesis) {
  const auto luts = [&](const std::string& options) {
    return json_of_line(
               "synth --topology cube:1 --area-only --set router.flit_bytes=1 "
               "--set router.buffer_flits=1 --rtl-param MASK=255 " +
                   options,
               {"--rtl-dir", folder_})
        .at("luts");
  };
  EXPECT_GT(luts("--rtl-param MODE=invert"), luts(""));
}

TEST_F(RtlWithOwnParameters, RefusesAParameterThatIsUnknownReservedOrMalformed) {
  expect_refusal(migrate("--rtl-param MAKS=1"), "beside the settings it has MASK, MODE");
  expect_refusal(migrate("--rtl-param Channels=1"), "has no parameter");
  expect_refusal(migrate("--rtl-param VCS=2"), "the setting router.vcs gives it");
  expect_refusal(migrate("--rtl-param LINKS=2"),
                 "--rtl-param: LINKS cannot be set: the topology gives it");
  expect_refusal(migrate("--rtl-param MASK"), "must be NAME=VALUE");
  expect_refusal(migrate("--rtl-param MASK=1;"), "must be a number");
}

TEST(OwnParameters, MustIncludeEverySettingEvenAtItsDefault) {
  const ScratchFolder scratch;
  const std::string folder = edited_rtl(scratch, {"router", "parameter int HEAD_CYCLES = 0,", ""});
  for (const char* command : {"traffic", "prove", "synth"}) {
    expect_refusal(run_line(command, {"--topology", "cube:1", "--rtl-dir", folder}),
                   "flitcube_router.sv: flitcube_router lacks the parameter HEAD_CYCLES");
  }
}

TEST(RtlSettings, ReachEveryRouterThatAShippedModuleHolds) {
  const RtlDesign design({.vc_release = VcRelease::kCredit}, 3);
  unsigned holders = 0;
  for (const char* folder : {"rtl/wrappers", "rtl/formal", "rtl/fabric"}) {
    for (const auto& [file, text] : design.configured(shipped_folder(folder))) {
      if (text.find("  flitcube_router #(") == text.npos) continue;
      ++holders;
      EXPECT_THAT(text, testing::HasSubstr(" VC_RELEASE = \"credit\",")) << file;
      for (const auto& setting : design.settings) {
        EXPECT_THAT(text, testing::HasSubstr('.' + setting.first + '(' + setting.first)) << file;
      }
    }
  }
  EXPECT_EQ(holders, 5U);
}

TEST(OwnParameters, NeedTheRtl) {
  expect_refusal(run_line("migrate --from 0 --to 1 --rtl-param A=1"), "name that with --rtl-dir");
  expect_refusal(run_line("migrate --from 0 --to 1 --rtl-param A=1 --engine fast"),
                 "--rtl-param needs the engine rtl or cosim");
}

}  // namespace
}  // namespace flitcube
