#include <fmt/format.h>

#include <bit>

#include "app/networks/graph_files.h"
#include "sw/base/random.h"
#include "sw/topology/measures/bisection.h"
#include "sw/topology/parallel_links.h"
#include "tests/support/commands.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using nlohmann::json;
using testing::ElementsAre;

std::unique_ptr<Topology> graph_of(const std::string& text) {
  return make_file_graph("net", read_graph(LineReader::from_text("net", text)));
}

class ParallelLinks : public testing::Test {
 protected:
  std::string option_for(const std::string& text) const {
    return " --topology file:" + folder.write("net.csv", text);
  }

  // `side` endpoints on each of two switches.
  std::string trunk(unsigned side, unsigned links, unsigned cycles_per_flit = 1) const {
    std::string text = "a,b,cycles_per_flit\n";
    for (unsigned node = 0; node < 2 * side; ++node) {
      text += fmt::format("{},s{}\n", node, node / side);
    }
    for (; links > 0; --links) text += fmt::format("s0,s1,{}\n", cycles_per_flit);
    return option_for(text);
  }

  // Of each row of kind `link` in channels.csv.
  std::vector<unsigned> flits_on_links() const {
    const std::string table = folder.read("channels.csv");
    std::vector<unsigned> flits;
    for (const std::string_view row : split(table, "\n")) {
      const std::vector<std::string_view> cells = split(row, ",");
      if (cells[7] == "link") flits.push_back(std::stoul(std::string(cells[6])));
    }
    return flits;
  }

  ScratchFolder folder;
  std::string with_channels = " --channels-csv " + folder.path("channels.csv");
};

TEST_F(ParallelLinks, AreRowsThatRepeatButNotTheOtherEndsOfRows) {
  for (const auto& [text, links] : std::vector<std::pair<std::string, std::size_t>>{
           {"a,b\n0,1\n1,0\n", 1},
           {"a,b\n0,1\n0,1\n", 2},
           {"1 0\n1 0\n1 0\n", 3},
           {"0 1\n0 1\n1 0\n1 0\n", 2},
           {"0 1\n1 0\n1 0\n", 2},
           {"router 0 node 0 router 1 router 1\nrouter 1 node 1 router 0\n", 1}}) {
    EXPECT_EQ(links_of(*graph_of(text)).size(), links) << text;
  }
  EXPECT_EQ(links_of(*make_graph("graph", {{0, 1}, {1, 0}, {1, 2}, {1, 2}})).size(), 3U);
}

TEST_F(ParallelLinks, KeepTheirOwnValues) {
  const auto graph = graph_of("a,b,cycles\n1,0,2\n1,0,5\n0,1,5\n0,1,2\n");
  ASSERT_EQ(graph->port_count(), 2U);
  for (const NodeId node : {0, 1}) {
    EXPECT_EQ(graph->link_traits({node, 0}).cycles, 2U);
    EXPECT_EQ(graph->link_traits({node, 1}).cycles, 5U);
  }
}

TEST_F(ParallelLinks, CountTowardsTheLimitOfPorts) {
  std::string text;
  for (unsigned link = 0; link <= kMaxPorts; ++link) text += "0 1\n";
  EXPECT_REFUSED(graph_of(text), "net:65: these two nodes have more than 64 links");
}

TEST_F(ParallelLinks, CarryAPermutationThatOneLinkCannot) {
  for (const unsigned links : {2, 3, 4}) {
    const json result = json_of_line("traffic --pattern bitcomp --rate 0.8" + trunk(links, links));
    EXPECT_NEAR(result["accepted"], 0.8, 0.02) << links;
    EXPECT_EQ(result["saturated"], false);
    EXPECT_EQ(result["saturation_bound"], 1.0);
  }
}

TEST_F(ParallelLinks, ShareOnePairsPacketsIfItsSourceIsFasterThanOneOfThem) {
  const json direct =
      json_of_line("traffic --pattern bitcomp --rate 2.1" + option_for("0 1\n0 1\n0 1\n"));
  EXPECT_NEAR(direct["accepted"], 2.1, 0.06);
  EXPECT_NEAR(direct["saturation_bound"], 3, 1e-9);
  const json narrow = json_of_line("traffic --pattern bitcomp --rate 0.35" + trunk(1, 3, 4));
  EXPECT_NEAR(narrow["accepted"], 0.35, 0.02);
  EXPECT_NEAR(narrow["saturation_bound"], 0.75, 1e-9);
}

TEST_F(ParallelLinks, FailOneAtATimeAndTakeALinksFileTogether) {
  const std::string line = "topology" + trunk(4, 3);
  EXPECT_EQ(json_of_line(line)["bisection_links"], 3);
  EXPECT_EQ(json_of_line(line + " --fail-link 8-9")["bisection_links"], 2);
  EXPECT_EQ(json_of_line(line + " --fail-link s0-s1 --fail-link 9-8")["bisection_links"], 1);
  expect_refusal(run_line(line + " --fail-link 8-9 --fail-link 8-9 --fail-link 8-9"), "cut off");
  const std::string links = folder.write("links.csv", "a,b,cycles_per_flit\n8,9,2\n");
  EXPECT_EQ(json_of_line(line + " --links " + links)["bisection_bytes_per_cycle"], 3 * 4 / 2);
}

TEST_F(ParallelLinks, AreTakenInTurnByTheRoutesOfAPacketFile) {
  const std::string packets = folder.write(
      "packets.csv", "cycle,source,target,bytes,route\n0,0,3,400,0 4 5 3\n0,1,2,400,1 s0 s1 2\n");
  const json result = json_of_line("send --packets " + packets + trunk(2, 2) + with_channels);
  EXPECT_EQ(result["blocked_cycles"], 0);
  EXPECT_THAT(flits_on_links(), ElementsAre(101, 101, 0, 0));
}

// A connected graph in which a third of the pairs that are linked have two or three links.
std::string random_multigraph(NodeId nodes, Random& random) {
  std::string text;
  for (NodeId node = 1; node < nodes; ++node) {
    for (unsigned neighbour = 0; neighbour < 2; ++neighbour) {
      const std::string row = fmt::format("{} {}\n", random.below(node), node);
      for (auto links = random.chance(0.33) ? 2 + random.below(2) : 1; links > 0; --links) {
        text += row;
      }
    }
  }
  return text;
}

std::size_t narrowest_cut_of(const Topology& graph) {
  const std::vector<Edge> links = links_of(graph);
  std::size_t least = links.size();
  for (unsigned side = 0; side < 1U << graph.node_count(); ++side) {
    if (static_cast<NodeId>(std::popcount(side)) != graph.node_count() / 2) continue;
    least = std::min<std::size_t>(least, std::ranges::count_if(links, [&](Edge link) {
                                    return (side >> link.first & 1) != (side >> link.second & 1);
                                  }));
  }
  return least;
}

TEST_F(ParallelLinks, OfAnyGraphAreAllCountedAndUsedWithoutDeadlock) {
  Random random(1);
  for (unsigned draw = 0; draw < 12; ++draw) {
    const std::string text = random_multigraph(3 + random.below(9), random);
    const auto graph = graph_of(text);
    const std::size_t links = std::ranges::count(text, '\n');
    const Bisection bisection = bisection_in_links(*graph).value();
    EXPECT_LE(bisection.at_least, narrowest_cut_of(*graph)) << text;
    EXPECT_GE(bisection.at_most, narrowest_cut_of(*graph)) << text;

    const json result = json_of_line("traffic --rate 8 --cycles 600 --warmup 0" + option_for(text) +
                                     with_channels + (draw % 2 == 0 ? "" : " --set router.vcs=1"));
    EXPECT_EQ(result["deadlock"], false) << text;
    const std::vector<unsigned> flits = flits_on_links();
    EXPECT_EQ(flits.size(), 2 * links) << text;
    EXPECT_THAT(flits, testing::Each(testing::Gt(0U))) << text;
  }
}

TEST_F(ParallelLinks, LeaveAMeshItsDimensionOrder) {
  std::vector<Edge> links = links_of(*make_topology("mesh:4x4"));
  links.insert(links.end(), {{5, 6}, {5, 9}, {5, 9}, {0, 1}});
  const auto mesh = make_graph("mesh", links);
  EXPECT_THAT(mesh->nodes_on(0, mesh->route(0, 10)), ElementsAre(0, 1, 2, 6, 10));
  EXPECT_THAT(mesh->nodes_on(10, mesh->route(10, 0)), ElementsAre(10, 9, 8, 4, 0));
}

TEST_F(ParallelLinks, AreTheSameOnPins) {
  Random random(2);
  for (unsigned draw = 0; draw < 6; ++draw) {
    const std::string line =
        "traffic --rate 0.7 --cycles 300 --warmup 0" +
        (draw == 0 ? trunk(3, 2, 2) : option_for(random_multigraph(7, random)));
    EXPECT_EQ(json_of_line(line + " --engine pins")["latency"], json_of_line(line)["latency"]);
  }
}

TEST(SwitchNames, AreThoseOfTheGraphFileEvenWithGaps) {
  const ScratchFolder folder;
  const auto latency = [&](const std::string& graph, const std::string& row) {
    return json_of_line("traffic --cycles 500 --topology file:" + graph + " --links " +
                        folder.write("links.csv", "a,b,cycles\n" + row))["latency"];
  };
  const std::string tree = source_path("examples/networks/fat-tree-16.csv");
  EXPECT_EQ(latency(tree, "s0,s4,3"), latency(tree, "16,20,3"));
  const std::string line = folder.write("line.txt", "0 s30\ns30 s7\ns7 s10\ns10 1\n2 s7\n");
  EXPECT_EQ(latency(line, "S7,s30,3"), latency(line, "3,5,3"));
  expect_refusal(run_line("topology --fail-link s0-s7 --topology file:" + line),
                 "has no switch 's0'");
}

}  // namespace
}  // namespace flitcube
