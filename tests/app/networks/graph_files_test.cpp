#include "app/networks/graph_files.h"

#include <gmock/gmock.h>

#include "app/networks/open_topology.h"

namespace flitcube {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Edge> graph_in(const std::string& text) {
  return read_graph(LineReader::from_text("net", text));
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
              ElementsAre(Edge{2, 0}, Edge{1, 0}));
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
      {"router 0 node 0 node 1\n", "net:1: router 0 has nodes 0 and 1"},
      {"router 0 node 0\nrouter 1 node 0\n", "net:2: node 0 is on routers 0 and 1"},
      {"\nrouter 0 node 0 router 1\n", "net:2: router 1 has no node"},
      {"router 0 node 0 router 1\nrouter 1 node 1\nrouter 2 node 2", "net:3: router 2 is cut off"},
      {"router 0 node 0 router 1 5\n", "net:1: a link has a latency of 5"},
      {"router 0 node 0 router\n", "needs a number"},
      {"router 0 node 0 switch 1\n", "switch"},
      {"node 0 node 1\n", "net:1: a node can be joined only to a router"}};
  for (const auto& refused : cases) {
    EXPECT_THAT([&] { graph_in(refused.first); },
                ThrowsMessage<InputError>(HasSubstr(refused.second)));
  }
}

TEST(FailedLink, IsTwoNodeNumbers) {
  EXPECT_TRUE(open_topology("cube:3", 1, {" 4 - 0 "})->has_failed_links());
  for (const char* text : {"", "4", "0-", "-0-1", "0--1", "0-1-3", "0-1,2-3", "a-b"}) {
    EXPECT_THAT([&] { open_topology("cube:3", 1, {text}); },
                ThrowsMessage<InputError>(HasSubstr("--fail-link")));
  }
}

}  // namespace
}  // namespace flitcube
