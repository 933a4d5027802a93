// Your own tests, with flitcube's checkers as the judge.

#include <flitcube/flitcube.h>
#include <gtest/gtest.h>

#include <vector>

using namespace flitcube;

// Sends one long packet along each path of a square, all at once.
Verdict verdict_on(const std::vector<std::vector<NodeId>>& paths, const FabricOptions& options = {},
                   const Config& config = {}) {
  const auto square = make_topology("cube:2");
  Fabric fabric(*square, config, options);
  Workload sender;
  for (const std::vector<NodeId>& path : paths) {
    const Route route = square->route_through(path);
    fabric.inject(
        sender,
        {.source = path.front(), .target = path.back(), .route = route, .payload_flits = 99});
  }
  Verdict verdict = judge(fabric, fabric.run());
  require_no_blocking(verdict);
  return verdict;
}

TEST(MyRoutes, NeverBlock) {
  const Verdict verdict = verdict_on({{0, 1, 3}, {0, 2, 3}, {3, 1, 0}, {3, 2, 0}});
  EXPECT_TRUE(verdict.ok()) << verdict.failures.front();
}

TEST(MyRoutes, DeadlockIfAllTurnTheSameWay) {
  const Verdict verdict = verdict_on({{0, 1, 3}, {1, 3, 2}, {3, 2, 0}, {2, 0, 1}});
  EXPECT_EQ(verdict.deadlock.size(), 4U);
}

TEST(MyRoutes, CannotHideACorruptFlit) {
  const Fault fault = {.kind = Fault::Kind::kCorruptFlit, .channel = {0, 0}, .index = 50};
  EXPECT_FALSE(verdict_on({{0, 1, 3}}, {.fault = fault}, {.engine = Engine::kPins}).ok());
}
