#include "models/config/settings.h"

#include <gmock/gmock.h>

#include <set>

#include "models/fabric/fabric.h"
#include "sw/topology/hypercube.h"
#include "tests/support/random_config.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

TEST(Settings, ReadBackWhatTheyPrint) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    Config config = random_config(random);
    config.seed /= 2;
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
    const Config config = random_config(random);
    std::erase_if(constant, [&](const std::string& name) {
      return !find_config_key(name)->has_default(config);
    });
  }
  EXPECT_THAT(constant, testing::ElementsAre("engine", "skip"));
}

TEST(Settings, AreHeldToTheirRangesInAProgramToo) {
  EXPECT_REFUSED(validate({{.vcs = 0}}), "router.vcs is 0; it must be from 1 to");
  EXPECT_REFUSED(validate({.clock = {0}}), "clock.mhz is 0; it must be from 0.000001 to 1000000");
}

TEST(Settings, AFabricWhoseArbitersOutgrowMemoryIsRefusedAtOnce) {
  const Config config{
      {.vcs = 16, .arbiter = Arbiter::kLeastRecent, .vc_allocator = VcAllocator::kSeparate}};
  EXPECT_REFUSED(Fabric(Hypercube(12), config), "the limit is 8");
}

}  // namespace
}  // namespace flitcube
