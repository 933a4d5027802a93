#include "models/config/timing.h"

#include <gtest/gtest.h>

#include "sw/base/input_error.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/support/random_config.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

Cycle latency(const Config& config, unsigned hops, std::uint32_t payload_flits) {
  const Hypercube cube(4);
  const ScriptedRun run =
      run_script(cube, config, {{0, 0, cube.route(0, (1U << hops) - 1), payload_flits}});
  EXPECT_TRUE(run.verdict.ok()) << run.log;
  return run.delivered[0];
}

TEST(TimingContract, HasTheseValuesForThreeHopsAndFiveFlits) {
  Config config;
  EXPECT_EQ(latency(config, 3, 4), 13);
  config.router.switching = Switching::kCutThrough;
  EXPECT_EQ(latency(config, 3, 4), 13);
  config.router.switching = Switching::kCircuit;
  EXPECT_EQ(latency(config, 3, 4), 26);
  config.router.switching = Switching::kStoreAndForward;
  EXPECT_EQ(latency(config, 3, 4), 29);
}

TEST(TimingContract, AHopCostsStagesPlusLinkAndAFlitCostsOneCycle) {
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    for (unsigned stages = 1; stages <= kMaxStages; ++stages) {
      for (const unsigned link : {1U, 2U, 7U}) {
        const Config config{{.buffer_flits = 32, .stages = stages}, {link}, {}, {}, {}, engine};
        EXPECT_EQ(latency(config, 3, 50) - latency(config, 2, 50), stages + link);
        EXPECT_EQ(latency(config, 3, 51) - latency(config, 3, 50), 1);
      }
    }
  }
}

TEST(TimingContract, GivesTheUnloadedLatencyInEveryMode) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    Config config = random_config(random);
    config.engine = seed % 8 == 0 ? Engine::kPins : Engine::kFast;
    const unsigned hops = random.below(5);
    config.router.buffer_flits =
        std::max<unsigned>(config.router.buffer_flits, credit_round_trip(config, hops));
    const PacketFormat format(4, config.router.vcs, config.router.flit_bytes);
    const unsigned header = format.header_flits(hops);
    const unsigned payload = random.below(std::min(30U, config.packet_limit_flits() - header));
    ASSERT_EQ(latency(config, hops, payload),
              unloaded_latency(config, format, hops, header + payload))
        << "seed " << seed;
  }
}

TEST(TimingContract, AShortBufferCarriesItsShareOfTheRoundTrip) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    Config config = random_config(random);
    config.router.switching = Switching::kWormhole;
    config.node.max_packet_flits = 0;
    config.engine = seed % 10 == 0 ? Engine::kPins : Engine::kFast;
    const unsigned buffer = config.router.buffer_flits;
    const Cycle period = std::max<Cycle>(buffer, credit_round_trip(config, 2));
    ASSERT_EQ(latency(config, 2, 12 * buffer) - latency(config, 2, 8 * buffer), 4 * period)
        << "seed " << seed;
  }
}

TEST(TimingContract, DoesNotDependOnTheClock) { EXPECT_EQ(latency({.clock = {2.8}}, 3, 4), 13); }

TEST(PacketLimit, IsRefusedWithTheKeyToChange) {
  const Config config{{.buffer_flits = 2, .switching = Switching::kCutThrough}};
  EXPECT_EQ(payload_room(config, 1), 1);
  EXPECT_THROW(payload_room(config, 2), InputError);
  EXPECT_THROW(latency(config, 1, 2), InputError);
}

}  // namespace
}  // namespace flitcube
