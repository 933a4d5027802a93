// Any one link dies, in any cycle of any move, on any network and router.
#include <gmock/gmock.h>

#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>

#include "sw/base/input_error.h"
#include "sw/planner/move_plan.h"
#include "sw/topology/port_between.h"
#include "tb/compaction/compaction.h"
#include "tb/migration/move_pairs.h"
#include "tb/migration/replan.h"
#include "tb/migration/timing_of.h"
#include "tests/support/layouts.h"
#include "tests/support/networks.h"
#include "tests/support/random_links.h"

namespace flitcube {
namespace {

struct Moved {
  Verdict verdict;
  Cycle cycles = 0;
  std::uint64_t bytes_verified = 0;
  std::uint64_t detours = 0;
};
using Move = std::function<Moved(Fabric&)>;

bool stays_connected_without(const Topology& network, Edge link) {
  ChannelTable wiring(network);
  wiring.disconnect({link.first, port_between(wiring, link.first, link.second).value()});
  return wiring.distances_from(link.first)[link.second] != ChannelTable::kUnreachable;
}

std::unique_ptr<Topology> random_network(Random& random) {
  auto network = make_topology(one_of(random, {"cube:2", "cube:3", "cube:3", "cube:4", "cube:4",
                                               "bh:2,2,2", "bh:3,2,2", "bh:2,1,4"}));
  std::vector<Edge> failed;
  const std::string name = network->name();
  for (int more = one_of(random, {0, 0, 1, 3, 6}); more > 0; --more) {
    const std::vector<Edge> links = links_of(*network);
    const Edge link = links[random.below(links.size())];
    if (!stays_connected_without(*network, link)) continue;
    failed.push_back(link);
    network = without_links(make_topology(name), failed);
  }
  return random.chance(0.5) ? with_random_links(std::move(network), random) : std::move(network);
}

Move random_migration(const Topology& network, const Config& config, Strategy strategy,
                      Transport transport, ByteCount bytes, Random& random) {
  Migration planned;
  for_random_pairs(*network.geometry(), 1, random.next(), [&](Partition from, Partition to) {
    planned = migration_of(
        plan_move(network, from, to, strategy, timing_of(network, config), bytes), bytes);
  });
  planned.transport = transport;
  return [planned](Fabric& fabric) {
    Migration migration = planned;
    replan(fabric, migration);
    const MigrationResult result = migrate(fabric, migration);
    return Moved{result.verdict, result.cycles, result.bytes_verified, result.detours};
  };
}

Move random_compaction(const Topology& network, Strategy strategy, Transport transport,
                       ByteCount bytes, Random& random) {
  Layout layout = random_layout(*network.geometry(), random, network.node_count() / 2,
                                std::max(network.node_count() / 4, 1U), Subcubes::kAny, bytes);
  for (Job& job : layout) job.bytes = random.chance(0.7) ? bytes : 1 + random.below(bytes);
  const CompactionOptions options{one_of(random, {Scheduling::kSerial, Scheduling::kConcurrent}),
                                  strategy};
  return [layout, options, transport](Fabric& fabric) {
    Migration migration = plan_compaction(fabric.topology(), fabric.config(), fabric.options(),
                                          layout, std::nullopt, options)
                              .migration;
    migration.transport = transport;
    replan(fabric, migration);
    const MigrationResult result = migrate(fabric, migration);
    return Moved{result.verdict, result.cycles, result.bytes_verified, result.detours};
  };
}

struct Tally {
  unsigned deaths = 0;
  unsigned with_detours = 0;
  unsigned cut_off = 0;
};

void kill_links_in_a_random_move(std::uint64_t seed, Tally& tally) {
  Random random(seed);
  const auto network = random_network(random);
  Config config = random_config(random);
  config.router.buffer_flits += config.router.buffers_whole_packets() ? 12 : 0;
  const auto strategy = static_cast<Strategy>(random.below(2) * random.below(4));
  const Transport transport{one_of(random, {1.0, 1.0, 1.0, 0.4}), true};
  const ByteCount bytes = 1 + random.below(one_of(random, {1U, 9U, 60U, 400U}) *
                                           one_of(random, {1U, config.router.flit_bytes}));
  FabricOptions options{.eject_stall = one_of(random, {0.0, 0.0, 0.0, 0.3})};

  Fabric healthy(*network, config, options);
  Move move;
  Moved whole;
  try {
    move = seed % 2 == 0 ? random_migration(*network, config, strategy, transport, bytes, random)
                         : random_compaction(*network, strategy, transport, bytes, random);
    whole = move(healthy);
  } catch (const InputError&) {
    // No steps were found, or a header leaves a packet no room.
    return;
  }
  ASSERT_THAT(whole.verdict.failures, testing::IsEmpty());

  std::vector<Edge> links = links_of(*network);
  std::erase_if(links, [&](Edge link) {
    return healthy.flits_sent({link.first, *port_between(*network, link.first, link.second)}) == 0;
  });
  random.shuffle(links);
  links.resize(std::min<std::size_t>(links.size(), 3));
  for (const Edge& link : links) {
    const Cycle cycle = random.below(whole.cycles / one_of(random, {1, 1, 8}) + 1);
    SCOPED_TRACE(testing::Message() << link.first << "-" << link.second << "@" << cycle);
    options.link_deaths = {{link.first, link.second, cycle}};
    Fabric fabric(*network, config, options);
    Moved moved = move(fabric);
    audit_credits(fabric, moved.verdict);
    ++tally.deaths;
    if (!moved.verdict.ok() && !stays_connected_without(*network, link)) {
      EXPECT_THAT(moved.verdict.failures,
                  testing::Each(testing::ContainsRegex("still holds.*cut the network")));
      ++tally.cut_off;
      continue;
    }
    EXPECT_THAT(moved.verdict.failures, testing::IsEmpty());
    EXPECT_EQ(moved.bytes_verified, whole.bytes_verified);
    tally.with_detours += moved.detours > 0 ? 1 : 0;
  }
}

// For a wider search, set FLITCUBE_MOVES to the number of moves.
TEST(DyingLinks, StopAMoveOnlyIfTheyCutTheNetwork) {
  const char* const wanted = std::getenv("FLITCUBE_MOVES");
  const std::uint64_t moves = wanted != nullptr ? std::stoull(wanted) : 300;
  Tally tally;
  for (std::uint64_t seed = 0; seed < moves && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    kill_links_in_a_random_move(seed, tally);
  }
  std::cout << tally.deaths << " deaths, " << tally.with_detours << " with detours, "
            << tally.cut_off << " that cut the network\n";
  EXPECT_GT(tally.with_detours, moves / 2);
  EXPECT_GT(tally.cut_off, 0);
}

}  // namespace
}  // namespace flitcube
