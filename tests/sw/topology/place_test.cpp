#include "sw/topology/place.h"

#include <gtest/gtest.h>

#include "tests/support/networks.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using RankedNodes = std::vector<NodeId>;

TEST(Place, RanksAListInTheOrderWrittenHoweverItIsTyped) {
  for (const char* name : {"mesh:4x4", "cube:4", "bh:2,3,2"}) {
    const auto network = make_topology(name);
    for (const char* text :
         {"nodes:12,0-2,7-5", " Nodes : 12 , 0 - 2,7-5, ", "NODES:12,0,1,2,7-5"}) {
      EXPECT_EQ(parse_place(*network, text), (Place{{12, 0, 1, 2, 7, 6, 5}})) << text;
    }
  }
}

TEST(Place, KeepsAPartitionAsOne) {
  const auto cube = make_topology("cube:3");
  const Place place = parse_place(*cube, "1x1");
  EXPECT_EQ(place, (Place{{5, 7}, Partition{Subcube(5, 2)}}));
  EXPECT_EQ(to_string(*cube, place), "1*1");
  EXPECT_EQ(parse_place(*make_topology("bh:2,2,2"), "1:0x").nodes, (RankedNodes{4, 5}));
}

TEST(Place, ReadsWhatItWrites) {
  Random random(1);
  const auto mesh = make_topology("mesh:3x2");
  EXPECT_EQ(to_string(*mesh, whole_network(*mesh)), "nodes:0-5");
  for (int trial = 0; trial < 500; ++trial) {
    Place place = whole_network(*mesh);
    random.shuffle(place.nodes);
    place.nodes.resize(1 + random.below(6));
    ASSERT_EQ(parse_place(*mesh, to_string(*mesh, place)), place);
  }
}

TEST(Place, IsRefusedWithTheRuleThatItBreaks) {
  const auto mesh = make_topology("mesh:4x4");
  EXPECT_REFUSED(parse_place(*mesh, "10x1"), "mesh:4x4 has no subcubes");
  EXPECT_REFUSED(parse_place(*mesh, "nodes:"), "at least one node");
  EXPECT_REFUSED(parse_place(*mesh, "nodes:0-999999"), "has no node 999999");
  EXPECT_REFUSED(parse_place(*mesh, "nodes:0-15,15-0,3"), "node 15 is listed twice");
  for (const char* text :
       {"nodes:1 2", "nodes:-1", "nodes:1-", "nodes:1-2-3", "nodes:99999999999"}) {
    EXPECT_REFUSED(parse_place(*mesh, text), "is neither a node");
  }
  EXPECT_REFUSED(parse_place(*make_topology("cube:2"), "node:1"), "such as nodes:0-7,12");
  const auto star = make_switched_graph("star", {{0, 2}, {1, 2}}, {2, {0, 1}});
  EXPECT_EQ(whole_network(*star).nodes, (RankedNodes{0, 1}));
  EXPECT_REFUSED(parse_place(*star, "nodes:0-2"), "node 2 is a switch");
}

TEST(Place, MovesRankToRankUnlessBothArePartitions) {
  const auto cube = make_topology("cube:3");
  const auto targets = [&](const char* from, const char* to) {
    return targets_of(*cube, parse_place(*cube, from), parse_place(*cube, to));
  };
  EXPECT_EQ(targets("0xx", "nodes:7-4"), (RankedNodes{7, 6, 5, 4}));
  EXPECT_EQ(targets("0xx", "xx0"), targets_of(Geometry{1, 3, 1}, {Subcube(0, 3)}, {Subcube(0, 6)}));
  EXPECT_REFUSED(targets("0xx", "nodes:1-3"), "0** and nodes:1-3 differ in size");
  EXPECT_REFUSED(targets("0xx", "11x"), "differ in shape");
}

}  // namespace
}  // namespace flitcube
