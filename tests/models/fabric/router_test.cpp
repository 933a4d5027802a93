#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "models/pins/gated_module.h"
#include "models/pins/own_kernel_network.h"
#include "models/router/router.h"
#include "sw/base/input_error.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/support/program.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

// Three packets each from nodes 1, 2 and 4 meet at output 3 of node 0. Node 2 starts early.
std::string order_of_grants(Arbiter arbiter) {
  std::vector<ScriptedPacket> script;
  for (Port port = 0; port < 3; ++port) {
    script.insert(script.end(), 3, {port == 1 ? 0U : 1U, 1U << port, {{port}, {3}}, 3});
  }
  const ScriptedRun run = run_script(Hypercube(4), {{.arbiter = arbiter}}, script, {.trace = true});
  std::string sources;
  for (const Delivery& packet : run.trace.packets) sources += std::to_string(packet.source);
  return sources;
}

TEST(Arbiters, GrantInTheirOwnOrder) {
  EXPECT_EQ(order_of_grants(Arbiter::kFixed), "211122444");
  EXPECT_EQ(order_of_grants(Arbiter::kRoundRobin), "241241241");
  EXPECT_EQ(order_of_grants(Arbiter::kLeastRecent), "214214214");
}

TEST(Router, CountsTheCyclesThatAHeadWaitsForAnotherPacket) {
  const ScriptedRun run =
      run_script(Hypercube(3), {}, {{0, 1, {{0}, {2}}, 9}, {0, 2, {{1}, {2}}, 9}});
  EXPECT_EQ(run.verdict.counters.blocked_cycles, 10);
  EXPECT_EQ(run.delivered[1] - run.delivered[0], 10);
}

TEST(Router, CountsWaitsForCreditsApart) {
  const ScriptedRun run = run_script(Hypercube(1), {{.buffer_flits = 1}}, {{0, 0, {{0}}, 9}});
  EXPECT_EQ(run.verdict.counters.blocked_cycles, 0);
  EXPECT_EQ(run.verdict.counters.credit_wait_cycles, 9);
}

TEST(Router, SendsAndReceivesOnAllPortsAtOnceUnlessItHasOne) {
  std::vector<ScriptedPacket> script;
  for (NodeId node = 0; node < 8; ++node) {
    for (Port port = 0; port < 3; ++port) script.push_back({0, node, {{port}}, 99});
  }
  const ScriptedRun all = run_script(Hypercube(3), {}, script);
  EXPECT_THAT(all.delivered, testing::Each(104));
  EXPECT_EQ(all.verdict.counters.flit_hops, 2400);

  const ScriptedRun one = run_script(Hypercube(3), {{.ports = Ports::kOne}}, script);
  EXPECT_EQ(one.delivered.back(), 304);
  EXPECT_EQ(one.verdict.counters.blocked_cycles, 0);
  EXPECT_EQ(one.verdict.counters.injection_wait_cycles, 8 * (100 + 200));
}

TEST(Router, LetsAShortPacketPassOnAnotherVirtualChannel) {
  const std::vector<ScriptedPacket> script{{0, 1, {{0}, {2}}, 500}, {5, 2, {{1}, {2}}, 1}};
  EXPECT_GT(run_script(Hypercube(3), {}, script).delivered[1], 500);
  EXPECT_LT(run_script(Hypercube(3), {{.vcs = 2}}, script).delivered[1], 20);
}

TEST(Router, DropsSpentHeaderFlits) {
  const ScriptedRun run = run_script(Hypercube(4), {{.flit_bytes = 1, .buffer_flits = 1}},
                                     {{0, 0, {{0}, {1}, {2}, {3}}, 1}}, {.trace = true});
  std::vector<unsigned> flits;
  for (const ChannelUse& use : run.trace.uses) flits.push_back(use.flits);
  EXPECT_THAT(flits, testing::ElementsAre(4, 3, 3, 2));
  EXPECT_TRUE(run.verdict.ok());
}

// The second packet waits ten cycles at node 0 for link 2, and then both follow one way.
TEST(Activity, IsCountedForEachChannelOnlyWhenAskedFor) {
  const std::vector<ScriptedPacket> script{{0, 1, {{0}, {2}}, 9}, {0, 2, {{1}, {2}}, 9}};
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    const Config config{.router = {.buffer_flits = 16}, .engine = engine};
    EXPECT_THAT(run_script(Hypercube(3), config, script).activity, testing::IsEmpty());
    const Activity activity = run_script(Hypercube(3), config, script, {.activity = true}).activity;
    ASSERT_EQ(activity.size(), 8 * 6);
    EXPECT_EQ(activity[0], (ChannelActivity{.buffer_writes = 10, .buffer_reads = 10}));
    EXPECT_EQ(activity[1], (ChannelActivity{10, 10, 10}));
    EXPECT_EQ(
        activity[2],
        (ChannelActivity{.grants = 20, .flits_sent = 20, .blocked_on = 10, .packets_sent = 2}));
    EXPECT_EQ(activity[4 * 6 + 3 + 2],
              (ChannelActivity{.grants = 20, .flits_sent = 20, .packets_sent = 2}));
  }
}

TEST(Activity, AddsUpToTheCountersAcrossAJumpInADeadlock) {
  const std::vector<ScriptedPacket> script{{0, 0, {{0}, {1}}, 99},
                                           {0, 1, {{1}, {0}}, 99},
                                           {0, 3, {{0}, {1}}, 99},
                                           {0, 2, {{1}, {0}}, 99},
                                           {1'000'000, 0, {}, 1}};
  const ScriptedRun run = run_script(Hypercube(2), {}, script, {.activity = true});
  std::uint64_t blocked = 0;
  std::uint64_t blocked_on = 0;
  for (const ChannelActivity& channel : run.activity) {
    blocked += channel.blocked_cycles;
    blocked_on += channel.blocked_on;
  }
  EXPECT_EQ(blocked_on, blocked);
  EXPECT_GT(blocked, 3'000'000);
  EXPECT_EQ(blocked, run.verdict.counters.blocked_cycles);
}

TEST(PlainRouter, HasAFileForEachModuleOfTheRtl) {
  unsigned modules = 0;
  for (const auto& file : std::filesystem::directory_iterator(source_path("rtl"))) {
    if (file.path().extension() != ".sv") continue;
    // The model needs no module to stop a clock.
    if (file.path().stem().string().find("clock") != std::string::npos) continue;
    const std::string model =
        source_path("models/router/") + file.path().stem().string().substr(strlen("flitcube_"));
    EXPECT_TRUE(std::filesystem::exists(model + ".h") || std::filesystem::exists(model + ".cpp"))
        << model;
    ++modules;
  }
  EXPECT_GT(modules, 10);
}

TEST(PlainRouter, IsIdleOnlyOnceItsLastChannelHasFallenSilent) {
  Router router({.stages = 3}, kMaxPorts);
  const unsigned injection = 2 * kMaxPorts - 1;
  router.clock();
  EXPECT_TRUE(router.is_idle());
  router.flit_i[injection] = {.valid = true, .tail = true, .tag = 7};
  router.clock();
  router.flit_i[injection] = {};
  for (unsigned stage = 0; stage < 3; ++stage) {
    router.clock();
    EXPECT_FALSE(router.is_idle());
  }
  EXPECT_EQ(router.flit_o[kMaxPorts - 1].tag, 7);
  router.clock();
  EXPECT_EQ(router.flit_o[kMaxPorts - 1], FlitWires{});
  EXPECT_TRUE(router.is_idle());
  EXPECT_THROW(Router({}, kMaxChannels / 2 + 1), InputError);
}

// Takes flits and forgets them, and so always has leave to sleep.
struct ForgetfulRouter final : GatedModule {
  using GatedModule::GatedModule;
  RouterWires& wires() override { return silent; }
  WireSet on_clock(const WireSet& /*live*/) override { return {}; }
  bool is_idle() const override { return true; }

  RouterWires silent{2};
};

struct ForgetfulSource final : RouterSource {
  using RouterSource::RouterSource;
  std::unique_ptr<RouterPins> make_router(const char* name, NodeId /*node*/) override {
    return std::make_unique<ForgetfulRouter>(name, 2);
  }
  static std::unique_ptr<RouterSource> make(const NetworkContext& context) {
    return std::make_unique<ForgetfulSource>(context.topology, context.config.router);
  }
};

TEST(PinsEngine, KeepsCheckingARouterThatTakesItselfForIdle) {
  const ScriptedRun run =
      run_script(Hypercube(1), {.engine = Engine::kPins}, {{0, 0, {{0}}, 2}}, {}, kNever,
                 {[](const NetworkContext& context) {
                   return make_own_kernel_network(context, ForgetfulSource::make);
                 }});
  EXPECT_THAT(run.verdict.failures, testing::Contains(testing::HasSubstr("has dropped a flit")));
}

TEST(PlainRouter, AssertsItsInvariants) {
  InputBuffer buffer({.buffer_flits = 1});
  EXPECT_THROW(buffer.pop(), std::logic_error);
  buffer.push({});
  EXPECT_THROW(buffer.push({}), std::logic_error);
  CreditCounter counter(1);
  EXPECT_THROW(counter.refund(), std::logic_error);
  counter.spend();
  EXPECT_THROW(counter.spend(), std::logic_error);
}

TEST(Fabric, RefusesBuffersThatWouldNotFitInMemory) {
  EXPECT_THROW(Fabric(Hypercube(16), {{.buffer_flits = 4096, .vcs = 8}}), InputError);
}

}  // namespace
}  // namespace flitcube
