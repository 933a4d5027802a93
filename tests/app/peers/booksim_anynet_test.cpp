#include "app/peers/booksim_anynet.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <set>
#include <string>

#include "app/networks/anynet.h"
#include "sw/topology/channel_dependencies.h"

namespace flitcube {
namespace {

using testing::ElementsAre;

// In the file's own numbers.
struct DrawnAnynet {
  // By router: the latency to each neighbour.
  std::vector<std::map<NodeId, unsigned>> links;
  // By node.
  std::vector<NodeId> homes;

  std::string text() const {
    std::string lines;
    for (NodeId router = 0; router < links.size(); ++router) {
      lines += fmt::format("router {}", router);
      for (NodeId node = 0; node < homes.size(); ++node) {
        if (homes[node] == router) lines += fmt::format(" node {}", node);
      }
      for (const auto& [other, latency] : links[router]) {
        lines += fmt::format(" router {} {}", other, latency);
      }
      lines += "\n";
    }
    return lines;
  }

  // The naive way: the last link of the best way comes from the nearest router that can give it,
  // and among those from the lowest.
  NodeId next_router(NodeId start, NodeId target) const {
    std::vector<unsigned> distances(links.size(), 1'000'000);
    distances[start] = 0;
    for (std::size_t step = 0; step < links.size() * links.size(); ++step) {
      const NodeId at = step % links.size();
      for (const auto& [other, latency] : links[at]) {
        distances[other] = std::min(distances[other], distances[at] + latency);
      }
    }
    for (;;) {
      std::set<std::pair<unsigned, NodeId>> before;
      for (const auto& [other, unused] : links[target]) {
        if (distances[other] + links[other].at(target) != distances[target]) continue;
        before.emplace(distances[other], other);
      }
      if (before.begin()->second == start) return target;
      target = before.begin()->second;
    }
  }
};

DrawnAnynet draw_anynet(Random& random) {
  const auto routers = static_cast<NodeId>(2 + random.below(12));
  const std::uint64_t longest = 1 + random.below(3);
  std::vector<NodeId> order(routers);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  DrawnAnynet drawn{std::vector<std::map<NodeId, unsigned>>(routers)};
  const auto link = [&](NodeId one, NodeId other) {
    if (one == other) return;
    drawn.links[one][other] = 1 + random.below(longest);
    drawn.links[other][one] = 1 + random.below(longest);
  };
  for (NodeId place = 1; place < routers; ++place) link(order[place], order[random.below(place)]);
  for (NodeId more = 0; more < routers; ++more) link(order[more], order[random.below(routers)]);
  drawn.homes.resize(2 + random.below(routers + 4));
  for (NodeId& home : drawn.homes) home = random.below(routers);
  return drawn;
}

struct RoutedAnynet {
  explicit RoutedAnynet(const std::string& text)
      : topology(make_file_graph("file", read_anynet(LineReader::from_text("file", text)))),
        details(read_anynet(LineReader::from_text("file", text)).anynet.value()),
        routing(*topology, Config{}, details.routers) {}

  Route route(NodeId source, NodeId target) const {
    Route hops;
    Random unused(0);
    routing.append_route(source, target, unused, hops);
    return hops;
  }

  // By their numbers in the file.
  std::vector<NodeId> routers_on(NodeId source, NodeId target) const {
    std::vector<NodeId> numbers;
    for (const NodeId node : topology->nodes_on(source, route(source, target))) {
      const auto router = std::ranges::find(details.routers, node, &AnynetRouter::node);
      if (router != details.routers.end()) numbers.push_back(router->number);
    }
    return numbers;
  }

  std::unique_ptr<Topology> topology;
  AnynetDetails details;
  AnynetRouting routing;
};

TEST(AnynetRouting, ATieGoesToTheLowerRouterWhateverItsNodesAre) {
  const RoutedAnynet square(
      "router 0 node 0 router 2 router 1\nrouter 1 node 3\nrouter 2 node 1\n"
      "router 3 node 2 router 2 router 1\n");
  EXPECT_THAT(square.routers_on(0, 2), ElementsAre(0, 1, 3));
  EXPECT_THAT(square.routers_on(1, 3), ElementsAre(2, 0, 1));
}

TEST(AnynetRouting, MatchesANaiveSearchOnRandomGraphs) {
  Random random(1);
  std::set<bool> had_cycle;
  for (int graph = 0; graph < 200; ++graph) {
    const DrawnAnynet drawn = draw_anynet(random);
    SCOPED_TRACE(drawn.text());
    const RoutedAnynet routed(drawn.text());
    ChannelDependencies dependencies(*routed.topology);
    std::size_t most_hops = 0;
    for (NodeId source = 0; source < drawn.homes.size(); ++source) {
      for (NodeId target = 0; target < drawn.homes.size(); ++target) {
        if (source == target) continue;
        std::vector expected{drawn.homes[source]};
        while (expected.back() != drawn.homes[target]) {
          expected.push_back(drawn.next_router(expected.back(), drawn.homes[target]));
        }
        ASSERT_EQ(routed.routers_on(source, target), expected);
        const Route route = routed.route(source, target);
        ASSERT_EQ(routed.topology->nodes_on(source, route).back(), target);
        dependencies.add(source, route);
        most_hops = std::max(most_hops, expected.size() - 1);
      }
    }
    EXPECT_EQ(routed.routing.most_hops(), most_hops);
    EXPECT_EQ(routed.routing.cycle().empty(), !dependencies.cycle());
    had_cycle.insert(dependencies.cycle().has_value());
  }
  EXPECT_THAT(had_cycle, ElementsAre(false, true));
}

TEST(AnynetDetails, NameTheFirstLineWithANodeLatencyThatBookSimMisreads) {
  const auto line = [](const std::string& more) {
    return RoutedAnynet("router 0 node 0 1 router 1 5\n" + more).details.misread_line;
  };
  EXPECT_EQ(line("node 1 router 1 5\n"), 0U);
  EXPECT_EQ(line("router 1 node 1 5\nrouter 1 node 2 5\n"), 2U);
  EXPECT_EQ(line("router 1 node 1\nnode 2 router 1 5\n"), 3U);
}

}  // namespace
}  // namespace flitcube
