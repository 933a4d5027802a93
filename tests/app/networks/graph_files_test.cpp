#include "app/networks/graph_files.h"

#include <gmock/gmock.h>

#include "app/networks/open_topology.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using testing::ElementsAre;

std::unique_ptr<Topology> network_in(const std::string& text) {
  return make_file_graph("net", read_graph(LineReader::from_text("net", text)));
}

std::vector<Edge> graph_in(const std::string& text) { return links_of(*network_in(text)); }

std::vector<NodeId> routers_of_endpoints(const Topology& network) {
  std::vector<NodeId> routers(network.endpoint_count());
  for (NodeId node = 0; node < routers.size(); ++node) routers[node] = network.router_of(node);
  return routers;
}

TEST(EdgeTable, IsReadAsSpreadsheetsSaveIt) {
  for (const char* text : {"a,b\n0,1\n1,2\n",
                           "\xEF\xBB\xBF"
                           "A;B\r\n0;1\r\n;\r\n1.0;2\r\n",
                           "Router 1 links\nb\ta\n1\t0\n2\t1"}) {
    EXPECT_THAT(graph_in(text), ElementsAre(Edge{0, 1}, Edge{1, 2})) << text;
  }
}

TEST(EdgeList, NeedsNoHeader) {
  for (const char* text :
       {"0 1\n1 2", "# a line\n0\t1 {}\n\n1\t2 {}\n", "source,target\n0,1\n1,2,\n",
        "a b\n  0  1\n  1  2 # the end\n", "% made by hand\n\"0\";\"1\"\n1;2"}) {
    EXPECT_THAT(graph_in(text), ElementsAre(Edge{0, 1}, Edge{1, 2})) << text;
  }
}

TEST(Anynet, NumbersEachRouterAfterItsNode) {
  EXPECT_THAT(graph_in("// A line.\nRouter 10 node 2 router 20 1\r\n\nnode 0 router 20\n"
                       "router 30\trouter 20 node 1 # The end.\n"),
              ElementsAre(Edge{0, 1}, Edge{0, 2}));
}

TEST(EdgeFile, NumbersSwitchesAfterTheEndpointsAndPlugsInTheLeaves) {
  for (const char* text :
       {"a,b\ns7,s2\n0,s2\ns2,1\n1,s2\n2,s7\n2,3\n", "S7 S2\n0 s2\n1 s2\n2 s7\n3 2\n"}) {
    const auto network = network_in(text);
    EXPECT_EQ(network->node_count(), 6U);
    EXPECT_THAT(routers_of_endpoints(*network), ElementsAre(4, 4, 2, 3));
  }
}

TEST(EdgeTable, GivesLinksTheirTraitsBothWays) {
  const auto network = network_in("a,b,length_mm,cycles,cycles_per_flit\n0,1\n1,s0,2.5,4,2\n");
  EXPECT_EQ(traits_between(*network, 0, 1), LinkTraits{});
  EXPECT_EQ(traits_between(*network, 1, 2), (LinkTraits{4, 2, 2.5}));
  EXPECT_EQ(traits_between(*network, 2, 1), (LinkTraits{4, 2, 2.5}));
}

TEST(Anynet, HasBareAndSharedRouters) {
  const auto network = network_in(
      "router 0 node 0 node 2 router 1\nrouter 2 node 1 router 1\nrouter 3 node 3 5 router 1\n");
  EXPECT_EQ(network->node_count(), 7U);
  EXPECT_THAT(routers_of_endpoints(*network), ElementsAre(4, 1, 4, 6));
  EXPECT_THAT(routers_of_endpoints(*network_in("router 0 node 0 node 1")), ElementsAre(2, 2));
}

TEST(Anynet, GivesALatencyOneWayBetweenRoutersAndBothWaysToANode) {
  const auto network = network_in("router 0 node 0 router 1 6\nrouter 1 node 1 3\n");
  EXPECT_EQ(traits_between(*network, 0, 2).cycles, 6U);
  EXPECT_EQ(traits_between(*network, 2, 0).cycles, 0U);
  EXPECT_EQ(traits_between(*network, 1, 2).cycles, 3U);
  EXPECT_EQ(traits_between(*network, 2, 1).cycles, 3U);
}

TEST(GraphFile, IsRefusedWithLineAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"a,b\n0,1\n2,2\n", "net:3: node 2 is linked to itself"},
      {"0 1\n1 2 0.5\n", "net:2: a link is the numbers of two nodes and nothing else"},
      {"#REF!,1\n1,2\n", "net:1: a node"},
      {"O 1\n1 2\n", "net:1: a node"},
      {"left right\nright middle\n", "no line holds a link"},
      {"a,b\n0,x\n", "net:2: a node"},
      {"a,b\n0,16384\n", "net:2: a node"},
      {"a,b\n0,leaf\n", "a switch is written s0"},
      {"a,b\n0,s1\ns1,s1\n", "net:3: switch 1 is linked to itself"},
      {"a,b\ns0,s1\n", "there are switches, but no nodes"},
      {"a,b\n0,s0\n2,s0\n", "node 1 is cut off"},
      {"a,b,cycles\n0,1,2\n1,0,3\n", "net:3: this link has other values on line 2"},
      {"router 0 node 0\nrouter 1 node 0\n", "net:2: node 0 is on routers 0 and 1"},
      {"router 0 node 0 router 1\nrouter 1 node 1\nrouter 2 node 2", "net:3: router 2 is cut off"},
      {"router 0 node 0 router 1 0\n", "net:1: a latency"},
      {"router 0 node 0 router\n", "needs a number"},
      {"router 0 node 0 switch 1\n", "switch"},
      {"node 0 node 1\n", "net:1: a node can be joined only to a router"}};
  for (const auto& refused : cases) {
    EXPECT_REFUSED(graph_in(refused.first), refused.second);
  }
}

TEST(FailedLink, IsTwoNodeNumbers) {
  EXPECT_TRUE(open_topology("cube:3", 1, {" 4 - 0 "})->has_failed_links());
  for (const char* text : {"", "4", "0-", "-0-1", "0--1", "0-1-3", "0-1,2-3", "a-b"}) {
    EXPECT_REFUSED(open_topology("cube:3", 1, {text}), "--fail-link");
  }
}

}  // namespace
}  // namespace flitcube
