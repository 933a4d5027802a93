#include "models/config/settings.h"

#include <gmock/gmock.h>

#include <set>

#include "models/fabric/fabric.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/support/random_config.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

TEST(Settings, ReadBackWhatTheyPrint) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const Config config = random_config(random);
    Config copy;
    for (const ConfigKey& key : config_keys()) key.set(copy, key.text(config));
    for (const ConfigKey& key : config_keys()) EXPECT_EQ(key.read(copy), key.read(config));
  }
}

TEST(Settings, AreAllVariedByTheRandomTests) {
  std::set<std::string> constant;
  for (const ConfigKey& key : config_keys()) constant.insert(key.name);
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const Config config = with_mechanisms(random_config(random), random);
    std::erase_if(constant, [&](const std::string& name) {
      return !find_config_key(name)->has_default(config);
    });
  }
  EXPECT_THAT(constant, testing::ElementsAre("engine", "node.core", "skip"));
}

TEST(Settings, AreHeldToTheirRangesInAProgramToo) {
  EXPECT_REFUSED(validate({{.vcs = 0}}), "router.vcs is 0; it must be from 1 to");
  EXPECT_REFUSED(validate({.clock = {0}}), "clock.mhz is 0; it must be from 0.000001 to 1000000");
}

TEST(Settings, OnlyASwitchIsWithoutLocalPorts) {
  Config config{{.ports = Ports::kNone}};
  EXPECT_REFUSED(validate(config), "router.ports is none");
  EXPECT_REFUSED(find_config_key("router.ports")->set(config, "none"), "all");
}

TEST(Settings, APacketIsHeldToTheLesserOfItsLimitAndTheBuffer) {
  Config config{{.buffer_flits = 8, .switching = Switching::kCutThrough}};
  for (const unsigned limit : {5U, 8U, 64U}) {
    config.node.max_packet_flits = limit;
    EXPECT_NO_THROW(validate(config));
    EXPECT_EQ(config.packet_limit_flits(), std::min(limit, 8U));
  }
  EXPECT_STREQ(config.packet_limit_key(), "router.buffer_flits");
  config.router.switching = Switching::kWormhole;
  EXPECT_EQ(config.packet_limit_flits(), 64U);
}

TEST(Settings, AFabricWhoseArbitersOutgrowMemoryIsRefusedAtOnce) {
  const Config config{
      {.vcs = 16, .arbiter = Arbiter::kLeastRecent, .vc_allocator = VcAllocator::kSeparate}};
  EXPECT_REFUSED(Fabric(Hypercube(12), config), "the limit is 8");
}

}  // namespace
}  // namespace flitcube
