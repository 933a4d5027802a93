#include "tests/support/commands.h"

namespace flitcube {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Words notices_of(const std::string& line, const Words& more = {}) {
  return json_of_line(line, more).at("notices");
}

TEST(Notices, AreNoneForAPlainRun) {
  EXPECT_THAT(notices_of("traffic --topology cube:3"), testing::IsEmpty());
  EXPECT_THAT(notices_of("migrate --from 0x --to 1x"), testing::IsEmpty());
}

TEST(Notices, NameBuffersThatCapALinkInTheTextAndOnStderr) {
  for (const std::string command : {"traffic --topology cube:3", "migrate --from 0x --to 1x"}) {
    const std::string line = command + " --set link.cycles=8";
    const Words notices = notices_of(line);
    ASSERT_THAT(notices, ElementsAre(testing::MatchesRegex("8-flit .* these links at 44% .*")));
    EXPECT_THAT(run_line(line).out, HasSubstr(notices[0]));
    EXPECT_THAT(run_line(line + " --json").err, HasSubstr(notices[0]));
  }
}

TEST(Notices, NameRoutesThatAreNotShortest) {
  const ScratchFolder scratch;
  const Words ring{"--topology",
                   "file:" + scratch.write("ring.csv", "a,b\n0,1\n1,2\n2,3\n3,4\n4,0\n")};
  const auto detours = ElementsAre(HasSubstr("not all shortest"));
  EXPECT_THAT(notices_of("traffic", ring), ElementsAre());
  EXPECT_THAT(notices_of("traffic --routing dor", ring), detours);
  EXPECT_THAT(notices_of("traffic --routing minimal --set router.vcs=1", ring),
              ElementsAre(HasSubstr("6.67% more hops; --routing minimal with router.vcs=2")));
  EXPECT_THAT(notices_of("collective --op all-to-all --bytes 8 --routing dor", ring), detours);
  const std::string packets = scratch.write("packets.csv", "cycle,source,target,bytes\n0,0,2,4\n");
  EXPECT_THAT(notices_of("send --routing dor", {"--packets", packets, ring[0], ring[1]}), detours);
}

TEST(Notices, NameARunThatIsTooShort) {
  const nlohmann::json result = json_of_line("traffic --topology cube:3 --cycles 50");
  EXPECT_EQ(result.at("settled"), false);
  EXPECT_EQ(result.at("saturated"), false);
  EXPECT_THAT(Words(result.at("notices")), ElementsAre(HasSubstr("too short")));
}

TEST(Notices, ExcuseBlockingWhereTheTimetableCannotHold) {
  const nlohmann::json result =
      json_of_line("compact --bytes 8000 --eject-stall 0.7",
                   {"--layout", source_path("examples/layouts/nasa-waiting-16.csv")});
  EXPECT_GT(result.at("blocked_cycles"), 0);
  EXPECT_THAT(Words(result.at("notices")), ElementsAre(HasSubstr("planned for stock routers")));
}

TEST(FindSaturationCommand, SeesTwoFlowsThatShareADetour) {
  const nlohmann::json result = json_of_line(
      "traffic --topology cube:5 --pattern bitcomp --fail-link 0-1 --find-saturation --cycles "
      "5000");
  EXPECT_EQ(result.at("saturation_bound"), 0.5);
  EXPECT_THAT(result.at("saturation").get<double>(),
              testing::AllOf(testing::Gt(0.46), testing::Le(0.5)));
}

TEST(EjectStall, HoldsFlitsBackAlikeOnEveryEngine) {
  const std::string line = "traffic --topology cube:4 --cycles 500 --warmup 0 --engine ";
  const auto latency = [&](const std::string& more) {
    return json_of_line(line + more).at("latency").at("mean").get<double>();
  };
  EXPECT_GT(latency("fast --eject-stall 0.5"), latency("fast") + 7);
  EXPECT_EQ(latency("rtl --eject-stall 0.5"), latency("fast --eject-stall 0.5"));
  expect_refusal(run_line(line + "fast --eject-stall 1"), "--eject-stall");
}

}  // namespace
}  // namespace flitcube
