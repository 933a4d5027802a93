#include "models/engines/fabric_module.h"

#include <gmock/gmock.h>
#include <sysc/kernel/sc_dynamic_processes.h>

#include "models/pins/kernel.h"
#include "sw/topology/kinds/hypercube.h"
#include "tb/checkers/verdict.h"
#include "tests/support/random_config.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

// Sends packets at random, and answers each once.
class Chatter final : public Workload {
 public:
  explicit Chatter(Fabric& fabric) : fabric_(fabric) {
    for (const Cycle cycle : {0, 0, 0, 0, 1, 1, 2, 3, 3, 3, 700}) fabric.wake_at(cycle, *this);
  }

  void on_wake(Cycle /*now*/) override { send(random_.below(4), 1); }
  void on_delivery(const Delivery& delivery) override {
    deliveries.push_back(delivery.delivered);
    if (delivery.label != 0) send(delivery.target, 0);
  }

  std::vector<Cycle> deliveries;

 private:
  void send(NodeId source, std::uint64_t label) {
    const auto target = static_cast<NodeId>(random_.below(fabric_.topology().node_count()));
    fabric_.inject(*this, {source, target, fabric_.topology().route(source, target), 3, label});
  }

  Fabric& fabric_;
  Random random_{1};
};

struct UsersDesign {
  UsersDesign(const Topology& topology, const Config& config, const FabricOptions& options = {})
      : network("network", topology, config, options), chatter(network.fabric()) {
    network.clk_i(clock);
  }

  Verdict run() {
    Verdict verdict;
    sc_core::sc_spawn([&] {
      verdict = judge(network.fabric(), network.wait_for_end());
      sc_core::sc_pause();
    });
    sc_core::sc_start();
    return verdict;
  }

  Kernel kernel;
  Kernel::Scope scope{kernel};
  sc_core::sc_clock clock{"clock", 2.5, sc_core::SC_NS};
  FabricModule network;
  Chatter chatter;
};

void expect_cycles_of_fast(const Topology& topology, Config config) {
  UsersDesign design(topology, config);
  const Verdict verdict = design.run();
  EXPECT_THAT(verdict.failures, testing::IsEmpty());

  config.engine = Engine::kFast;
  Fabric fabric(topology, config);
  const Chatter chatter(fabric);
  fabric.run();
  EXPECT_EQ(chatter.deliveries.size(), 22);
  EXPECT_EQ(design.chatter.deliveries, chatter.deliveries);
  EXPECT_EQ(verdict.counters.blocked_cycles, fabric.counters().blocked_cycles);
}

TEST(FabricModule, TakesTheCyclesOfTheOtherEnginesOnTheUsersClock) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    expect_cycles_of_fast(Hypercube(2), random_config(random));
  }
}

TEST(FabricModule, HoldsTheRtlInLockstep) {
  expect_cycles_of_fast(Hypercube(4), {.engine = Engine::kCosim});
}

TEST(FabricModule, CountsIdleCyclesToo) {
  const Hypercube cube(2);
  UsersDesign design(cube, {});
  sc_core::sc_start(2.5 * 5000, sc_core::SC_NS);
  EXPECT_EQ(design.network.fabric().now(), 5000);
}

TEST(FabricModule, EndsAtAFault) {
  const Hypercube cube(2);
  UsersDesign design(cube, {}, {.fault = Fault{Fault::Kind::kCorruptFlit, {0, 0}, 2}});
  EXPECT_THAT(design.run().failures, testing::ElementsAre(testing::HasSubstr("differs")));
  sc_core::sc_start(100, sc_core::SC_NS);
  EXPECT_EQ(design.network.fabric().errors().size(), 1);
}

TEST(FabricModule, RefusesToBeRunWithoutItsClock) {
  const Hypercube cube(2);
  UsersDesign design(cube, {});
  EXPECT_REFUSED(design.network.fabric().run(), "wait_for_end");
}

}  // namespace
}  // namespace flitcube
