// The options that make the router the textbook's.
#include <gmock/gmock.h>

#include <algorithm>

#include "models/router/separable_allocator.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

// Cycles between the packets of a stream of one-flit packets, from each source into node 4.
double packet_period(const RouterConfig& router, Port sources) {
  constexpr unsigned kPackets = 60;
  std::vector<ScriptedPacket> script;
  for (Port port = 0; port < sources; ++port) {
    script.insert(script.end(), kPackets / sources, {0, 1U << port, {{port}, {2}}, 0});
  }
  std::vector<Cycle> times = run_script(Hypercube(3), {router}, script).delivered;
  std::ranges::sort(times);
  return static_cast<double>(times[45] - times[15]) / 30;
}

TEST(HeadCycles, LeaveAGapBetweenThePacketsOfOneBuffer) {
  EXPECT_EQ(packet_period({}, 1), 1);
  EXPECT_EQ(packet_period({.stages = 3}, 1), 1);
  EXPECT_EQ(packet_period({.head_cycles = 2}, 1), 3);
}

TEST(HeadCycles, CostEachRouterOnceAndCountAsNoWait) {
  for (const VcAllocator allocator :
       {VcAllocator::kCombined, VcAllocator::kSpeculative, VcAllocator::kSeparate}) {
    const ScriptedRun run =
        run_script(Hypercube(3), {{.head_cycles = 3, .vc_allocator = allocator}},
                   {{0, 0, {{0}, {1}, {2}}, 4}});
    EXPECT_EQ(run.delivered[0], 13 + 4 * 3);
    EXPECT_EQ(run.verdict.counters.blocked_cycles + run.verdict.counters.credit_wait_cycles, 0);
  }
}

// Both heads are routed and waiting. Only the separate allocator needs a cycle after the tail.
TEST(VcAllocator, ASeparateOneLeavesAGapAfterEachTail) {
  const std::vector<ScriptedPacket> script{{0, 1, {{0}, {2}}, 9}, {0, 2, {{1}, {2}}, 9}};
  const auto gap = [&](VcAllocator allocator) {
    const Config config{{.buffer_flits = 16, .head_cycles = 1, .vc_allocator = allocator}};
    const Trace trace = run_script(Hypercube(3), config, script, {.trace = true}).trace;
    return trace.uses.at(3).first - trace.uses.at(1).last - 1;
  };
  EXPECT_EQ(gap(VcAllocator::kCombined), 0);
  EXPECT_EQ(gap(VcAllocator::kSpeculative), 0);
  EXPECT_EQ(gap(VcAllocator::kSeparate), 1);
}

TEST(VcRelease, ByCreditCarriesOnePacketARoundTripOnEachVirtualChannel) {
  EXPECT_EQ(packet_period({.vc_release = VcRelease::kCredit}, 2), 4);
  EXPECT_EQ(packet_period({.vcs = 2, .vc_release = VcRelease::kCredit}, 2), 2);
}

// Two long packets wait on one input of node 0, each for an output that a third and a fourth hold.
// When those end together, buffers with crossbar inputs of their own drain side by side.
TEST(Crossbar, ASharedInputSendsOneFlitACycle) {
  constexpr VcClass kLower = VcClass::kLower;
  constexpr VcClass kUpper = VcClass::kUpper;
  const std::vector<ScriptedPacket> script{{0, 0, {{1, kLower}}, 99},
                                           {0, 0, {{2, kUpper}}, 99},
                                           {0, 1, {{0, kLower}, {1, kLower}}, 15},
                                           {0, 1, {{0, kUpper}, {2, kUpper}}, 15}};
  const auto last_delivery = [&](Crossbar crossbar, unsigned speedup = 1) {
    const Config config{
        {.buffer_flits = 16, .vcs = 2, .crossbar = crossbar, .input_speedup = speedup}};
    return std::ranges::max(run_script(Hypercube(3), config, script).delivered);
  };
  EXPECT_EQ(last_delivery(Crossbar::kPerInput), last_delivery(Crossbar::kPerVc) + 16);
  EXPECT_EQ(last_delivery(Crossbar::kPerInput, 2), last_delivery(Crossbar::kPerVc));
}

// A fixed arbiter lets the long packet keep the input, so the short one's output idles meanwhile.
TEST(Crossbar, AnOutputThatWaitsForASharedInputHasNotStopped) {
  Config config{
      {.buffer_flits = 200, .vcs = 2, .arbiter = Arbiter::kFixed, .crossbar = Crossbar::kPerInput}};
  config.engine = Engine::kPins;
  const std::vector<ScriptedPacket> script{{0, 1, {{1, VcClass::kLower}}, 150},
                                           {0, 0, {{0}, {1, VcClass::kLower}}, 140},
                                           {152, 0, {{0}, {2}}, 3}};
  const ScriptedRun run = run_script(Hypercube(3), config, script, {.port_timeout = 50});
  EXPECT_THAT(run.verdict.failures, testing::IsEmpty());
  EXPECT_GT(run.delivered[2], 280);
}

TEST(Loopback, ThroughTheRouterSharesTheOneInjectionChannel) {
  const std::vector<ScriptedPacket> script{{0, 0, {{0}}, 49}, {0, 0, {}, 4}};
  const auto delivered = [&](Ports ports, Loopback loopback) {
    const Config config{.router = {.ports = ports}, .node = {.loopback = loopback}};
    return run_script(Hypercube(2), config, script).delivered[1];
  };
  EXPECT_EQ(delivered(Ports::kOne, Loopback::kInterface), 7);
  EXPECT_EQ(delivered(Ports::kOne, Loopback::kRouter), 50 + 7);
  EXPECT_EQ(delivered(Ports::kAll, Loopback::kRouter), 7);
}

// One-flit buffers let each virtual channel carry a flit in every round trip of a credit.
TEST(InjectVcs, AnyLetsAClassUseAllOfTheInjectionChannel) {
  const auto cycles = [](InjectVcs inject_vcs, VcClass vc_class) {
    Config config{{.buffer_flits = 1, .vcs = 2}};
    config.node.inject_credit_cycles = 20;
    config.node.inject_vcs = inject_vcs;
    const std::vector<ScriptedPacket> script(20, {0, 0, {{0, vc_class}}, 0});
    return static_cast<double>(
        std::ranges::max(run_script(Hypercube(1), config, script).delivered));
  };
  const double on_one = cycles(InjectVcs::kClass, VcClass::kUpper);
  EXPECT_NEAR(cycles(InjectVcs::kAny, VcClass::kUpper) / on_one, 0.5, 0.05);
  EXPECT_EQ(cycles(InjectVcs::kAny, VcClass::kFirst), on_one);
}

TEST(EjectVcs, ClassKeepsAPacketToItsHalfOfTheEjectionChannel) {
  const auto cycles = [](EjectVcs eject_vcs) {
    Config config{{.buffer_flits = 1, .vcs = 2, .ports = Ports::kOne}};
    config.node.eject_credit_cycles = 20;
    config.node.eject_vcs = eject_vcs;
    const std::vector<ScriptedPacket> script(20, {0, 0, {{0, VcClass::kUpper}}, 0});
    return static_cast<double>(
        std::ranges::max(run_script(Hypercube(1), config, script).delivered));
  };
  EXPECT_NEAR(cycles(EjectVcs::kAny) / cycles(EjectVcs::kClass), 0.5, 0.1);
}

TEST(SeparableAllocator, MatchesEverybodyOnceItsOffersHaveSpread) {
  constexpr unsigned kSide = 4;
  SeparableAllocator allocator(Arbiter::kRoundRobin, Matching::kOutputFirst, kSide, kSide);
  std::vector<unsigned> matches;
  for (unsigned cycle = 0; cycle < 6; ++cycle) {
    for (unsigned pair = 0; pair < kSide * kSide; ++pair) {
      allocator.request(pair / kSide, pair % kSide);
    }
    allocator.allocate();
    matches.push_back(0);
    for (unsigned one = 0; one < kSide; ++one) matches.back() += allocator.granted(one) ? 1 : 0;
    allocator.commit();
  }
  EXPECT_THAT(matches, testing::ElementsAre(1, 2, 3, 4, 4, 4));
}

// Requester 0 wants resources 0 and 1, and requester 1 only resource 0.
TEST(SeparableAllocator, InputFirstARequesterAsksForOneThingAndSpeculationComesLast) {
  const auto grants = [](Matching matching, bool speculates) {
    SeparableAllocator allocator(Arbiter::kRoundRobin, matching, 2, 2);
    allocator.request(0, 1, speculates);
    allocator.request(0, 0, speculates);
    allocator.request(1, 0);
    allocator.allocate();
    return std::pair(allocator.granted(0).value_or(9), allocator.granted(1).value_or(9));
  };
  EXPECT_EQ(grants(Matching::kInputFirst, false), std::pair(0U, 9U));
  EXPECT_EQ(grants(Matching::kInputFirst, true), std::pair(9U, 0U));
  EXPECT_EQ(grants(Matching::kOutputFirst, true), std::pair(0U, 9U));
}

}  // namespace
}  // namespace flitcube
