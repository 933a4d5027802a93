#include "tb/measure/lone_packet.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/random_config.h"

namespace flitcube {
namespace {

TEST(EmptyWay, TimesAPacketAsRoutersBuiltForItAloneWould) {
  constexpr unsigned kPorts = 3;
  constexpr std::size_t kLongest = 6;
  Random random(1);
  int timed = 0;
  for (int trial = 0; trial < 40; ++trial) {
    Config config = random_config(random);
    config.engine = trial % 4 == 0 ? Engine::kPins : Engine::kFast;
    EmptyWay used(any_way(kLongest, kPorts), kPorts, config, {});
    for (int packet = 0; packet < 6; ++packet) {
      const std::size_t hops = random.below(kLongest + 1);
      const auto payload = static_cast<std::uint32_t>(random.below(8));
      const unsigned header = config.router.packet_format(kPorts).header_flits(hops);
      if (header + payload > config.packet_limit_flits()) continue;
      const auto fresh = EmptyWay(any_way(hops, kPorts), kPorts, config, {}).latency(hops, payload);
      ASSERT_TRUE(fresh) << trial;
      ASSERT_EQ(used.latency(hops, payload), fresh) << trial;
      ++timed;
    }
  }
  EXPECT_GT(timed, 100);
}

}  // namespace
}  // namespace flitcube
