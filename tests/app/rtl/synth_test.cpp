#include "app/synth/synthesis.h"
#include "tests/support/commands.h"

namespace flitcube {
namespace {

constexpr const char* kTinyRouter =
    "synth --topology cube:1 --set router.flit_bytes=1 --set router.buffer_flits=2";

TEST(Synth, LeavesTheHarnessOutOfTheArea) {
  const nlohmann::json json = json_of_line(kTinyRouter);
  // Two channels, each with two slots and an output register of nine bits.
  constexpr int kFlitRegisters = 2 * 3 * 9;
  EXPECT_GE(json.at("flip_flops"), kFlitRegisters);
  EXPECT_LT(json.at("flip_flops"), kFlitRegisters + 36);
  EXPECT_GT(json.at("luts"), 30);
  EXPECT_GT(json.at("fmax_mhz"), 50);
  EXPECT_THAT(json.at("critical_path").dump(), testing::HasSubstr("u_buffer"));
}

TEST(Synth, GivesTheAreaOfARouterTooLargeForThePart) {
  const nlohmann::json json =
      json_of_line("synth --topology cube:1 --device ice40-hx1k --set router.buffer_flits=4096");
  EXPECT_GT(json.at("luts"), 0);
  EXPECT_GE(json.at("block_rams"), 2 * 33);
  EXPECT_TRUE(json.at("fmax_mhz").is_null());
  EXPECT_THAT(json.at("no_fmax_reason"), testing::HasSubstr("too large for the ice40-hx1k"));
}

TEST(Synth, DoesNotTryToPlaceMoreCellsThanThePartHas) {
  const Frequency frequency = place_and_route({.area = {.luts = 8000}}, known_devices().front(), 1);
  EXPECT_FALSE(frequency.mhz);
  EXPECT_THAT(frequency.why_not, testing::HasSubstr("8,000 logic cells"));
}

TEST(Synth, SaysWhatToInstallOrChange) {
  expect_refusal(run_line(kTinyRouter, {}, {"PATH="}), "apt-get install yosys");
  expect_refusal(run_line(kTinyRouter, {"--device", "virtex"}), "ice40-hx8k");
}

}  // namespace
}  // namespace flitcube
