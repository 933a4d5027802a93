// No fault may hide in a router that only synthesis sees.
#include "tests/app/rtl/designer.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

constexpr const char* kTiny =
    " --topology cube:1 --set router.flit_bytes=1 --set router.buffer_flits=2";

class AsBuilt : public testing::Test {
 protected:
  void apply(const std::vector<Edit>& edits) { write_sources(with_edits(edits), folder_); }

  ProgramResult run(const std::string& line) const {
    return run_line(line + kTiny, {"--rtl-dir", folder_});
  }

  void expect_failure(const std::string& line, const std::string& part) const {
    const ProgramResult result = run(line);
    EXPECT_EQ(result.status, 1) << line << result.err;
    EXPECT_THAT(result.out, HasSubstr(part));
  }

  ScratchFolder scratch_;
  std::string folder_ = scratch_.path("rtl");
};

TEST_F(AsBuilt, ATailThatIsLostWithoutTagsFailsEveryCommand) {
  apply({kTailLostWithoutTags});
  expect_failure("traffic --cycles 200", "the router that is built differs");
  expect_failure("traffic --cycles 200 --engine cosim", "field tail: simulated 1, built 0");
  const std::string suite = scratch_.write(
      "suite.toml", "[[scenario]]\nname = 'light'\ncommand = 'traffic'\ncycles = 200\n");
  expect_failure("regress " + suite + " --out " + scratch_.path("out"), "that is built differs");
  expect_failure("synth --area-only", "FAILED: these figures are of another router");
}

// Each way to tell synthesis from simulation sets one more bit of the built router's flits.
TEST_F(AsBuilt, IsReadAsSynthesisReadsIt) {
  apply({{"router", "FullWordBits'(word);", "FullWordBits'(word) | stuck;"},
         {"router", "  localparam bit AllPort", R"(
            logic [7:0] stuck;
            always_comb begin
              stuck = 8'hc0;
              if (TAG_BITS == 0) stuck[2] = 1;
            `ifdef SYNTHESIS
              stuck[3] = 1;
            `endif
            `ifdef YOSYS
              stuck[4] = 1;
            `endif
            `ifndef VERILATOR
              stuck[5] = 1;
            `endif
              // synthesis translate_off
              stuck[6] = 0;
              // synthesis translate_on
              /* synopsys translate_off */ stuck[7] = 0; /* synopsys translate_on */
            end
            localparam bit AllPort)"}});
  expect_failure("migrate --from 0 --to 1 --bytes 8", "field data: simulated 0x3, built 0xff");
}

TEST_F(AsBuilt, AFaultOfTheClockGatesFailsWhatUsesThem) {
  apply({kCreditOnASleepingClock});
  expect_failure("synth --area-only --device osu018", "and with clock gates, an output differs");
  EXPECT_EQ(run("synth --area-only --device osu018 --rtl-param CLOCK_GATING=0").status, 0);
}

TEST_F(AsBuilt, PrintsOnce) {
  apply({{"router", "endmodule",
          R"(always @(posedge clk_i) if (|valid_i) $display("%0d tag bits", TAG_BITS);
             endmodule)"}});
  const ProgramResult result = run("migrate --from 0 --to 1 --bytes 8");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("32 tag bits"));
  EXPECT_THAT(result.err, testing::Not(HasSubstr("0 tag bits")));
}

}  // namespace
}  // namespace flitcube
