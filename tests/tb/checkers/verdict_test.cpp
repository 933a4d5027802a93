#include "tb/checkers/verdict.h"

#include <gmock/gmock.h>

#include "sw/topology/kinds/hypercube.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<ScriptedPacket> round_a_square(std::uint32_t payload_flits) {
  return {{0, 0, {{0}, {1}}, payload_flits},
          {0, 1, {{1}, {0}}, payload_flits},
          {0, 3, {{0}, {1}}, payload_flits},
          {0, 2, {{1}, {0}}, payload_flits}};
}

// One packet of ten flits crosses channel 0->1, and then 1->3.
Verdict verdict_with(Fault::Kind kind, std::uint64_t index) {
  return run_script(Hypercube(2), {.engine = Engine::kPins}, {{0, 0, {{0}, {1}}, 9}},
                    {.fault = Fault{kind, {0, 0}, index}})
      .verdict;
}

TEST(Deadlock, IsReportedWithItsCycleOnEveryEngine) {
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    for (const Switching switching : {Switching::kWormhole, Switching::kCircuit}) {
      const Config config{.router = {.switching = switching}, .engine = engine};
      const Verdict verdict = run_script(Hypercube(2), config, round_a_square(100)).verdict;
      EXPECT_THAT(verdict.deadlock, ElementsAre(Link{0, 1}, Link{1, 3}, Link{3, 2}, Link{2, 0}));
      EXPECT_THAT(verdict.failures, ElementsAre(HasSubstr("0->1 1->3 3->2 2->0")));
    }
  }
}

TEST(Deadlock, IsNotReportedForPacketsThatFitTheBuffers) {
  EXPECT_TRUE(run_script(Hypercube(2), {}, round_a_square(3)).verdict.ok());
}

TEST(Deadlock, IsNotReportedForASlowNetwork) {
  const Config config{{.buffer_flits = 1}, {kMaxWireCycles, kMaxWireCycles}};
  EXPECT_TRUE(run_script(Hypercube(2), config, {{0, 0, {{0}, {1}}, 9}, {0, 1, {{1}}, 9}},
                         {.eject_stall = 0.999})
                  .verdict.ok());
}

TEST(Checkers, PassWhenTheFaultNeverStrikes) {
  EXPECT_TRUE(verdict_with(Fault::Kind::kDropFlit, 10).ok());
}

TEST(Checkers, CatchAFaultInAnyFlit) {
  for (const Fault::Kind kind : {Fault::Kind::kCorruptFlit, Fault::Kind::kDropFlit,
                                 Fault::Kind::kDuplicateFlit, Fault::Kind::kLoseCredit}) {
    for (std::uint64_t index = 0; index < 10; ++index) {
      EXPECT_FALSE(verdict_with(kind, index).ok()) << static_cast<int>(kind) << " at " << index;
    }
  }
}

TEST(Checkers, NameWhatWentWrong) {
  EXPECT_THAT(verdict_with(Fault::Kind::kCorruptFlit, 4).failures,
              Contains(HasSubstr("differs from the one sent")));
  EXPECT_THAT(verdict_with(Fault::Kind::kDropFlit, 9).failures,
              testing::AllOf(Contains(HasSubstr("flits are not conserved")),
                             Contains(HasSubstr("never arrive"))));
  EXPECT_THAT(verdict_with(Fault::Kind::kLoseCredit, 4).failures,
              ElementsAre("credits are not conserved: 1 unaccounted for"));
}

TEST(Checkers, CatchABufferThatOverflows) {
  const Config config{.router = {.buffer_flits = 1}, .engine = Engine::kPins};
  const std::vector<ScriptedPacket> script{{0, 1, {{1}}, 50}, {0, 0, {{0}, {1}}, 9}};
  const FabricOptions options{.fault = Fault{Fault::Kind::kDuplicateFlit, {0, 0}, 0}};
  EXPECT_THAT(
      run_script(Hypercube(2), config, script, options).verdict.failures,
      Contains(testing::MatchesRegex("node 1, input link 0 .0->1., cycle 3: .* overflows .*")));
}

TEST(BlockingChecker, FailsTwoPacketsOnOneChannel) {
  Verdict verdict = run_script(Hypercube(2), {}, {{0, 1, {{1}}, 9}, {0, 0, {{0}, {1}}, 9}}).verdict;
  ASSERT_TRUE(verdict.ok());
  require_no_blocking(verdict);
  EXPECT_THAT(verdict.failures, ElementsAre(HasSubstr("8 cycles were blocked")));
}

}  // namespace
}  // namespace flitcube
