#include "tb/workloads/traffic/held_packets.h"

#include <gmock/gmock.h>

#include <tuple>

#include "tests/support/random_config.h"
#include "tests/tb/traffic/study.h"

namespace flitcube {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

TEST(HeldPackets, AFreeNodeTakesOnePacketAndAnUrgentOneFirst) {
  HeldPackets held(1);
  const auto released = [&](Cycle now) {
    std::vector<std::pair<std::uint64_t, Cycle>> labels_and_waits;
    held.release(
        now, [&](const Packet& next) { labels_and_waits.emplace_back(next.label, next.waited); });
    return labels_and_waits;
  };
  held.add({.label = 1}, false, 0);
  held.add({.label = 2}, false, 0);
  EXPECT_THAT(released(0), ElementsAre(Pair(1, 0)));
  held.free_from(0, 5);
  held.add({.label = 3}, true, 2);
  EXPECT_THAT(released(2), IsEmpty());
  EXPECT_THAT(released(5), ElementsAre(Pair(3, 3)));
  held.free_from(0, 9);
  EXPECT_THAT(released(9), ElementsAre(Pair(2, 9)));
  EXPECT_EQ(held.size(), 0U);
}

TEST(HeldPackets, LeavingTheQueueOutChangesTheLatencyAndNotTheNetwork) {
  Study study{.rate = 1, .config = {{.ports = Ports::kOne}}, .spec = loaded({.cycles = 4000})};
  study.config.node.loopback = Loopback::kRouter;
  const TrafficResult whole = study.run();
  study.spec.counts_queueing = false;
  const TrafficResult from_front = study.run();
  EXPECT_EQ(from_front.accepted, whole.accepted);
  EXPECT_TRUE(from_front.saturated);
  EXPECT_GT(whole.latency.batches.mean(), 500);
  EXPECT_LT(from_front.latency.batches.mean(), 50);
  const LatencyParts& parts = from_front.parts;
  EXPECT_NEAR(parts.queue + parts.hops + parts.serialization + parts.blocked,
              from_front.latency.batches.mean(), 1e-6);
}

// One engine tells of a tail ahead of time, and the other as it leaves.
TEST(HeldPackets, LeaveInTheSameCyclesOnEveryEngine) {
  Random random(1);
  for (int draw = 0; draw < 24; ++draw) {
    Study study{.dimensions = 2, .rate = 0.1 + 0.6 * random.unit()};
    study.config = random_config(random);
    study.config.router.ports = Ports::kOne;
    study.spec = loaded({.warmup = 50, .cycles = 400}, {.kinds = {{1, 1, 4}, {4, 1, 1}}});
    study.spec.replies_go_first = draw % 3 != 0;
    study.spec.counts_queueing = draw % 3 == 1;
    const auto figures = [&](Engine engine) {
      study.config.engine = engine;
      const TrafficResult result = study.run();
      EXPECT_TRUE(result.verdict.ok()) << draw;
      return std::tuple(result.accepted, result.latency.histogram.bins(), result.cycles);
    };
    EXPECT_EQ(figures(Engine::kFast), figures(Engine::kPins)) << draw;
  }
}

}  // namespace
}  // namespace flitcube
