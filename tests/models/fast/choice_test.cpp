#include <gtest/gtest.h>

#include "models/engines/planes_pay.h"
#include "models/fast/shortcuts.h"
#include "models/fast/sliced/slicings.h"
#include "sw/topology/make_topology.h"

namespace flitcube {
namespace {

// With packets of four flits, and four virtual channels.
bool pay_at(const char* network, double rate, const sliced::Slicing& slicing) {
  const auto topology = make_topology(network);
  const double flits = rate * topology->endpoint_count();
  return planes_pay(*topology, {.vcs = 4}, {flits, flits / 4}, slicing);
}

TEST(ChoiceOfAccelerator, PlanesTakeBusyNetworksAndLanesTheIdleOnes) {
  for (const sliced::Slicing& slicing : sliced::available_slicings()) {
    EXPECT_TRUE(pay_at("mesh:16x16", 0.3, slicing)) << slicing.name;
    EXPECT_TRUE(pay_at("cube:8", 0.9, slicing)) << slicing.name;
    for (const char* network : {"mesh:16x16", "cube:8", "fattree:4,3", "cube:1"}) {
      EXPECT_FALSE(pay_at(network, 0.01, slicing)) << network;
      EXPECT_FALSE(pay_at(network, 0, slicing)) << network;
    }
  }
}

TEST(ChoiceOfAccelerator, LanesKeepLongPacketsOnOneChannelAtAMiddlingLoad) {
  for (const sliced::Slicing& slicing : sliced::available_slicings()) {
    for (const char* network : {"cube:8", "cube:14"}) {
      const auto cube = make_topology(network);
      const double flits = 0.3 * cube->endpoint_count();
      EXPECT_FALSE(planes_pay(*cube, {}, {flits, flits / 8}, slicing)) << network;
    }
  }
}

TEST(ChoiceOfAccelerator, ASettingThatTheLanesCannotRunIsStillKnown) {
  EXPECT_TRUE(lanes_can_run({{.vcs = 4}}, {}));
  EXPECT_FALSE(lanes_can_run({}, {.link_deaths = {{0, 1, 5}}}));
  for (const RouterConfig router :
       {RouterConfig{.vnets = 2},
        {.multicast = true},
        {.vcs = 2, .adaptive = true},
        {.arbiter = Arbiter::kLeastRecent, .vc_allocator = VcAllocator::kSeparate}}) {
    EXPECT_FALSE(lanes_can_run({router}, {}));
    EXPECT_TRUE(unknown_settings({router}).empty());
  }
}

}  // namespace
}  // namespace flitcube
