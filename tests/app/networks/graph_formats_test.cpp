// GraphML, DOT and adjacency matrices.
#include <fmt/format.h>

#include "app/networks/dot.h"
#include "app/networks/graph_files.h"
#include "sw/topology/make_topology.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

// Such as `0-1 1-s0*3`, with the cycles of a link that has its own.
std::string links_of_text(const std::string& text) {
  const FileGraph graph = read_graph(LineReader::from_text("g", text));
  const auto name = [](NodeId node) {
    return fmt::format("{}{}", node >= FileGraph::kSwitch ? "s" : "", node % FileGraph::kSwitch);
  };
  std::string words;
  for (const auto& [a, b] : graph.links) {
    words += fmt::format("{}{}-{}", words.empty() ? "" : " ", name(a), name(b));
    if (graph.traits.contains({a, b})) words += fmt::format("*{}", graph.traits.at({a, b}).cycles);
  }
  return words;
}

std::string graphml_of(const std::string& body, const char* kind = "undirected") {
  return fmt::format(
      "<?xml version='1.0'?>\n<graphml><key id='c' attr.name='cycles'/><key id='s' "
      "attr.name='switch'/>\n<graph edgedefault='{}'>\n{}\n</graph></graphml>",
      kind, body);
}

TEST(AdjacencyMatrix, IsReadWholeOrInHalfAndWithLabels) {
  for (const char* text :
       {"0 1 1\n1 0 1\n1 1 0\n", "A triangle\r\n0;1;1\r\n\r\n0;0;1\r\n0;0;0\r\n",
        "0.0e+00 1.0e+00 1.0e+00\n1 0 1\n1 1 0\n", ",0,1,2\n0,0,1,1\n1,1,0,1\n2,1,1,0\n",
        "\t0\t1\t2\n0\t0\t1\t1\n1\t1\t0\t1\n2\t1\t1\t0\n", ",x,y,z\nx,0,1,1\ny,1,0,1\nz,1,1,0\n"}) {
    EXPECT_EQ(links_of_text(text), "0-1 0-2 1-2") << text;
  }
  EXPECT_EQ(links_of_text("0 2 0\n2 0 1\n0 1 0\n"), "0-1 0-1 1-2");
}

TEST(AdjacencyMatrix, ThatIsWrongNamesTheLineAndTheCause) {
  EXPECT_REFUSED(links_of_text("0 1 5\n1 2 5\n2 0 5\n"),
                 "g:2: as an adjacency matrix, this gives 2 links from node 1 to node 1");
  EXPECT_REFUSED(links_of_text("0 1 1\n2 0 1\n1 1 0\n"), "g:2: nodes 0 and 1 have another number");
  EXPECT_REFUSED(links_of_text("0 0.5 1\n0.5 0 1\n1 1 0\n"), "g:1: as an adjacency matrix");
  EXPECT_REFUSED(links_of_text(",1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n"), "g:1: an entry is empty");
  EXPECT_REFUSED(links_of_text(",0,1,2\n1,0,1,1\n0,1,0,1\n2,1,1,0\n"),
                 "g:2: this row has the label '1'");
  EXPECT_REFUSED(links_of_text("0 1 0\n1 0 0\n0 0 0\n"), "node 2 has no link");
  EXPECT_REFUSED(links_of_text("0 1 1 1\n1 0 1 1\n"), "must be square");
}

TEST(Graphml, GivesLinksValuesAndSwitches) {
  const std::string nodes =
      "<node id='b'/><node id='a'/><node id='hub'><data key='s'>True</data></node>";
  const std::string both_ways = "<edge source='a' target='b'/><edge source='b' target='a'/>";
  const std::string slow = "<edge source='hub' target='a'><data key='c'>3</data></edge>";
  EXPECT_EQ(links_of_text(graphml_of(nodes + both_ways + slow)), "0-1 0-1 1-s0*3");
  EXPECT_EQ(links_of_text(graphml_of(nodes + both_ways + slow, "directed")), "0-1 1-s0*3");
  EXPECT_EQ(links_of_text(graphml_of("<node id='10'/><node id='9'/><node id='1'/><edge source='1' "
                                     "target='10'/><edge source='9' target='10'/>")),
            "0-2 1-2");
}

TEST(Graphml, ThatIsWrongNamesTheLineAndTheCause) {
  for (const auto& [body, cause] : std::vector<std::pair<std::string, std::string>>{
           {"<edge source='a' target='b'/>", "g:5: no node has the id 'b'"},
           {"<edge source='a' target='a'/>",
            "g:5: between 'a' and 'a': node 0 is linked to itself"},
           {"<edge source='a'/>", "g:5: <edge> lacks the attribute target"},
           {"<node id='a'/>", "g:5: another node has this id"},
           {"<node id='b'><graph/></node>", "g:5: this node holds a graph"},
           {"<hyperedge/>", "g:5: a link joins two nodes"},
           {"<node id='b'/><edge source='a' target='b'><data key='c'>0</data></edge>",
            "g:5: cycles is '0'"},
           {"<node id='b'/><node id='c'/><edge source='a' target='b'/>",
            "the node 'c' has no link"},
           {"<node id='b'>", "g:6: not valid XML"}}) {
    const std::string text = graphml_of("<node id='a'/>\n" + body);
    EXPECT_REFUSED(links_of_text(text), cause);
  }
}

TEST(Dot, GivesLinksValuesAndSwitches) {
  EXPECT_EQ(
      links_of_text("/* a star */\nGraph \"g\" {\n s4 -- {x y}; y -- z [cycles=2, color=red] }"),
      "0-s4 1-2*2 1-s4");
  EXPECT_EQ(links_of_text("digraph\n{ 1 -> 0 -> 1 -> 2 }"), "0-1 1-2");
  EXPECT_EQ(links_of_text("graph { node [shape=box]; 1 -- 0 -- 1 }"), "0-1 0-1");
}

TEST(Dot, ReadsWhatItWrites) {
  for (const char* name : {"cube:3", "bh:2,2,2", "fattree:2,2"}) {
    const auto network = make_topology(name);
    const auto again =
        make_file_graph("g", read_graph(LineReader::from_text("g", dot_text(*network))));
    EXPECT_EQ(again->endpoint_count(), network->endpoint_count());
    EXPECT_EQ(links_of_text(dot_text(*again)), links_of_text(dot_text(*network)));
  }
}

// The parser keeps its state from one file to the next.
TEST(Dot, ThatIsWrongNamesTheCauseAndHarmsNoLaterFile) {
  std::string group;
  for (int node = 0; node < 1100; ++node) group += fmt::format("{} ", node);
  const std::string too_dense = "graph { {" + group + "} -- {" + group + "} [cycles=2] a -- b }";
  for (const auto& row : std::vector<std::pair<std::string, std::string>>{
           {"graph {\na -- b\na -> b }", "syntax error in line 3"},
           {"graph { a -- b /* ", "not valid DOT"},
           {"graph { a -- \"b ", "not valid DOT"},
           {"graph { a -- <<<b ", "not valid DOT"},
           {"graph { a -- b } graph { c } graph { d }", "a second graph"},
           {"graph { a -- b [cycles=x] }", "cycles is 'x'"},
           {"graph " + std::string(40, '{'), "nested more than 32"},
           {too_dense, "the limit is 1,048,576 edges"}}) {
    EXPECT_REFUSED(links_of_text(row.first), row.second);
    EXPECT_EQ(links_of_text("graph { a -- b }"), "0-1") << row.first;
  }
}

}  // namespace
}  // namespace flitcube
