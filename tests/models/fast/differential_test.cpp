// The accelerator against the plain router. tests/accelerator/faults.py plants faults that these
// tests must catch.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <utility>

#include "models/fast/sliced/slicings.h"
#include "models/fast/stepped_network.h"
#include "sw/topology/kinds/hypercube.h"
#include "sw/topology/make_topology.h"
#include "tests/support/networks.h"
#include "tests/support/random_config.h"
#include "tests/support/random_links.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

struct Load {
  unsigned packets = 0;
  unsigned longest_flits = 0;
  Cycle window = 1;
  // Such routes make U-turns, and may deadlock.
  bool wanders = false;
  double from_memory = 0;
  // Adaptive routes and copies, if the routers have them. They too may deadlock.
  bool uses_mechanisms = false;
};

Route random_walk(const Topology& topology, NodeId node, Random& random) {
  Route route;
  for (std::size_t hops = random.below(8); route.size() < hops;) {
    const auto port = static_cast<Port>(random.below(topology.port_count()));
    const auto far = topology.reverse({node, port});
    if (!far) continue;
    route.push_back({port});
    node = far->node;
  }
  return route;
}

// Returns whether a header has room for it.
bool make_adaptive(Route& route, const PacketFormat& format) {
  for (Hop& hop : route) hop.vc_class = VcClass::kAdaptive;
  return std::ranges::all_of(route, [&](Hop hop) {
    return std::ranges::count(route, hop) <= format.most_adaptive_hops();
  });
}

void drop_copies(Route& route, Random& random) {
  for (std::size_t hop = 1; hop < route.size(); ++hop) route[hop].drops_copy = random.chance(0.4);
}

std::vector<ScriptedPacket> random_script(const Topology& topology, const Config& config,
                                          const Load& load, Random& random) {
  const PacketFormat format = config.router.packet_format(topology.port_count());
  std::vector<ScriptedPacket> script;
  while (script.size() < load.packets) {
    ScriptedPacket packet{random.below(load.window),
                          static_cast<NodeId>(random.below(topology.endpoint_count()))};
    packet.route = load.wanders
                       ? random_walk(topology, packet.source, random)
                       : topology.route(packet.source, random.below(topology.endpoint_count()));
    for (Hop& hop : packet.route) hop.vc_class = static_cast<VcClass>(random.below(4));
    const bool adapts = config.router.adapts() && load.uses_mechanisms && random.chance(0.7);
    if (adapts && !make_adaptive(packet.route, format)) continue;
    if (config.router.multicast && load.uses_mechanisms && !adapts)
      drop_copies(packet.route, random);
    const unsigned header = format.header_flits(PacketFormat::fields_of(packet.route));
    if (header + format.placement_flits() >= config.packet_limit_flits()) continue;
    const std::uint32_t flits = random.chance(0.2) ? 0 : random.below(load.longest_flits);
    packet.payload_flits = std::min(flits, config.packet_limit_flits() - header);
    if (random.chance(load.from_memory) && !adapts) {
      packet.memory_bytes = flits * format.flit_bytes() + random.below(format.flit_bytes());
      const ByteCount last = kMaxImageBytes - std::max(*packet.memory_bytes, 1U);
      packet.offset = one_of<ByteCount>(random, {0, 77, last});
    }
    script.push_back(packet);
  }
  return script;
}

// Until a head is kept to a class, the planes leave out all that classes need.
void drop_classes(std::vector<ScriptedPacket>& script, Cycle before = kNever) {
  for (ScriptedPacket& packet : script) {
    if (packet.cycle >= before || PacketFormat::is_adaptive(packet.route)) continue;
    for (Hop& hop : packet.route) hop.vc_class = VcClass::kAny;
  }
}

// GoogleTest would take minutes to align two long texts.
void expect_same_log(const std::string& fast, const std::string& plain, const std::string& name) {
  const std::size_t at = std::ranges::mismatch(fast, plain).in1 - fast.begin();
  const std::size_t line = at == 0 ? 0 : fast.rfind('\n', at - 1) + 1;
  EXPECT_TRUE(fast == plain) << name << "\nfast:  " << fast.substr(line, 200)
                             << "\nplain: " << plain.substr(line, 200);
}

// Runs the script on plain routers, on planes with each instruction set, and on `fast` with and
// without working ahead. That is told of no load, and so takes the lanes if they can run it.
ScriptedRun expect_equal(const Topology& topology, Config config,
                         const std::vector<ScriptedPacket>& script, const FabricOptions& options,
                         Cycle stride) {
  const auto run_on = [&](const Fabric::NetworkMaker& maker) {
    return run_script(topology, config, script, options, stride, maker);
  };
  const ScriptedRun plain = run_on({make_stepped_network});
  const std::vector<sliced::Slicing> slicings = sliced::available_slicings();
  for (const sliced::Slicing& slicing : slicings) {
    const auto make = [&](const NetworkContext& context) {
      return std::make_unique<sliced::SlicedNetwork>(context, slicing);
    };
    expect_same_log(run_on({make}).log, plain.log,
                    fmt::format("{}, one of {} instruction sets", slicing.name, slicings.size()));
  }
  ScriptedRun fast = run_on({make_network});
  expect_same_log(fast.log, plain.log, "as chosen");
  config.skip = false;
  const ScriptedRun stepped = run_on({make_network});
  expect_same_log(stepped.log, plain.log, "not skipping");
  EXPECT_EQ(stepped.verdict.counters.skipped_cycles, 0);
  return fast;
}

// With one, the accelerator keeps no accounts.
unsigned accounts_for(std::uint64_t seed) { return seed % 7 < 2 ? 1 : seed % 7; }

Config random_config_without_allocators(Random& random) {
  Config config = random_config(random);
  config.router.vc_allocator = VcAllocator::kCombined;
  config.router.crossbar = Crossbar::kPerVc;
  return config;
}

TEST(Accelerator, EqualsPlainRoutersUnderContention) {
  const std::array topologies{make_topology("cube:3"), make_topology("cube:3"),
                              make_topology("cube:1"), make_topology("bh:2,2,2"),
                              without_links(make_topology("cube:4"), {{0, 1}, {6, 7}})};
  unsigned deadlocks = 0;
  std::uint64_t blocked = 0;
  for (std::uint64_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Topology& topology = *topologies[random.below(topologies.size())];
    Config config = random_config(random);
    const Load load{60, 20, one_of<Cycle>(random, {1, 40, 400}), random.chance(0.3),
                    one_of(random, {0.0, 0.0, 0.3})};
    const auto script = random_script(topology, config, load, random);
    const FabricOptions options{.trace = random.chance(0.1),
                                .eject_stall = random.chance(0.1) ? 0.4 : 0,
                                .activity = random.chance(0.5),
                                .energy_events = seed % 3 != 1,
                                .accounts = accounts_for(seed)};
    const auto stride = one_of<Cycle>(random, {kNever, 7, 100});

    const ScriptedRun fast = expect_equal(topology, config, script, options, stride);
    if (seed % 4 == 0) {
      config.engine = Engine::kPins;
      EXPECT_TRUE(fast.log == run_script(topology, config, script, options, stride).log);
    }
    EXPECT_EQ(fast.verdict.failures.size(), fast.verdict.deadlock.empty() ? 0 : 1);
    EXPECT_TRUE(load.wanders || std::ranges::count(fast.delivered, kNever) == 0);
    deadlocks += fast.verdict.deadlock.empty() ? 0 : 1;
    blocked += fast.verdict.counters.blocked_cycles;
  }
  EXPECT_GT(deadlocks, 10);
  EXPECT_GT(blocked, 100'000);
}

// Short buffers leave free virtual channels without credits, where the allocators differ most.
TEST(Accelerator, EqualsPlainRoutersWithAllocators) {
  const Hypercube cube(3);
  for (std::uint64_t seed = 0; seed < 80 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config;
    config.router.vcs = 2 + random.below(3);
    config.router.buffer_flits = 1 + random.below(3);
    config.router.head_cycles = random.below(3);
    config.router.ports = one_of(random, {Ports::kAll, Ports::kOne});
    config.router.crossbar = one_of(random, {Crossbar::kPerInput, Crossbar::kPerVc});
    config.router.vc_allocator =
        one_of(random, {VcAllocator::kSpeculative, VcAllocator::kSeparate});
    config.router.arbiter = one_of(random, {Arbiter::kRoundRobin, Arbiter::kRoundRobin,
                                            Arbiter::kFixed, Arbiter::kLeastRecent});
    config.link.credit_delay = random.below(4);
    config.router.input_speedup = 1 + random.below(3);
    config.router.vc_matching = one_of(random, {Matching::kOutputFirst, Matching::kInputFirst});
    config.router.switch_matching = one_of(random, {Matching::kOutputFirst, Matching::kInputFirst});
    auto script = random_script(cube, config, {150, 4, 20}, random);
    if (seed % 4 == 0) drop_classes(script);
    EXPECT_TRUE(
        expect_equal(cube, config, script,
                     {.activity = true, .energy_events = true, .accounts = accounts_for(seed)},
                     kNever)
            .verdict.ok());
  }
}

// The planes have logic of their own for these. Routers have one group of channels, or several.
TEST(Accelerator, EqualsPlainRoutersOnCommonRouters) {
  const std::array topologies{make_topology("mesh:4x3"), make_topology("cube:4"),
                              make_topology("cube:5"), make_topology("flatfly:11,1,2")};
  std::uint64_t blocked = 0;
  for (std::uint64_t seed = 0; seed < 160 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Topology& topology = *topologies[random.below(topologies.size())];
    Config config = random_config(random);
    RouterConfig& router = config.router;
    router.vcs = 1U << seed % 4;
    router.arbiter = Arbiter::kRoundRobin;
    router.switching = random.chance(0.8) ? Switching::kWormhole : Switching::kCircuit;
    router.vc_allocator = static_cast<VcAllocator>(random.below(3));
    router.input_speedup = 1;
    router.head_cycles = std::min(router.head_cycles, 3U);
    router.flit_bytes = std::max(router.flit_bytes, 2U);
    config.link.cycles = std::min(config.link.cycles, 3U);
    auto script =
        random_script(topology, config, {200, seed % 16 < 2 ? 90U : 6U, 25, false, 0.1}, random);
    drop_classes(script, 15);
    blocked += expect_equal(topology, config, script,
                            {.activity = seed % 3 == 0, .accounts = seed % 5 == 0 ? 3U : 1U}, 60)
                   .verdict.counters.blocked_cycles;
  }
  EXPECT_GT(blocked, 100'000);
}

FabricOptions with_vnets(FabricOptions options, const Config& config) {
  options.accounts = std::max(options.accounts, config.router.vnets);
  for (unsigned account = 0; account < options.accounts; ++account) {
    options.vnets.push_back(account % config.router.vnets);
  }
  return options;
}

TEST(Accelerator, EqualsPlainRoutersWithEveryMechanism) {
  const std::array topologies{make_topology("cube:3"), make_topology("mesh:4x3"),
                              make_topology("mesh:9x2")};
  unsigned runs_that_skipped = 0;
  for (std::uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Topology& topology = *topologies[random.below(topologies.size())];
    Config config = with_mechanisms(random_config(random), random);
    config.link.cycles = std::min(config.link.cycles, 5U);
    const bool streams = seed % 8 == 0;
    const Load load = streams ? Load{3, 700, 40, false, 0.6, true}
                              : Load{70, 12, one_of<Cycle>(random, {1, 60}), false, 0.2, true};
    auto script = random_script(topology, config, load, random);
    if (seed % 5 == 0) drop_classes(script);
    const FabricOptions options{.trace = random.chance(0.1),
                                .eject_stall = random.chance(0.1) ? 0.4 : 0,
                                .activity = true,
                                .energy_events = seed % 3 == 0,
                                .accounts = accounts_for(seed)};
    const ScriptedRun fast = expect_equal(topology, config, script, with_vnets(options, config),
                                          one_of<Cycle>(random, {kNever, streams ? 300U : 11U}));
    runs_that_skipped += fast.verdict.counters.skipped_cycles > 200 ? 1 : 0;
  }
  EXPECT_GT(runs_that_skipped, 3);
}

// Narrow flits make headers long, so that links die in the middle of those too.
TEST(Accelerator, EqualsPlainRoutersWhileLinksDie) {
  std::size_t lost = 0;
  for (std::uint64_t seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    auto topology = make_topology(seed % 2 == 0 ? "cube:3" : "mesh:7x2");
    if (random.chance(0.2)) topology = with_random_links(std::move(topology), random);
    Config config = with_mechanisms(random_config(random), random);
    config.link.cycles = std::min(config.link.cycles, 5U);
    FabricOptions options{
        .activity = true, .energy_events = seed % 3 == 0, .accounts = accounts_for(seed)};
    for (unsigned deaths = 1 + random.below(4); options.link_deaths.size() < deaths;) {
      const NodeId node = random.below(topology->node_count());
      const auto far =
          topology->reverse({node, static_cast<Port>(random.below(topology->port_count()))});
      if (far) options.link_deaths.push_back({node, far->node, random.below(120)});
    }
    const auto script =
        random_script(*topology, config, {40, 30, 60, random.chance(0.2), 0.5}, random);
    const ScriptedRun fast = expect_equal(*topology, config, script, with_vnets(options, config),
                                          one_of<Cycle>(random, {kNever, 13}));
    lost += std::ranges::count(fast.delivered, kNever);
  }
  EXPECT_GT(lost, 500);
}

// Wires then cross the words of a plane, and the blocks, of which the last is not full.
TEST(Accelerator, EqualsPlainRoutersAtSizesThatFitNoWord) {
  std::uint64_t seed = 0;
  for (const char* name : {"mesh:9x9", "torus:13x5", "mesh:23x23", "torus:7x7x6", "bh:3,5,2",
                           "cube:7", "fattree:5,3", "dragonfly:3,6,3", "flatfly:33,1,2"}) {
    const auto topology = make_topology(name);
    for (int round = 0; round < 2 && !HasFailure(); ++round) {
      SCOPED_TRACE(name + (" " + std::to_string(++seed)));
      Random random(seed);
      Config config = with_mechanisms(random_config(random), random);
      config.router.vcs = 2 + random.below(2);
      config.router.flit_bytes = std::max(config.router.flit_bytes, 4U);
      config.link.cycles = std::min(config.link.cycles, 2U);
      const auto script = random_script(*topology, config, {500, 8, 10, false, 0.1}, random);
      const FabricOptions options{.activity = true, .accounts = accounts_for(seed)};
      EXPECT_GT(expect_equal(*topology, config, script, with_vnets(options, config), 150)
                    .verdict.counters.blocked_cycles,
                0);
    }
  }
}

// A passage counts its waits in 16 bits. Two worms share a link, and a third head is parked.
TEST(Accelerator, EqualsPlainRoutersWhileFlitsWaitLong) {
  Config config;
  config.router.vcs = 2;
  config.router.crossbar = Crossbar::kPerInput;
  const std::vector<ScriptedPacket> script{
      {0, 0, {{0}, {1}}, 70'000}, {0, 1, {{1}}, 70'000}, {9, 3, {{1}, {1}}, 5}};
  const ScriptedRun fast =
      expect_equal(Hypercube(2), config, script, {.activity = true, .accounts = 3}, kNever);
  EXPECT_GT(fast.delivered[2], 2 << 16);
}

// A packet drains from full buffers while the next fills them, and that too repeats.
TEST(Accelerator, EqualsPlainRoutersWhileLongPacketsFollowEachOther) {
  const auto line = make_topology("mesh:3");
  std::uint64_t skipped = 0;
  for (std::uint64_t seed = 0; seed < 24 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config;
    config.router.buffer_flits = one_of(random, {12U, 32U, 100U});
    config.router.vcs = 1 + random.below(2);
    config.router.multicast = seed % 4 == 0;
    const auto script = random_script(*line, config, {12, 400, 1, false, 0.8, true}, random);
    const FabricOptions options{.activity = true, .energy_events = seed % 3 == 0};
    skipped += expect_equal(*line, config, script, options, kNever).verdict.counters.skipped_cycles;
  }
  EXPECT_GT(skipped, 1000);
}

TEST(Accelerator, EqualsPlainRoutersWhileItSkipsPeriods) {
  const Hypercube square(2);
  unsigned runs_that_skipped = 0;
  for (std::uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = random_config(random);
    config.link.cycles = std::min(config.link.cycles, 5U);
    const bool from_memory = random.chance(0.8);
    const Load load{6, from_memory ? 1500U : 9000U, 40, random.chance(0.2), from_memory ? 1.0 : 0};
    auto script = random_script(square, config, load, random);
    script.back().cycle = random.below(load.longest_flits);
    const ScriptedRun fast = expect_equal(
        square, config, script,
        {.activity = true, .energy_events = seed % 4 != 0, .accounts = accounts_for(seed)},
        one_of<Cycle>(random, {kNever, 700}));
    runs_that_skipped += fast.verdict.counters.skipped_cycles > 500 ? 1 : 0;
  }
  EXPECT_GT(runs_that_skipped, 30);
}

TEST(Accelerator, EqualsPlainRoutersOnUnequalLinks) {
  unsigned deadlocks = 0;
  unsigned runs_that_skipped = 0;
  for (std::uint64_t seed = 0; seed < 75 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool streams = seed % 3 == 0;
    const auto topology = with_random_links(make_topology(streams ? "cube:2" : "cube:3"), random);
    Config config = random_config(random);
    config.link.cycles = std::min(config.link.cycles, 5U);
    const Load load = streams ? Load{4, 800, 40, false, 1.0}
                              : Load{40, 20, one_of<Cycle>(random, {1, 400}), random.chance(0.4)};
    const auto script = random_script(*topology, config, load, random);
    const FabricOptions options{.trace = random.chance(0.1),
                                .activity = true,
                                .energy_events = seed % 5 != 0,
                                .accounts = accounts_for(seed)};
    const auto stride = one_of<Cycle>(random, {kNever, streams ? 700U : 7U});

    const ScriptedRun fast = expect_equal(*topology, config, script, options, stride);
    if (seed % 10 == 1) {
      config.engine = Engine::kPins;
      EXPECT_TRUE(fast.log == run_script(*topology, config, script, options, stride).log);
    }
    EXPECT_EQ(fast.verdict.failures.size(), fast.verdict.deadlock.empty() ? 0 : 1);
    EXPECT_TRUE(load.wanders || std::ranges::count(fast.delivered, kNever) == 0);
    deadlocks += fast.verdict.deadlock.empty() ? 0 : 1;
    runs_that_skipped += fast.verdict.counters.skipped_cycles > 500 ? 1 : 0;
  }
  EXPECT_GT(deadlocks, 0);
  EXPECT_GT(runs_that_skipped, 0);
}

TEST(Accelerator, EqualsPlainRoutersOnSwitches) {
  unsigned runs_that_skipped = 0;
  for (std::uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    auto topology = random_switched_graph(random);
    if (random.chance(0.4)) topology = with_random_links(std::move(topology), random);
    Config config = random_config(random);
    config.link.cycles = std::min(config.link.cycles, 5U);
    const bool streams = seed % 4 == 0;
    const Load load = streams ? Load{3, 600, 40, false, 1.0}
                              : Load{30, 20, one_of<Cycle>(random, {1, 200}), false, 0.2};
    const auto script = random_script(*topology, config, load, random);
    const FabricOptions options{.trace = random.chance(0.1),
                                .eject_stall = random.chance(0.1) ? 0.4 : 0,
                                .activity = true,
                                .energy_events = seed % 5 != 0,
                                .accounts = accounts_for(seed)};
    const auto stride = one_of<Cycle>(random, {kNever, streams ? 700U : 7U});

    const ScriptedRun fast = expect_equal(*topology, config, script, options, stride);
    if (seed % 6 == 1) {
      config.engine = Engine::kPins;
      EXPECT_TRUE(fast.log == run_script(*topology, config, script, options, stride).log);
    }
    EXPECT_TRUE(fast.verdict.ok()) << fast.log;
    EXPECT_EQ(std::ranges::count(fast.delivered, kNever), 0);
    runs_that_skipped += fast.verdict.counters.skipped_cycles > 300 ? 1 : 0;
  }
  EXPECT_GT(runs_that_skipped, 1);
}

// A fabric that outgrows the cache is visited region by region.
TEST(Accelerator, EqualsPlainRoutersOnANineCubeAtHighLoad) {
  const Hypercube cube(9);
  for (std::uint64_t seed = 0; seed < 6 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = random_config_without_allocators(random);
    config.router.vcs = seed % 2 == 0 ? 1 : std::min(config.router.vcs, 4U);
    config.router.head_cycles = 0;
    config.router.vc_release = VcRelease::kTail;
    config.link.cycles = std::min(config.link.cycles, 2U);
    config.router.buffer_flits = std::max(config.router.buffer_flits, 4U);
    const unsigned packets = config.router.ports == Ports::kAll ? 12'000 : 3'000;
    const auto script = random_script(cube, config, {packets, 8, 20}, random);
    const ScriptedRun fast =
        expect_equal(cube, config, script, {.activity = true, .accounts = accounts_for(seed)}, 50);
    EXPECT_TRUE(fast.verdict.ok());
    EXPECT_GT(fast.verdict.counters.blocked_cycles, packets);
  }
}

// And worm by worm, while no head moves.
TEST(Accelerator, EqualsPlainRoutersOnANineCubeOfLongWorms) {
  const Hypercube cube(9);
  Random random(1);
  const auto script = random_script(cube, {}, {.packets = 100, .longest_flits = 600}, random);
  EXPECT_TRUE(expect_equal(cube, {}, script, {.activity = true}, 90).verdict.ok());
}

TEST(Engines, CrossAnIdleEraAtOnce) {
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    const ScriptedRun run =
        run_script(Hypercube(1), {.engine = engine}, {{0, 0, {{0}}, 1}, {kMaxCycle, 0, {{0}}, 1}});
    EXPECT_EQ(run.delivered[1] - kMaxCycle, run.delivered[0]);
  }
}

// The second packet waits for the first across the moment at which the tick counter is rewound.
TEST(Engines, KeepTimeOverMillionsOfSteppedCycles) {
  Config config;
  config.router.buffer_flits = 1;
  const Hop port0{0, VcClass::kFirst}, port1{1, VcClass::kFirst};
  const std::vector<ScriptedPacket> script{{0, 0, {port0, port1}, 1'100'000}, {9, 1, {port1}, 5}};
  for (const unsigned vcs : {1, 2}) {
    config.router.vcs = vcs;
    config.skip = true;
    const ScriptedRun skipped = run_script(Hypercube(2), config, script);
    config.skip = false;
    EXPECT_GT(skipped.delivered[1], 4'400'000);
    EXPECT_EQ(skipped.log, run_script(Hypercube(2), config, script).log);
  }
}

}  // namespace
}  // namespace flitcube
