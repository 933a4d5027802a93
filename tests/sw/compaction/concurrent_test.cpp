#include "sw/compaction/concurrent.h"

#include <gmock/gmock.h>

#include <map>

#include "sw/compaction/cut_bound.h"
#include "sw/topology/make_topology.h"
#include "tests/support/layouts.h"

namespace flitcube {
namespace {

// A channel carries a byte a cycle.
SendTiming plain_timing() {
  return {[](std::size_t hops, ByteCount bytes) { return Cycle{10} + 2 * hops + bytes; },
          [](ByteCount bytes) { return Cycle{bytes} / 16; }};
}

// A link's port; or past the ports, a one-port node's injection and ejection.
using Resource = std::pair<NodeId, unsigned>;
using Interval = std::pair<Cycle, Cycle>;

bool covers_image(const PlannedImage& image) {
  std::vector<PlannedSend> sends = image.sends;
  std::ranges::sort(sends, {}, &PlannedSend::offset);
  ByteCount covered = 0;
  for (const PlannedSend& send : sends) {
    if (send.offset != covered || send.bytes == 0) return false;
    covered += send.bytes;
  }
  return covered == image.bytes;
}

// The first promise that `plan` breaks, or "".
std::string broken_promise(const Topology& topology, const ConcurrentPlan& plan,
                           const SendTiming& timing) {
  std::map<Resource, std::vector<Interval>> bookings;
  std::map<NodeId, Cycle> vacated;
  for (const PlannedImage& image : plan.move.images) {
    if (!covers_image(image)) return "an image is not covered";
    for (const PlannedSend& send : image.sends) {
      const std::vector<NodeId> nodes = topology.nodes_on(image.from, send.route);
      if (nodes.back() != image.to) return "a route goes astray";
      const Interval span{send.delay,
                          send.delay + timing.send_cycles(nodes.size() - 1, send.bytes)};
      if (span.second > plan.cycles_at_most) return "a send ends late";
      vacated[image.from] = std::max(vacated[image.from], span.second);
      for (std::size_t hop = 0; hop < send.route.size(); ++hop) {
        bookings[{nodes[hop], send.route[hop].port}].push_back(span);
      }
      if (!timing.one_port) continue;
      bookings[{image.from, kMaxPorts}].push_back(span);
      bookings[{image.to, kMaxPorts + 1}].push_back(span);
    }
  }
  for (auto& [resource, spans] : bookings) {
    std::ranges::sort(spans);
    const auto overlap = [](Interval early, Interval late) { return late.first < early.second; };
    if (std::ranges::adjacent_find(spans, overlap) != spans.end()) return "booked twice";
  }
  for (const PlannedImage& image : plan.move.images) {
    for (const PlannedSend& send : image.sends) {
      if (image.place_is_free_in_time && send.delay < vacated[image.to]) return "overwritten";
    }
  }
  return "";
}

TEST(ConcurrentPlan, BooksNoChannelTwiceAndOverwritesNothing) {
  std::vector<std::unique_ptr<Topology>> networks;
  for (const char* name : {"cube:5", "bh:4,3,2", "bh:3,2,4", "bh:2,2,8"}) {
    networks.push_back(make_topology(name));
  }
  networks.push_back(without_links(make_topology("cube:4"), {{0, 1}, {0, 2}, {0, 4}, {8, 9}}));
  Random random(1);
  for (unsigned trial = 0; trial < 150; ++trial) {
    const Topology& topology = *networks[trial % networks.size()];
    const CompactionNetwork wiring(topology);
    Layout layout = random_layout(wiring.geometry, random, trial % 23, 16, Subcubes::kAny);
    for (Job& job : layout) job.bytes = random.below(ByteCount{1} << random.below(18));
    const Targets targets = packed_targets(wiring.geometry, layout);
    SendTiming timing = plain_timing();
    timing.one_port = trial % 4 == 0;
    const ConcurrentPlan plan = plan_concurrent(wiring, layout, targets, timing, trial % 3 != 0);
    EXPECT_EQ(broken_promise(topology, plan, timing), "") << topology.name();
    EXPECT_GE(plan.cycles_at_most, cut_load(wiring, layout, targets)) << topology.name();
  }
}

TEST(ConcurrentPlan, IsCaughtIfASendStartsEarly) {
  const auto cube = make_topology("cube:2");
  const PlannedSend send{cube->route(0, 1), 0, 100};
  ConcurrentPlan plan{
      {{{0, 1, 100, {send}}, {2, 1, 100, {{cube->route_through({2, 0, 1}), 0, 100, 111}}}}}, 1000};
  EXPECT_EQ(broken_promise(*cube, plan, plain_timing()), "booked twice");
  ++plan.move.images[1].sends[0].delay;
  EXPECT_EQ(broken_promise(*cube, plan, plain_timing()), "");
}

TEST(ConcurrentPlan, SendsEachImageWholeUnlessItMaySplitThem) {
  const auto cube = make_topology("cube:4");
  const CompactionNetwork wiring(*cube);
  const Layout layout = layout_at(wiring.geometry, {"111*", "1000"}, 10'000);
  const Targets targets = packed_targets(wiring.geometry, layout);
  for (const bool splits : {false, true}) {
    const ConcurrentPlan plan = plan_concurrent(wiring, layout, targets, plain_timing(), splits);
    ASSERT_EQ(plan.move.images.size(), 3);
    for (const PlannedImage& image : plan.move.images) EXPECT_EQ(image.sends.size() > 1, splits);
  }
}

TEST(ConcurrentPlan, TakesNoDetourThatAHeaderCannotHold) {
  const auto cube = make_topology("cube:4");
  const CompactionNetwork wiring(*cube);
  const Layout layout = layout_at(wiring.geometry, {"1100"}, 10'000);
  SendTiming timing = plain_timing();
  timing.max_hops = 3;
  const ConcurrentPlan plan =
      plan_concurrent(wiring, layout, packed_targets(wiring.geometry, layout), timing, true);
  ASSERT_FALSE(plan.move.images.at(0).sends.empty());
  for (const PlannedSend& send : plan.move.images[0].sends) EXPECT_EQ(send.route.size(), 2);
}

TEST(ConcurrentPlan, StaysNearTheCutBoundForAThousandJobs) {
  const auto cube = make_topology("cube:12");
  const CompactionNetwork wiring(*cube);
  Random random(2);
  const Layout layout = random_layout(wiring.geometry, random, 1900, 2, Subcubes::kAligned, 65536);
  ASSERT_GT(layout.size(), 1000);
  const Targets targets = frugal_targets(wiring.geometry, layout);
  EXPECT_LT(plan_concurrent(wiring, layout, targets, plain_timing(), true).cycles_at_most,
            1.5 * cut_load(wiring, layout, targets));
}

TEST(CutBound, IsTheSlowestJobAloneOrTheBusiestCut) {
  const auto cube = make_topology("cube:3");
  const CompactionNetwork wiring(*cube);
  const auto load = [&](const std::vector<std::string>& from, const std::vector<std::string>& to) {
    return cut_load(wiring, layout_at(wiring.geometry, from, 1200),
                    places_of(layout_at(wiring.geometry, to)));
  };
  EXPECT_DOUBLE_EQ(load({"111"}, {"111"}), 0);
  EXPECT_DOUBLE_EQ(load({"111"}, {"000"}), 400);
  EXPECT_DOUBLE_EQ(load({"11*"}, {"10*"}), 600);
  EXPECT_DOUBLE_EQ(load({"100", "101", "110"}, {"000", "001", "010"}), 900);
  // The two directions of a link are two channels.
  EXPECT_DOUBLE_EQ(load({"100", "001"}, {"000", "101"}), 400);
}

}  // namespace
}  // namespace flitcube
