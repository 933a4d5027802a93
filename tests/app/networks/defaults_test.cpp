#include <fmt/format.h>

#include "sw/base/random.h"
#include "tests/support/commands.h"

namespace flitcube {
namespace {

using nlohmann::json;

// What ran, as `routing/virtual channels`.
std::string choice_of(const json& result) {
  return fmt::format("{}/{}", result.at("routing").get<std::string>(),
                     result["config"]["router"]["vcs"].get<unsigned>());
}

json figures_of(json result) {
  result.erase("arguments");
  return result;
}

// A ring with chords.
std::string random_graph(const ScratchFolder& folder, unsigned nodes, Random& random) {
  std::string text;
  for (unsigned node = 0; node < nodes; ++node) {
    text += fmt::format("{} {}\n", node, (node + 1) % nodes);
    if (random.chance(0.6))
      text += fmt::format("{} {}\n", node, (node + 2 + random.below(nodes - 3)) % nodes);
  }
  return "--topology file:" + folder.write("graph.txt", text);
}

TEST(Defaults, GiveATorusShortestRoutes) {
  const json result = json_of_line("traffic --topology torus:8x8 --rate 0.3");
  EXPECT_NEAR(result["hops_mean"], 4.0, 0.02);
  EXPECT_NEAR(result["saturation_bound"], 1.0, 0.02);
  EXPECT_EQ(choice_of(result), "dor/2");
  EXPECT_THAT(result["notices"], testing::IsEmpty());
}

TEST(Defaults, GiveAnyTorusShortestRoutesWhateverLinkFails) {
  Random random(1);
  for (unsigned draw = 0; draw < 12; ++draw) {
    const std::string network =
        fmt::format("torus:{}x{}x{}{}", 3 + random.below(7), 1 + random.below(7),
                    1 + random.below(3), draw % 2 == 0 ? "" : " --fail-link 1-2");
    const json result = json_of_line("topology --check-routes --topology " + network);
    EXPECT_EQ(result["routes"]["hops_mean"], result["mean_distance"]) << network;
    EXPECT_EQ(result["routes"]["acyclic"], true) << network;
  }
}

TEST(Defaults, RouteARandomGraphAsMinimalDoesInEveryCommand) {
  const ScratchFolder folder;
  const std::string packets =
      folder.write("packets.csv", "cycle,source,target,bytes\n0,0,9,64\n0,3,12,64\n0,5,14,64\n");
  Random random(2);
  for (unsigned draw = 0; draw < 4; ++draw) {
    const std::string network = random_graph(folder, 16 + random.below(16), random);
    for (const std::string& command :
         Words{"traffic --cycles 500", "send --packets " + packets,
               "collective --op all-to-all --bytes 8", "topology --check-routes"}) {
      const std::string line = fmt::format("{} {}", command, network);
      EXPECT_EQ(figures_of(json_of_line(line)),
                figures_of(json_of_line(line + " --routing minimal --set router.vcs=2")))
          << line;
    }
  }
}

TEST(Defaults, ReachTheExportedFabric) {
  const ScratchFolder folder;
  const auto routes_of = [&](const std::string& more) {
    json_of_line("export --topology file:" + source_path("examples/networks/petersen.anynet") +
                 " --out " + folder.path("fabric") + more);
    return folder.read("fabric/rtl/flitcube_routes.sv");
  };
  const std::string routes = routes_of("");
  EXPECT_EQ(routes, routes_of(" --routing minimal --set router.vcs=2"));
  EXPECT_NE(routes, routes_of(" --routing dor --set router.vcs=2"));
  expect_refusal(run_line("export --topology cube:2 --routing ugal --out " + folder.path("other")),
                 "each pair of nodes keeps one");
}

TEST(Defaults, FollowTheNetworkAndWhatTheUserSet) {
  const std::string file = "file:" + source_path("examples/networks/");
  for (const auto& [network, choice] : std::vector<std::pair<std::string, std::string>>{
           {"cube:4", "dor/1"},
           {"cube:4 --set router.vcs=4", "dor/4"},
           {"cube:4 --fail-link 0-1", "dor/1"},
           {"cube:4 --routing spray", "spray/2"},
           {"cube:4 --routing ugal", "ugal/2"},
           {"cube:4 --routing spray --set router.vcs=4", "spray/4"},
           {"bh:3,2,4", "dor/1"},
           {"bh:2,1,16", "minimal/2"},
           {"mesh:4x4", "dor/1"},
           {"mesh:4x4 --fail-link 5-6", "minimal/2"},
           {"torus:3x3", "dor/1"},
           {"torus:4x4", "dor/2"},
           {"torus:5x5 --routing dor", "dor/2"},
           {"torus:5x5 --set router.vcs=1", "dor/1"},
           {file + "mesh-8x8.csv", "dor/1"},
           {file + "fat-tree-16.csv", "dor/1"},
           {file + "torus-8x8.csv", "minimal/2"},
           {file + "petersen.anynet --set router.vcs=1", "dor/1"},
           {file + "petersen.anynet --set router.vcs=4", "minimal/4"},
           {file + "petersen.anynet --routing dor", "dor/1"},
           {file + "petersen.anynet --routing least-delay", "least-delay/2"}}) {
    EXPECT_EQ(choice_of(json_of_line("traffic --cycles 10 --topology " + network)), choice)
        << network;
  }
}

TEST(Defaults, LeaveMovesOneVirtualChannel) {
  const json move =
      json_of_line("migrate --topology bh:2,1,16 --from 0:xxxx --to 1:xxxx --bytes 99");
  EXPECT_EQ(move["config"]["router"]["vcs"], 1);
  EXPECT_EQ(move["blocked_cycles"], 0);
}

TEST(Defaults, SuitEachPointOfASweep) {
  const ScratchFolder folder;
  const std::string sweep = folder.write(
      "sweep.toml", "command = 'topology'\ntopology = ['mesh:4x4', 'mesh:5', 'torus:5']\n");
  ASSERT_EQ(run_line("sweep " + sweep + " --out " + folder.path("out")).status, 0);
  EXPECT_THAT(folder.read("out/results.csv"), testing::HasSubstr("config.router.vcs"));
}

}  // namespace
}  // namespace flitcube
