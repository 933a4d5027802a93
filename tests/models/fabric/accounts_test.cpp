#include <gtest/gtest.h>

#include "models/fabric/fabric.h"
#include "sw/base/input_error.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

Packet packet_on(Account account, NodeId source, NodeId target, const Route& route) {
  return {
      .source = source, .target = target, .route = route, .payload_flits = 9, .account = account};
}

TEST(Accounts, ChargeAWaitToThePacketThatWaited) {
  const Hypercube square(2);
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    Fabric fabric(square, {.engine = engine}, {.accounts = 3});
    Workload owner;
    fabric.inject(owner, packet_on(1, 1, 3, {{1}}));
    fabric.inject(owner, packet_on(2, 0, 3, {{0}, {1}}));
    EXPECT_EQ(fabric.packets_in_flight(0), 0);
    EXPECT_EQ(fabric.packets_in_flight(2), 1);
    ASSERT_EQ(fabric.run(), RunEnd::kIdle);
    EXPECT_EQ(fabric.packets_in_flight(2), 0);
    EXPECT_EQ(fabric.counters(0).flit_hops, 0);
    EXPECT_EQ(fabric.counters(1).flit_hops, 10);
    EXPECT_EQ(fabric.counters(2).flit_hops, 20);
    EXPECT_EQ(fabric.counters(1).blocked_cycles, 0);
    EXPECT_GT(fabric.counters(2).blocked_cycles, 0);
  }
}

TEST(Accounts, LoseWhatIsDiscardedOrDiesWithALink) {
  const Hypercube pair(1);
  Fabric fabric(pair, {}, {.link_deaths = {{0, 1, 5}}, .accounts = 2});
  Workload owner;
  for (const Account account : {1, 1, 0}) fabric.inject(owner, packet_on(account, 0, 1, {{0}}));
  fabric.discard_queued();
  EXPECT_EQ(fabric.packets_in_flight(0), 0);
  EXPECT_EQ(fabric.packets_in_flight(1), 1);
  ASSERT_EQ(fabric.run(), RunEnd::kIdle);
  EXPECT_EQ(fabric.packets_in_flight(1), 0);
  EXPECT_EQ(fabric.counters(1).flit_hops, 10);
}

// Four worms close a ring, and wait while the clock jumps to a late packet.
TEST(Accounts, GoOnWaitingOverJumpedCycles) {
  const Route east{{0}, {1}, {0}}, north{{1}, {0}, {1}};
  const std::vector<ScriptedPacket> script{{0, 0, east, 99},
                                           {0, 1, north, 99},
                                           {0, 3, east, 99},
                                           {0, 2, north, 99},
                                           {1'000'000, 0, {}, 1}};
  const ScriptedRun fast = run_script(Hypercube(2), {}, script, {.accounts = 3});
  EXPECT_GT(fast.verdict.counters.blocked_cycles, 3'000'000);
  EXPECT_EQ(fast.log,
            run_script(Hypercube(2), {.engine = Engine::kPins}, script, {.accounts = 3}).log);
}

TEST(Accounts, MustExist) {
  const Hypercube pair(1);
  EXPECT_THROW(Fabric(pair, {}, {.accounts = 0}), InputError);
  Fabric fabric(pair, {}, {.accounts = 2});
  Workload owner;
  EXPECT_THROW(fabric.inject(owner, packet_on(2, 0, 1, {{0}})), InputError);
  EXPECT_THROW(fabric.counters(2), InputError);
  EXPECT_EQ(fabric.packets_in_flight(), 0);
}

}  // namespace
}  // namespace flitcube
