#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "sw/topology/channel_table.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/measures/measures.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

std::string random_switch_network(Random& random) {
  const auto up_to = [&](unsigned most) { return 1 + random.below(most); };
  const std::uint64_t kind = random.below(3);
  const std::array sizes{up_to(3), up_to(3), up_to(3)};
  if (kind == 0) return fmt::format("fattree:{},{}", 1 + sizes[0], sizes[1]);
  if (kind == 1) return fmt::format("dragonfly:{},{},{}", sizes[0], sizes[1], sizes[2]);
  return fmt::format("flatfly:{},{},{}", 1 + sizes[0], sizes[1], sizes[2]);
}

TEST(SwitchNetworks, HaveTheSizesOfTheirDefinitions) {
  struct Sizes {
    const char* name;
    NodeId endpoints;
    NodeId switches;
    unsigned ports;
    std::uint64_t links;
    unsigned diameter;
  };
  for (const Sizes& sizes : {Sizes{"fattree:4,3", 64, 48, 8, 128, 4},
                             {"fattree:64,1", 64, 1, 64, 0, 0},
                             {"fattree:32,2", 1024, 64, 64, 1024, 2},
                             {"dragonfly:4,8,4", 1056, 264, 15, 33 * 28 + 33 * 16, 3},
                             {"dragonfly:3,1,5", 18, 6, 8, 15, 1},
                             {"flatfly:4,2,4", 64, 16, 10, 48, 2},
                             {"flatfly:3,4,2", 162, 81, 10, 324, 4}}) {
    SCOPED_TRACE(sizes.name);
    const auto network = make_topology(sizes.name, 2);
    EXPECT_EQ(network->name(), sizes.name);
    EXPECT_EQ(network->endpoint_count(), sizes.endpoints);
    EXPECT_EQ(network->node_count(), sizes.endpoints + sizes.switches);
    EXPECT_EQ(network->port_count(), sizes.ports);
    const NetworkMeasures measures = measure_network(*network);
    EXPECT_EQ(measures.links, sizes.links);
    EXPECT_EQ(measures.diameter(), sizes.diameter);
  }
}

TEST(SwitchNetworks, HaveRoutesThatArriveAndCannotDeadlock) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const std::string name = random_switch_network(random);
    SCOPED_TRACE(name);
    const unsigned vcs = 1 + random.below(2);
    const auto network = make_topology(name, vcs);
    EXPECT_TRUE(vcs == 2 || !network->routes_take_classes());
    for (int pair = 0; pair < 200; ++pair) {
      const NodeId source = random.below(network->node_count());
      const NodeId target = random.below(network->node_count());
      const std::vector<NodeId> nodes = network->nodes_on(source, network->route(source, target));
      ASSERT_EQ(nodes.back(), target);
      ASSERT_NO_THROW(network->route_through(nodes));
    }
    const RouteMeasures routes = measure_routes(*network);
    EXPECT_FALSE(routes.dependency_cycle);
    if (!name.starts_with("dragonfly")) {
      EXPECT_DOUBLE_EQ(routes.mean_hops, measure_network(*network).mean_distance);
    } else if (network->routes_take_classes()) {
      EXPECT_LE(routes.most_hops, 3U);
      const Topology& classless = *network->in_one_class();
      EXPECT_EQ(links_of(classless), links_of(*network));
      EXPECT_FALSE(measure_routes(classless).dependency_cycle);
    }
  }
}

TEST(FatTree, GivesEachTargetItsOwnWayDownAndLoadsTheWaysUpAlike) {
  const auto tree = make_topology("fattree:3,3");
  const ChannelTable wiring(*tree);
  std::map<ChannelId, std::set<NodeId>> targets;
  for (NodeId target = 0; target < tree->endpoint_count(); ++target) {
    for_each_route_to(*tree, target, [&](NodeId source, const Route& route) {
      wiring.for_each_hop(source, route, [&](ChannelId id) {
        const NodeId far = wiring.far_node(id);
        if (far < wiring.channel(id).node) targets[id].insert(target);
      });
    });
  }
  EXPECT_EQ(targets.size(), 3U * 27);
  for (const auto& [channel, its_targets] : targets) EXPECT_EQ(its_targets.size(), 1U);
  // The three endpoints of a leaf send to the 24 others over three links.
  EXPECT_EQ(measure_routes(*tree).routes_on_busiest_channel, 24U);
}

TEST(FatTree, OfTwoLevelsTransposesWithoutSharingAChannel) {
  const auto tree = make_topology("fattree:8,2");
  const ChannelTable wiring(*tree);
  std::set<ChannelId> taken;
  for (NodeId source = 0; source < 64; ++source) {
    wiring.for_each_hop(source, tree->route(source, source % 8 * 8 + source / 8),
                        [&](ChannelId id) { EXPECT_TRUE(taken.insert(id).second); });
  }
}

TEST(Dragonfly, TakesOneGlobalLinkBetweenItsTwoClasses) {
  const auto fly = make_topology("dragonfly:2,4,2", 2);
  // From group 0 to group 8: by the last switch of the one, and the first of the other.
  const Route route = fly->route(0, 71);
  EXPECT_THAT(fly->nodes_on(0, route), testing::ElementsAre(0, 72, 75, 104, 107, 71));
  EXPECT_EQ(route[1].vc_class, VcClass::kLower);
  EXPECT_EQ(route[3].vc_class, VcClass::kUpper);
}

TEST(SwitchNetworks, AreRoutedAnewWhenALinkFails) {
  const auto fly = without_links(make_topology("dragonfly:2,4,2", 2), {{72, 73}});
  EXPECT_FALSE(fly->has_minimal_rule());
  EXPECT_FALSE(fly->routes_take_classes());
  EXPECT_EQ(fly->in_one_class(), nullptr);
  EXPECT_FALSE(measure_routes(*fly).dependency_cycle);
}

TEST(SwitchNetworks, AreRefusedPastTheirLimits) {
  EXPECT_REFUSED(make_topology("fattree:33,2"), "need 66 ports, past the limit of 64");
  EXPECT_REFUSED(make_topology("dragonfly:16,34,16"), "need 65 ports");
  EXPECT_REFUSED(make_topology("dragonfly:999999,999999,999999"), "ports");
  EXPECT_REFUSED(make_topology("flatfly:2,999999,1"), "ports");
  for (const char* name :
       {"fattree:2,999999", "fattree:16,4", "dragonfly:16,32,16", "flatfly:2,40,1"})
    EXPECT_REFUSED(make_topology(name, 2), "past the limit of 65,536 nodes");
  for (const char* name : {"fattree:1,3", "fattree:4,0", "dragonfly:0,4,2", "flatfly:4,2,0"})
    EXPECT_REFUSED(make_topology(name), "is not valid");
  for (const char* name : {"fattree:4", "dragonfly:2,4", "flatfly:4x2x4"})
    EXPECT_REFUSED(make_topology(name), "is not a topology");
  EXPECT_EQ(make_topology("dragonfly:8,16,8", 2)->endpoint_count(), 16'512U);
  EXPECT_REFUSED(make_topology("dragonfly:8,16,8", 1), "in one class of virtual channel");
}

}  // namespace
}  // namespace flitcube
