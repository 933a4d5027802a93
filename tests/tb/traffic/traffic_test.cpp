#include "tb/workloads/traffic/traffic.h"

#include <gmock/gmock.h>

#include "models/config/timing.h"
#include "sw/base/input_error.h"
#include "sw/base/named.h"
#include "tests/tb/traffic/study.h"

namespace flitcube {
namespace {

constexpr std::array kSwitchings{Switching::kWormhole, Switching::kCircuit, Switching::kCutThrough,
                                 Switching::kStoreAndForward};

TEST(Traffic, UnloadedLatencyIsTheTimingContractPacketByPacket) {
  for (const std::string& pattern : names_in(pattern_kinds())) {
    for (const Switching switching : kSwitchings) {
      Study study{.pattern = pattern, .rate = 1e-7, .options = {.trace = true}};
      study.config.router.switching = switching;
      study.config.router.stages = 2;
      study.spec.cycles = 500'000'000;
      const TrafficResult result = study.run();
      ASSERT_GT(result.trace.packets.size(), 50U);
      for (const Delivery& packet : result.trace.packets) {
        ASSERT_EQ(packet.delivered - packet.created,
                  unloaded_latency(study.config, PacketFormat(4, 1, 4), packet.hops, 8))
            << pattern;
      }
      EXPECT_EQ(result.parts.queue + result.parts.blocked, 0);
      EXPECT_FALSE(result.saturated);
    }
  }
}

TEST(Traffic, EveryCombinationRunsToItsEnd) {
  const std::vector<std::pair<std::string, unsigned>> routings_and_vcs{
      {"dor", 1}, {"dor", 2}, {"dor", 8}, {"valiant", 2}, {"valiant", 3}, {"valiant", 8}};
  for (const std::string& pattern : names_in(pattern_kinds())) {
    for (const Switching switching : kSwitchings) {
      for (const auto& [routing, vcs] : routings_and_vcs) {
        for (const Ports ports : {Ports::kAll, Ports::kOne}) {
          Study study{.pattern = pattern, .rate = 1.5};
          study.config.router = {.switching = switching, .vcs = vcs, .ports = ports};
          study.spec = loaded({.warmup = 20, .cycles = 100},
                              {.kinds = {{1, 1, 8}, {8, 1, 0}}, .routing = routing});
          const TrafficResult result = study.run();
          ASSERT_THAT(result.verdict.failures, testing::IsEmpty()) << pattern << ", " << vcs;
          ASSERT_EQ(result.undelivered_packets, 0U);
          ASSERT_GT(result.accepted, 0);
        }
      }
    }
  }
}

TEST(Traffic, BelowSaturationItAcceptsWhatIsOffered) {
  const TrafficResult result = Study{.rate = 0.5}.run();
  EXPECT_NEAR(result.offered, 0.5, 0.015);
  EXPECT_NEAR(result.accepted, result.offered, 0.003);
  EXPECT_NEAR(result.hops_mean, 2, 0.05);
  EXPECT_FALSE(result.saturated);
}

// `blocked` is what the other parts leave, so each is worked out again here, from the trace and the
// timing contract.
TEST(Traffic, ThePartsAddUpToTheLatency) {
  constexpr Cycle kStartup = 30;
  Study study{.rate = 0.8, .options = {.trace = true}};
  study.config.node.startup_cycles = kStartup;
  study.spec.cycles = 2000;
  const TrafficResult result = study.run();
  ASSERT_FALSE(result.trace.truncated);
  LatencyParts total;
  double packets = 0;
  for (const Delivery& packet : result.trace.packets) {
    const Cycle made = packet.created - kStartup;
    if (made < study.spec.warmup || made >= study.spec.warmup + study.spec.cycles) continue;
    const Cycle alone = unloaded_latency({}, PacketFormat(4, 1, 4), packet.hops, 8);
    total.queue += static_cast<double>(packet.injected - packet.created);
    total.hops += static_cast<double>(alone - 7);
    total.blocked += static_cast<double>(packet.delivered - packet.injected - alone);
    ++packets;
  }
  const LatencyParts& parts = result.parts;
  EXPECT_EQ(parts.startup, kStartup);
  EXPECT_EQ(parts.serialization, 7);
  EXPECT_NEAR(parts.queue, total.queue / packets, 1e-9);
  EXPECT_NEAR(parts.hops, total.hops / packets, 1e-9);
  EXPECT_NEAR(parts.blocked, total.blocked / packets, 1e-9);
  EXPECT_GT(std::min(parts.queue, parts.blocked), 1);
  EXPECT_NEAR(result.latency.batches.mean(),
              kStartup + 7 + (total.queue + total.hops + total.blocked) / packets, 1e-9);
}

TEST(Traffic, TheRateCountsHeadersThatOutgrowThePacket) {
  Study study{.pattern = "bitcomp"};
  study.config.router.flit_bytes = 1;
  study.spec.kinds = {{1}};
  const TrafficResult result = study.run();
  EXPECT_NEAR(result.offered, 0.2, 0.01);
  EXPECT_NEAR(static_cast<double>(result.latency.batches.count()), 0.2 * 16 * 10'000 / 3, 400);
}

TEST(Traffic, AMixOfLengthsKeepsItsShares) {
  Study study;
  study.spec.kinds = {{1, 0.8}, {8, 0.2}};
  const TrafficResult result = study.run();
  EXPECT_NEAR(result.offered, 0.2, 0.01);
  EXPECT_NEAR(result.parts.serialization, 0.2 * 7, 0.08);
}

TEST(Traffic, EveryRequestIsAnsweredAndTheRoundTripSpansBoth) {
  Study study{.rate = 0.4};
  study.config.node.startup_cycles = 5;
  study.spec.kinds = {{1, 1, 8}};
  const TrafficResult result = study.run();
  EXPECT_EQ(result.latency.batches.count(), 2 * result.round_trip.batches.count());
  EXPECT_NEAR(result.round_trip.batches.mean(), 2 * result.latency.batches.mean(), 1e-9);
  EXPECT_NEAR(result.offered, 0.4, 0.02);
}

TEST(Traffic, BurstsRaiseTheLatencyAtTheSameRate) {
  Study study;
  const double steady = study.run().latency.batches.mean();
  study.spec.burst = Burst{20, 180};
  EXPECT_GT(study.run().latency.batches.mean(), 1.2 * steady);
}

TEST(Traffic, ValiantDoublesTheHopsAndNeedsTwoVirtualChannels) {
  Study study;
  study.spec.routing = "valiant";
  EXPECT_THAT([&] { study.run(); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("router.vcs")));
  study.config.router.vcs = 2;
  EXPECT_NEAR(study.run().hops_mean, 4, 0.1);
}

TEST(Traffic, RefusesPacketsThatNoBufferCanHold) {
  Study study;
  study.config.router = {.buffer_flits = 4, .switching = Switching::kCutThrough};
  EXPECT_THAT([&] { study.run(); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("router.buffer_flits")));
}

TEST(Traffic, SaturationIsNoDeadlock) {
  Study study{.rate = 0.9};
  study.config.router.ports = Ports::kOne;
  const TrafficResult result = study.run();
  EXPECT_TRUE(result.saturated);
  EXPECT_TRUE(result.verdict.ok());
  EXPECT_LT(result.accepted, 0.8);
}

TEST(Traffic, ASlowNetworkIsNotSaturated) {
  Study study{.rate = 0.004};
  study.config.link.cycles = 1000;
  study.spec = loaded({.warmup = 0, .cycles = 500});
  const TrafficResult result = study.run();
  EXPECT_GT(result.latency.histogram.max(), 2000U);
  EXPECT_FALSE(result.saturated);
}

TEST(Traffic, AShortWindowOnAnEmptyNetworkIsNotSaturated) {
  Study study{.dimensions = 6, .rate = 0.8};
  study.spec = loaded({.warmup = 0, .cycles = 50});
  EXPECT_FALSE(study.run().saturated);
}

TEST(Traffic, FarPastSaturationBacklogAndDrainAreBounded) {
  Study study{.dimensions = 2, .pattern = "neighbor", .rate = 64};
  study.spec = loaded({.warmup = 100, .cycles = 4000}, {.kinds = {{1}}});
  const TrafficResult result = study.run();
  EXPECT_TRUE(result.saturated);
  EXPECT_GT(result.refused_packets, 0U);
  EXPECT_LT(result.undelivered_packets, Meter::kBacklogPackets * 11 / 10);
  EXPECT_LT(result.cycles, 10'000U);
  EXPECT_NEAR(result.offered, 64, 0.01);
  EXPECT_NEAR(result.accepted, 2, 0.01);
}

TEST(Traffic, ChannelCountersAreRightWhenAllPortsSendAtOnce) {
  Study study{.pattern = "neighbor", .rate = 8};
  study.spec = loaded({.warmup = 500, .cycles = 800});
  const TrafficResult result = study.run();
  ASSERT_EQ(result.channels.size(), 64U);
  for (const ChannelLoad& channel : result.channels) EXPECT_EQ(channel.use, 1);
  EXPECT_EQ(result.accepted, 4);
}

TEST(Traffic, OnlyTheSeedChangesTheCycles) {
  Study study{.rate = 0.7};
  study.spec = loaded({.warmup = 100, .cycles = 400});
  const auto bins = study.run().latency.histogram.bins();
  EXPECT_EQ(study.run().latency.histogram.bins(), bins);
  study.config.clock.mhz = 333.3;
  EXPECT_EQ(study.run().latency.histogram.bins(), bins);
  study.config.skip = false;
  EXPECT_EQ(study.run().latency.histogram.bins(), bins);
  study.config.engine = Engine::kPins;
  EXPECT_EQ(study.run().latency.histogram.bins(), bins);
  study.config.seed = 2;
  EXPECT_NE(study.run().latency.histogram.bins(), bins);
}

}  // namespace
}  // namespace flitcube
