#include <gmock/gmock.h>

#include "sw/topology/kinds/hypercube.h"
#include "tests/app/rtl/scripted_fabric.h"
#include "tests/support/networks.h"
#include "tests/support/random_links.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

// Gives a fabric packets, and works out from its README what must come of them.
class StreamCheck {
 public:
  StreamCheck(const Topology& topology, const Config& config)
      : fabric(topology, config),
        endpoints_(topology.endpoint_count()),
        most_bytes_(fabric.size("MaxBeats") * config.router.flit_bytes) {}

  void send(NodeId source, NodeId target, unsigned id, std::size_t length) {
    ScriptedFabric::Bytes bytes(length);
    for (unsigned& byte : bytes) byte = random_.below(256);
    fabric.add(source, bytes, id, target);
    if (target >= endpoints_) {
      ++expected.errors[fmt::format("no_target {}", source)];
    } else if (most_bytes_ != 0 && length > most_bytes_) {
      ++expected.errors[fmt::format("too_long {}", source)];
    } else {
      expected.streams[{source, target, id}].push_back(bytes);
    }
  }

  ScriptedFabric::Outcome run(unsigned pause_percent = 0, unsigned stall_percent = 25) {
    ScriptedFabric::Outcome outcome = fabric.run(pause_percent, stall_percent);
    EXPECT_EQ(outcome.errors, expected.errors);
    EXPECT_EQ(outcome.streams, expected.streams);
    expected = {};
    return outcome;
  }

  ScriptedFabric fabric;
  ScriptedFabric::Outcome expected;

 private:
  NodeId endpoints_;
  std::size_t most_bytes_;
  Random random_{1};
};

using ErrorCounts = std::map<std::string, unsigned>;

Config with_kept_vcs(unsigned vcs, Switching switching = Switching::kWormhole) {
  return {.router = {.switching = switching, .vcs = vcs, .vc_choice = VcChoice::kKept}};
}

TEST(ExportedStreams, KeepTheirOrderAndTid) {
  StreamCheck check(Hypercube(2), with_kept_vcs(2));
  for (unsigned packet = 0; packet < 200; ++packet) check.send(0, 3, 0, 4 + packet * 7 % 4 * 8);
  EXPECT_EQ(check.run().streams.at({0, 3, 0}).size(), 200U);
}

TEST(ExportedStreams, GiveTheBytesThatWereSentAndTheirSender) {
  StreamCheck check(Hypercube(2), {});
  for (const NodeId source : {0, 1, 3}) check.send(source, 3, 1, 5);
  EXPECT_EQ(check.run().streams.at({1, 3, 1}).at(0).size(), 5U);
}

TEST(ExportedStreams, DropAPacketThatFitsNoBufferAndSaySo) {
  for (const Switching switching : {Switching::kCutThrough, Switching::kStoreAndForward}) {
    StreamCheck check(Hypercube(2), with_kept_vcs(2, switching));
    for (unsigned round = 0; round < 10; ++round) {
      for (const unsigned beats : {8, 15, 5, 6, 1, 17}) check.send(0, 3, 0, 4 * beats);
    }
    EXPECT_EQ(check.run().errors, (ErrorCounts{{"too_long 0", 40}}));
  }
}

TEST(ExportedStreams, DropAPacketForNoNodeOrForASwitchAndSaySo) {
  const auto star = make_switched_graph("star", {{0, 3}, {1, 3}, {2, 3}}, {3, {0, 1, 2}});
  const auto row = make_topology("mesh:3");
  for (const Topology* topology : {star.get(), row.get()}) {
    StreamCheck check(*topology, {});
    for (const NodeId target : {2, 3, 1, 3, 2}) check.send(1, target, 0, 9);
    EXPECT_EQ(check.run().errors, (ErrorCounts{{"no_target 1", 2}}));
  }
}

TEST(ExportedStreams, MarkAPacketThatLacksBytesWithinOrChangesItsStream) {
  StreamCheck check(Hypercube(2), {});
  for (unsigned packet = 0; packet < 4; ++packet) check.send(0, 3, 0, 12);
  check.fabric.script[1].keep = "0111";
  check.fabric.script[4].id = 1;
  check.fabric.script[8].aside = 2;
  auto& packets = check.expected.streams.at({0, 3, 0});
  packets.erase(packets.begin(), packets.begin() + 3);
  check.expected.errors = {{"malformed 0", 3}, {"damaged 3", 3}};
  check.run();
}

std::unique_ptr<Topology> network_to_export(std::uint64_t seed, Random& random) {
  const auto names = std::to_array({"cube:2", "torus:5", "bh:2,1,2", ""});
  const std::string name = names[seed % names.size()];
  auto network = name.empty() ? random_switched_graph(random) : make_topology(name, 2);
  while (network->node_count() > 7) network = random_switched_graph(random);
  return random.chance(0.3) ? with_random_links(std::move(network), random) : std::move(network);
}

// Within what Icarus runs in a second or two.
Config config_to_export(const Topology& topology, std::uint64_t seed, Random& random) {
  Config config = random_config(random);
  config.router.switching = static_cast<Switching>((seed + seed / 4) % 4);
  config.router.vcs =
      std::max(one_of(random, {1U, 2U, 3U, 4U}), 1U + topology.routes_take_classes());
  config.router.vc_choice = VcChoice::kKept;
  if (topology.port_count() > 3) config.router.vc_allocator = VcAllocator::kCombined;
  config.router.flit_bytes = std::min(config.router.flit_bytes, 9U);
  if (config.router.buffers_whole_packets()) config.router.buffer_flits = 10 + random.below(6);
  config.link.cycles = std::min(config.link.cycles, 5U);
  config.node.max_packet_flits = 0;
  return config;
}

// The label and the trailer are flits like any other, and a stored packet sets out once it is
// whole.
void expect_models_cycles(StreamCheck& check, const Topology& topology, const Config& config) {
  constexpr unsigned kBeats = 3;
  const NodeId target = topology.endpoint_count() / 2;
  const ScriptedPacket packet{.cycle = config.router.buffers_whole_packets() ? kBeats : 0,
                              .route = topology.route(0, target),
                              .payload_flits = check.fabric.size("LabelFlits") + kBeats + 1};
  check.send(0, target, 1, kBeats * config.router.flit_bytes);
  const std::vector<ScriptedFabric::Beat> beats = check.run(0, 0).beats;
  ASSERT_EQ(beats.size(), kBeats);
  EXPECT_EQ(beats.back().cycle, run_script(topology, config, {packet}).delivered.at(0));
}

TEST(ExportedStreams, ArriveWholeAndInOrderOnRandomFabrics) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto topology = network_to_export(seed, random);
    const Config config = config_to_export(*topology, seed, random);
    StreamCheck check(*topology, config);
    expect_models_cycles(check, *topology, config);

    const unsigned targets = 1U << check.fabric.size("DestBits");
    const unsigned ids = 1U << check.fabric.size("VcBits");
    for (unsigned burst = 0; burst < 16; ++burst) {
      const NodeId source = random.below(topology->endpoint_count());
      const NodeId target = random.chance(0.4) ? 0 : random.below(targets);
      const unsigned id = random.below(ids);
      for (auto packets = 1 + random.below(4); packets > 0; --packets) {
        const unsigned most_beats = one_of(random, {1U, 4U, 20U});
        check.send(source, target, id, 1 + random.below(most_beats * config.router.flit_bytes));
      }
    }
    const unsigned pause_percent = one_of(random, {0U, 30U});
    check.run(pause_percent, one_of(random, {0U, 30U, 70U}));
  }
}

// On a 1-cube: link 0, then the end mark. The target sees that flit as 0.
constexpr unsigned kHeaderOverOneLink = 0b11'01;

TEST(RawFabric, GivesAPacketTheLengthThatItClaimsAndSaysSo) {
  for (const Switching switching : {Switching::kCutThrough, Switching::kStoreAndForward}) {
    ScriptedFabric fabric(Hypercube(1),
                          {.router = {.flit_bytes = 1, .buffer_flits = 5, .switching = switching}},
                          ScriptedFabric::Top::kRaw);
    for (const unsigned claimed : {4, 2, 0, 6, 3}) {
      fabric.add(0, {kHeaderOverOneLink, 7, 8}, 0, claimed);
    }
    const ScriptedFabric::Outcome outcome = fabric.run(20, 20);
    EXPECT_EQ(outcome.streams.at({0, 1, 0}),
              (std::vector<ScriptedFabric::Bytes>{{0, 7, 8, 8}, {0, 7}, {0, 7, 8}}));
    EXPECT_EQ(outcome.errors, (ErrorCounts{{"wrong_length 0", 1 + 1 + 3 + 3}}));
  }
}

TEST(RawFabric, DiscardsWhatIsSentToAPortWithNoLinkAndSaysSo) {
  for (const Switching switching : {Switching::kWormhole, Switching::kCircuit}) {
    ScriptedFabric fabric(*make_topology("mesh:2"),
                          {.router = {.flit_bytes = 1, .buffer_flits = 2, .switching = switching}},
                          ScriptedFabric::Top::kRaw);
    fabric.add(0, {0b11'01'01, 1, 2, 3, 4, 5}, 0, 0);
    fabric.add(0, {kHeaderOverOneLink, 7}, 0, 0);
    const ScriptedFabric::Outcome outcome = fabric.run(0, 0);
    EXPECT_EQ(outcome.streams.at({0, 1, 0}), (std::vector<ScriptedFabric::Bytes>{{0, 7}}));
    EXPECT_EQ(outcome.errors, (ErrorCounts{{"no_link 1", 6}}));
  }
}

TEST(RawFabric, ReportsAHeaderThatEndsWhereNoPacketCanLeave) {
  const auto star = make_switched_graph("star", {{0, 2}, {1, 2}}, {2, {0, 1}});
  const auto pair = make_topology("cube:1");
  for (const Topology* topology : {star.get(), pair.get()}) {
    ScriptedFabric fabric(*topology, {.router = {.flit_bytes = 1}}, ScriptedFabric::Top::kRaw);
    fabric.add(0, {0b11}, 0, 0);
    const NodeId router = topology->router_of(0);
    EXPECT_EQ(fabric.run(0, 0).errors, (ErrorCounts{{fmt::format("no_link {}", router), 1}}));
  }
}

}  // namespace
}  // namespace flitcube
