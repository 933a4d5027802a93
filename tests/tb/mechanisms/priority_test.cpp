#include <gmock/gmock.h>

#include "tests/support/refusal.h"
#include "tests/support/scripted_run.h"
#include "tests/tb/mechanisms/loads.h"

namespace flitcube {
namespace {

// The 99.9th percentile of light traffic in virtual network 1, beside `bulk_rate` in network 0.
double urgent_tail(const RouterConfig& router, double bulk_rate) {
  const auto network = make_topology("cube:4");
  Experiment experiment = experiment_on(*network, {.router = router});
  experiment.add(traffic_in(1, "urgent", load_of(0.03, 3, 4000), *network));
  if (bulk_rate > 0) experiment.add(traffic_in(0, "bulk", load_of(bulk_rate, 64, 4000), *network));
  const Results results = run(experiment);
  EXPECT_TRUE(results.ok());
  EXPECT_TRUE(bulk_rate == 0 || results.workload("bulk")[figures::kSaturated]);
  return static_cast<double>(results.workload("urgent")[figures::kLatency][figures::kP999]);
}

TEST(Priority, KeepsUrgentTrafficAsFastAsAloneBesideSaturatingBulk) {
  for (const Ports ports : {Ports::kAll, Ports::kOne}) {
    for (const Crossbar crossbar : {Crossbar::kPerVc, Crossbar::kPerInput}) {
      RouterConfig router{.ports = ports, .crossbar = crossbar, .vnets = 2};
      const double rate = ports == Ports::kAll ? 2.5 : 1.2;
      const double alone = urgent_tail(router, 0);
      EXPECT_GT(urgent_tail(router, rate), alone);
      router.priority = VnetPriority::kStrict;
      EXPECT_EQ(urgent_tail(router, rate), alone);
    }
  }
}

// A packet of 11 flits in network 0 meets one of 1,001 in network 1, at its source or at a link.
Cycle low_packet_delivered(VnetPriority priority, unsigned limit, NodeId rival) {
  const auto network = make_topology("mesh:3");
  const Config config{.router = {.vnets = 2, .priority = priority, .starvation_limit = limit}};
  const ScriptedRun run =
      run_script(*network, config,
                 {{20, 1, network->route(1, 2), 10}, {0, rival, network->route(rival, 2), 1000}},
                 {.accounts = 2, .vnets = {0, 1}});
  EXPECT_TRUE(run.verdict.ok());
  return run.delivered[0];
}

TEST(Priority, StarvesALowerNetworkOnlyWithoutALimit) {
  for (const NodeId rival : {0, 1}) {
    EXPECT_LT(low_packet_delivered(VnetPriority::kNone, 0, rival), 50U);
    EXPECT_GT(low_packet_delivered(VnetPriority::kStrict, 0, rival), 1000U);
    // Each flit gives way for the limit, and then waits for its turn at most.
    EXPECT_THAT(low_packet_delivered(VnetPriority::kStrict, 15, rival),
                testing::AllOf(testing::Gt(20U + 11 * 15), testing::Lt(20U + 13 * 17)));
  }
}

TEST(VirtualNetworks, LeaveALoneWorkloadItsCyclesInAnyOfThem) {
  const auto network = make_topology("mesh:4x3");
  const auto latency = [&](unsigned vnets, std::uint8_t vnet) {
    const Config config{.router = {.vcs = 2, .arbiter = Arbiter::kLeastRecent, .vnets = vnets}};
    return run_one(
        experiment_on(*network, config),
        traffic_in(vnet, "t", load_of(0.4, 5, 500), *network))[figures::kLatency][figures::kMean];
  };
  EXPECT_EQ(latency(3, 0), latency(1, 0));
  EXPECT_EQ(latency(3, 2), latency(1, 0));
  EXPECT_REFUSED(latency(3, 3), "there is no virtual network 3");
}

TEST(VirtualNetworks, GiveRequestsAndRepliesTheirOwnResults) {
  const auto network = make_topology("cube:3");
  TrafficSpec spec = load_of(1, 8, 2000);
  spec.kinds[0].reply_flits = 8;
  spec.reply_vnet = 2;
  const Config config{.router = {.vnets = 3, .priority = VnetPriority::kStrict}};
  const Results own = run_one(experiment_on(*network, config), traffic_in(0, "t", spec, *network));
  ASSERT_EQ(own[figures::kVnets].entries().size(), 2U);
  const auto& requests = std::get<Results>(own[figures::kVnets].find("0")->value);
  const auto& replies = std::get<Results>(own[figures::kVnets].find("2")->value);
  EXPECT_EQ(requests[figures::kVnetPackets], replies[figures::kVnetPackets]);
  EXPECT_EQ(2 * requests[figures::kVnetPackets], own[figures::kMeasuredPackets]);
  EXPECT_LT(replies[figures::kLatency][figures::kMean] + 5,
            requests[figures::kLatency][figures::kMean]);
}

// Buffers of one flit leave each virtual channel a quarter of a link.
TEST(VirtualNetworks, AddTheirBuffersToTheSaturationBound) {
  const auto network = make_topology("cube:2");
  const auto bound = [&](std::uint8_t reply_vnet, unsigned buffer_flits) {
    TrafficSpec spec = load_of(0.01, 4, 100);
    spec.kinds[0].reply_flits = 4;
    spec.reply_vnet = reply_vnet;
    const Config config{.router = {.buffer_flits = buffer_flits, .vnets = 2}};
    return run_one(experiment_on(*network, config),
                   traffic_in(0, "t", spec, *network, "bitcomp"))[figures::kSaturationBound];
  };
  EXPECT_DOUBLE_EQ(bound(1, 1), 2 * bound(0, 1));
  EXPECT_DOUBLE_EQ(bound(1, 8), bound(0, 8));
}

}  // namespace
}  // namespace flitcube
