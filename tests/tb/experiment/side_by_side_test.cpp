#include "tb/experiment/side_by_side.h"

#include <gmock/gmock.h>

#include <latch>

#include "sw/base/input_error.h"
#include "sw/topology/kinds/hypercube.h"
#include "tb/workloads/collective/collective.h"
#include "tests/support/experiments.h"

namespace flitcube {
namespace {

Experiment with_threads(unsigned threads, const Config& config = {}) {
  Experiment experiment{std::make_shared<Hypercube>(4), config};
  experiment.threads = threads;
  return experiment;
}

Results lasting(Cycle cycles) { return Results().set(figures::kCycles, cycles); }

TEST(SideBySide, RunsMeetEachOtherAndKeepTheirOwnResults) {
  std::latch all_there(3);
  SideBySide runs(with_threads(3), kNoContext);
  std::vector<SideBySide::Id> ids;
  for (Cycle number = 0; number < 3; ++number) {
    ids.push_back(runs.add([&all_there, number](const Context&) {
      all_there.arrive_and_wait();
      return lasting(number);
    }));
  }
  for (const Cycle number : {2, 0, 1}) EXPECT_EQ(runs.take(ids[number])[figures::kCycles], number);
}

TEST(SideBySide, AnErrorGoesToWhoeverTakesThatRun) {
  SideBySide runs(with_threads(2), kNoContext);
  const auto refused = runs.add([](const Context&) -> Results { throw InputError("no"); });
  const auto fine = runs.add([](const Context&) { return lasting(1); });
  EXPECT_EQ(runs.take(fine)[figures::kCycles], 1U);
  EXPECT_THROW(runs.take(refused), InputError);
}

TEST(SideBySide, RunsThatNobodyWantsAreCancelled) {
  std::atomic<unsigned> cancelled = 0;
  const auto endless = [&](const Context& context) -> Results {
    while (!context.is_cancelled()) std::this_thread::yield();
    ++cancelled;
    throw Cancelled();
  };
  const auto quick = [](const Context&) { return lasting(1); };
  {
    SideBySide runs(with_threads(2), kNoContext);
    const auto dropped = runs.add(endless);
    runs.take(runs.add(quick));
    runs.drop(dropped);
    runs.add(endless);
    // This one can start only once the dropped run has stopped.
    runs.take(runs.add(quick));
    EXPECT_EQ(cancelled, 1U);
  }
  EXPECT_EQ(cancelled, 2U);
}

TEST(SideBySide, WithSystemCRunsStayOnTheOwnersThreadAndStartOnlyWhenNeeded) {
  SideBySide runs(with_threads(4, {.engine = Engine::kPins}), kNoContext);
  std::vector<std::thread::id> threads;
  const auto note_thread = [&](const Context&) {
    threads.push_back(std::this_thread::get_id());
    return Results();
  };
  const auto first = runs.add(note_thread);
  const auto second = runs.add(note_thread);
  runs.put_last(first);
  runs.take(second);
  EXPECT_THAT(threads, testing::ElementsAre(std::this_thread::get_id()));
}

TEST(SideBySide, RunsThatHoldMuchDataGoOneAtATime) {
  const auto at_a_time = [](ByteCount bytes) {
    Experiment experiment = with_threads(4);
    experiment.add(collective_workload("sum", whole_network(*experiment.network),
                                       {Operation::kAllReduce, bytes}, ""));
    return runs_at_a_time(experiment);
  };
  EXPECT_EQ(at_a_time(1 << 10), 4U);
  EXPECT_EQ(at_a_time(1 << 27), 1U);
}

}  // namespace
}  // namespace flitcube
