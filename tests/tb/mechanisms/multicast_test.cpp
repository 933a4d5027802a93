#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "sw/routing/multicast.h"
#include "tb/experiment/scope.h"
#include "tests/support/networks.h"
#include "tests/support/random_config.h"
#include "tests/support/refusal.h"
#include "tests/support/scripted_run.h"
#include "tests/tb/mechanisms/loads.h"

namespace flitcube {
namespace {

struct Cast {
  Cycle cycle = 0;
  NodeId source = 0;
  std::vector<NodeId> targets;
  std::uint32_t payload_flits = 0;
};

// When each cast, by its index, reached each node.
using Copies = std::multimap<std::pair<std::uint64_t, NodeId>, Cycle>;

class Caster final : public Workload {
 public:
  // `casts` have cycles that rise.
  Caster(const std::vector<Cast>& casts, Copies& copies) : casts_(casts), copies_(copies) {}

  void start(Scope& scope) override {
    scope_ = &scope;
    for (const Cast& cast : casts_) scope.wake_at(cast.cycle);
  }
  void on_wake(Cycle now) override {
    for (; next_ < casts_.size() && casts_[next_].cycle <= now; ++next_) {
      const Cast& cast = casts_[next_];
      scope_->multicast(cast.source, cast.targets, cast.payload_flits, next_);
    }
  }
  void on_delivery(const Delivery& delivery) override {
    copies_.emplace(std::pair(delivery.label, delivery.target), delivery.delivered);
  }

 private:
  const std::vector<Cast>& casts_;
  Copies& copies_;
  Scope* scope_ = nullptr;
  std::size_t next_ = 0;
};

Results run_casts(Experiment experiment, const std::vector<Cast>& casts, Copies& copies) {
  experiment.add({"casts", [&] { return std::make_unique<Caster>(casts, copies); }});
  return run(experiment);
}

Cycle cycles_of(const char* name, const RouterConfig& router, const Cast& cast) {
  Copies copies;
  const Results results =
      run_casts(experiment_on(*make_topology(name), {.router = router}), {cast}, copies);
  EXPECT_TRUE(results.ok());
  EXPECT_EQ(copies.size(), cast.targets.size());
  return results[figures::kCycles];
}

std::vector<NodeId> nodes_from(NodeId first, NodeId count) {
  std::vector<NodeId> nodes(count);
  std::iota(nodes.begin(), nodes.end(), first);
  return nodes;
}

TEST(Multicast, ToARowOfAMeshTakesAsLongAsOneSendToItsFarEnd) {
  for (const Ports ports : {Ports::kAll, Ports::kOne}) {
    for (const NodeId first : {0, 24, 56}) {
      const Cast row{0, 0, nodes_from(first + 1, 7), 1024};
      const Cycle one = cycles_of("mesh:8x8", {.ports = ports}, {0, 0, {first + 7}, 1024});
      EXPECT_LE(100 * cycles_of("mesh:8x8", {.ports = ports, .multicast = true}, row), 105 * one);
      EXPECT_GT(cycles_of("mesh:8x8", {.ports = ports}, row), 6 * one);
    }
  }
}

TEST(Multicast, ToAWholeCubeSpreadsOverAllPorts) {
  const Cycle one = cycles_of("cube:5", {}, {0, 0, {31}, 1024});
  EXPECT_LT(100 * cycles_of("cube:5", {.multicast = true}, {0, 0, nodes_from(1, 31), 1024}),
            105 * one);
}

std::vector<Cast> random_casts(const Topology& network, std::uint32_t most_flits, Random& random) {
  std::vector<Cast> casts;
  for (Cycle cycle = 0; casts.size() < 40; cycle += random.below(6)) {
    std::vector<NodeId> targets = nodes_from(0, network.endpoint_count());
    random.shuffle(targets);
    targets.resize(1 + random.below(targets.size()));
    casts.push_back({cycle, static_cast<NodeId>(random.below(network.endpoint_count())), targets,
                     static_cast<std::uint32_t>(random.below(most_flits + 1))});
  }
  return casts;
}

TEST(Multicast, AmongOtherTrafficDeliversEachCopyOnceAndNeverDeadlocks) {
  for (std::uint64_t seed = 0; seed < 48 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = with_mechanisms(random_config(random), random);
    config.router.multicast = true;
    config.router.switching = static_cast<Switching>(seed % 4);
    config.router.vcs = std::min(config.router.vcs, 3U);
    config.node.max_packet_flits = 0;
    const bool is_whole = config.router.buffers_whole_packets();
    if (is_whole) config.router.buffer_flits = 12;
    const char* const name = one_of(random, {"cube:4", "mesh:4x3", "torus:4x3", "bh:2,2,2", ""});
    const auto network = *name == 0           ? random_switched_graph(random)
                         : random.chance(0.2) ? with_random_failures(name, 1, random)
                                              : make_topology(name, config.router.vcs);
    Experiment experiment = experiment_on(*network, config, {.eject_stall = 0.2});
    TrafficSpec other = load_of(0.1, 9, kMaxTrafficCycles);
    other.warmup = 0;
    other.fanout = random.chance(0.5) ? 2 : 1;
    experiment.add(traffic_in(random.below(config.router.vnets), "other", other, *network));

    const std::vector<Cast> casts = random_casts(*network, is_whole ? 4 : 20, random);
    Copies copies;
    EXPECT_THAT(run_casts(experiment, casts, copies)[figures::kFailedChecks], testing::IsEmpty());
    std::size_t expected = 0;
    for (std::size_t index = 0; index < casts.size(); ++index) {
      for (const NodeId target : casts[index].targets) EXPECT_EQ(copies.count({index, target}), 1U);
      expected += casts[index].targets.size();
    }
    EXPECT_EQ(copies.size(), expected);
    if (seed % 7 != 0) continue;
    Copies on_pins;
    experiment.config.engine = Engine::kPins;
    EXPECT_THAT(run_casts(experiment, casts, on_pins)[figures::kFailedChecks], testing::IsEmpty());
    EXPECT_EQ(on_pins, copies);
  }
}

// Each holds the ejection channel at which the other must leave a copy.
TEST(Multicast, TwoThatMeetDeadlockOnOnePortRoutersAloneAndTheCheckKnowsIt) {
  const auto line = make_topology("mesh:4");
  std::vector<ScriptedPacket> script{{0, 0, line->route(0, 3), 50}, {0, 3, line->route(3, 0), 50}};
  for (ScriptedPacket& packet : script)
    packet.route[1].drops_copy = packet.route[2].drops_copy = true;
  for (const Ports ports : {Ports::kAll, Ports::kOne}) {
    const ScriptedRun run =
        run_script(*line, {.router = {.ports = ports, .multicast = true}}, script);
    ChannelDependencies graph(*line, 1, ports == Ports::kOne);
    for (const ScriptedPacket& packet : script) graph.add(packet.source, packet.route);
    EXPECT_EQ(run.verdict.ok(), ports == Ports::kAll);
    EXPECT_EQ(graph.cycle().has_value(), ports == Ports::kOne);
  }
  EXPECT_REFUSED(run_script(*line, {}, script), "needs router.multicast");
}

TEST(Multicaster, ReachesEachTargetOnceAndKeepsAllRoutesFreeOfCycles) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const unsigned vcs = 1 + random.below(2);
    const bool has_one_port = random.chance(0.5);
    const auto network = make_topology(one_of(random, {"cube:4", "mesh:5x4", "torus:5x4"}), vcs);
    ChannelDependencies all(*network, vcs, has_one_port);
    all.add_all_routes(*network);
    Multicaster multicaster(*network, all, true);
    for (Cast& cast : random_casts(*network, 100, random)) {
      std::vector<Branch> direct;
      for (const NodeId to : cast.targets) direct.push_back({to, network->route(cast.source, to)});
      std::vector<NodeId> reached;
      const MulticastCosts costs{.busy_cycles = cast.payload_flits, .most_hops = 9};
      for (const auto& [target, route] : multicaster.merge(cast.source, direct, costs)) {
        const std::vector<NodeId> nodes = network->nodes_on(cast.source, route);
        for (std::size_t hop = 0; hop < route.size(); ++hop) {
          if (route[hop].drops_copy) reached.push_back(nodes[hop]);
        }
        reached.push_back(target);
        EXPECT_EQ(nodes.back(), target);
        EXPECT_LE(route.size(), costs.most_hops);
        all.add(cast.source, route);
      }
      EXPECT_THAT(reached, testing::UnorderedElementsAreArray(cast.targets));
    }
    EXPECT_FALSE(all.cycle()) << seed;
  }
}

TEST(Fanout, MakesTheSameRequestsWithAndWithoutTheHardware) {
  const auto network = make_topology("mesh:5x5");
  TrafficSpec spec = load_of(0.01, 8, 4000);
  spec.fanout = 12;
  const auto results = [&](bool multicast) {
    return run_one(experiment_on(*network, {.router = {.multicast = multicast}}),
                   traffic_in(0, "t", spec, *network));
  };
  const Results merged = results(true);
  const Results copied = results(false);
  EXPECT_EQ(merged[figures::kMeasuredPackets], copied[figures::kMeasuredPackets]);
  EXPECT_EQ(merged[figures::kHopsMean], copied[figures::kHopsMean]);
  EXPECT_LT(merged[figures::kLatency][figures::kMean],
            0.7 * copied[figures::kLatency][figures::kMean]);
  EXPECT_LT(merged[figures::kFlitHops], copied[figures::kFlitHops] * 3 / 4);
}

}  // namespace
}  // namespace flitcube
