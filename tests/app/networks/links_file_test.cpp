#include "app/networks/links_file.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "sw/topology/make_topology.h"
#include "tests/support/commands.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

std::unique_ptr<Topology> linked(std::unique_ptr<Topology> topology, const std::string& text) {
  LinkTable links = read_links_file(LineReader::from_text("links.csv", text), *topology);
  return with_link_traits(std::move(topology), std::move(links));
}

nlohmann::json run_with_links(const std::string& line, const std::string& links) {
  const ScratchFolder folder;
  return json_of_line(line, {"--links", folder.write("links.csv", links)});
}

TEST(LinksFile, LetsALinksOwnRowGoBeforeItsDimensions) {
  const auto cube = linked(make_topology("cube:3"),
                           "Chiplets\r\nA;B;Dimension;Cycles;Cycles_per_flit;Length_mm\r\n"
                           "5;1;;9;;\r\n\r\n;;2;3;4;12.5\r\n");
  EXPECT_EQ(traits_between(*cube, 0, 4), (LinkTraits{3, 4, 12.5}));
  EXPECT_EQ(traits_between(*cube, 1, 5), (LinkTraits{9, 4, 12.5}));
  EXPECT_EQ(traits_between(*cube, 5, 1), (LinkTraits{9, 4, 12.5}));
  EXPECT_EQ(traits_between(*cube, 0, 1), LinkTraits{});
}

TEST(LinksFile, IsReadAsAGermanSpreadsheetSavesIt) {
  const auto cube =
      linked(make_topology("cube:1"), "a;b;Cycles Per Flit;length_mm\n0;1;2,0;12,5\n");
  EXPECT_EQ(traits_between(*cube, 0, 1), (LinkTraits{0, 2, 12.5}));
}

TEST(LinksFile, FindsADimensionOnEveryKindOfNetwork) {
  const auto expect_only = [](std::unique_ptr<Topology> plain, const std::string& dimension,
                              Edge slow, Edge fast) {
    const auto network = linked(std::move(plain), "dimension,cycles\n" + dimension + ",7\n");
    EXPECT_EQ(traits_between(*network, slow.first, slow.second).cycles, 7) << network->name();
    EXPECT_EQ(traits_between(*network, fast.first, fast.second).cycles, 0) << network->name();
  };
  expect_only(make_topology("bh:2,2,2"), "1", {4, 6}, {0, 4});
  expect_only(make_topology("bh:2,2,2"), "2", {0, 5}, {4, 6});
  expect_only(make_topology("mesh:4x3"), "1", {5, 1}, {5, 6});
  expect_only(make_topology("torus:4x4"), "0", {0, 3}, {0, 12});
  expect_only(make_graph("square", {{0, 1}, {1, 3}, {2, 3}, {0, 2}}), "1", {1, 3}, {2, 3});
}

TEST(LinksFile, OutlivesFailedLinks) {
  const auto cube =
      without_links(linked(make_topology("cube:3"), "a,b,cycles\n0,1,5\n2,3,6\n"), {{0, 1}});
  EXPECT_EQ(traits_between(*cube, 3, 2).cycles, 6);
  EXPECT_TRUE(cube->has_failed_links() && cube->has_unequal_links());
}

TEST(LinksFile, IsRefusedWithTheLineAndTheCause) {
  for (const auto& bad : std::vector<std::pair<std::string, std::string>>{
           {"a,b,cycles\n0,1,2\n0,3,2\n", "links.csv:3: cube:3 has no link from 0 to 3"},
           {"a,b,cycles\n0,8,2\n", ":2: cube:3 has no node 8"},
           {"dimension,cycles\n3,2\n", ":2: cube:3 has no dimension 3"},
           {"a,b,cycles\n0,1,2\n1,0,3\n", ":3: the link 1-0 has other values on line 2"},
           {"a,b,dimension,cycles\n0,1,0,2\n", ":2: a row must give either"},
           {"a,cycles\n0,2\n", ":2: a row must give either"},
           {"a,b,cycles_per_flit\n0,1,0\n", ":2: cycles_per_flit is"},
           {"a,b,cycles\n0,1,1001\n", ":2: cycles is"},
           {"a,b,length_mm\n0,1,-1\n", ":2: length_mm is"},
           {"a,b,cycle\n0,1,2\n", "did you mean cycles?"},
           {"a,b\n0,1\n", "no row gives cycles"},
           {"0,1,2\n", "no header line"}}) {
    EXPECT_REFUSED(linked(make_topology("cube:3"), bad.first), bad.second);
  }
}

TEST(LinksOption, TellsTrafficWhatIsSlowAndWhatIsBlocked) {
  const std::string links = "a,b,cycles,cycles_per_flit\n0,1,9,\n2,6,,4\n";
  const auto lone = run_with_links("traffic --topology cube:3 --rate 1e-7 --cycles 1e9", links);
  EXPECT_EQ(lone["breakdown"]["blocked"], 0);
  EXPECT_THAT(lone["notices"].dump(), testing::HasSubstr("credit loop of 20 cycles"));
  // Each link carries half of what a node sends.
  EXPECT_NEAR(lone["saturation_bound"], 0.5, 1e-9);
}

TEST(LinksOption, GivesAMigrationTheSameCyclesOnPins) {
  const std::string links = "a,b,cycles,cycles_per_flit\n0,4,6,\n2,6,,4\n1,3,2,3\n";
  const std::string move = "migrate --from 0x0 --to 1x1 --bytes 4KiB --engine ";
  const auto fast = run_with_links(move + "fast", links);
  EXPECT_EQ(fast["cycles"], run_with_links(move + "pins", links)["cycles"]);
  EXPECT_GE(fast["cycles"], fast["bound_cycles"]);
  EXPECT_FALSE(fast.contains("plain_routers_for"));
}

}  // namespace
}  // namespace flitcube
