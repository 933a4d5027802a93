#include "sw/topology/measures/pair_distances.h"

#include <gtest/gtest.h>

#include "tests/support/networks.h"

namespace flitcube {
namespace {

TEST(PairDistances, AreThoseOfOneSearchFromEachSource) {
  Random random(1);
  WorkPhase phase(kNoContext, "");
  for (const char* const name : {"mesh:9x7", "torus:5x5x3", "bh:3,3,2"}) {
    const ChannelTable wiring(*with_random_failures(name, 1, random));
    for (const std::size_t count : {0, 1, 63, 64, 65, 200}) {
      std::vector<NodeId> targets_at(wiring.node_count());
      for (NodeId& targets : targets_at) targets = random.below(3);
      std::vector<NodeId> sources(count);
      PairCounts expected;
      for (NodeId& source : sources) {
        source = random.below(wiring.node_count());
        const std::vector<unsigned> distances = wiring.distances_from(source);
        for (NodeId node = 0; node < wiring.node_count(); ++node) {
          if (targets_at[node] == 0) continue;
          expected.resize(std::max<std::size_t>(expected.size(), distances[node] + 1));
          expected[distances[node]] += targets_at[node];
        }
      }
      EXPECT_EQ(count_pairs_by_distance(wiring, sources, targets_at, phase), expected)
          << name << " from " << count;
    }
  }
}

}  // namespace
}  // namespace flitcube
