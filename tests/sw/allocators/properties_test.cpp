#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>

#include "tests/sw/allocators/machine.h"

namespace flitcube {
namespace {

// The hypercubes come first.
constexpr std::size_t kHypercubes = 5;
constexpr std::array<Geometry, 11> kNetworks = {{{1, 0, 1},
                                                 {1, 3, 1},
                                                 {1, 5, 1},
                                                 {1, 8, 1},
                                                 {1, 2, 2},
                                                 {2, 1, 1},
                                                 {2, 3, 1},
                                                 {5, 4, 1},
                                                 {3, 7, 1},
                                                 {3, 2, 2},
                                                 {2, 2, 3}}};

template <typename T>
T any_below(T bound) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(0, bound));
}

// Small jobs are common, so that the machine holds many.
NodeId any_request(const Geometry& geometry) {
  return 1 + any_below(std::max(geometry.node_count() >> any_below(6U), 1U));
}

bool is_idle(const std::vector<int>& holders, const Geometry& geometry, const Partition& place) {
  return std::ranges::all_of(nodes_of(geometry, place),
                             [&](NodeId node) { return holders[node] == 0; });
}

void allocate_any(CheckedMachine& machine) {
  const NodeId nodes = any_request(machine.geometry);
  if (machine.allocate(nodes) != "refused") RC_ASSERT(machine.held.back().size() >= nodes);
}

void release_any(CheckedMachine& machine) {
  if (!machine.held.empty()) machine.release(any_below(machine.held.size()));
}

void compact_any(CheckedMachine& machine) {
  if (*rc::gen::arbitrary<bool>()) {
    return machine.adopt(packed_targets(machine.geometry, machine.layout()));
  }
  auto room =
      make_room(machine.geometry, machine.layout(), any_request(machine.geometry), Subcubes::kAny);
  if (!room) return;
  room->targets.push_back(room->freed);
  machine.adopt(room->targets);
}

void take_any_step(CheckedMachine& machine) {
  const int step = any_below(16);
  if (step < 10) return allocate_any(machine);
  if (step < 15) return release_any(machine);
  compact_any(machine);
}

void require_sound(const CheckedMachine& machine) {
  for (const Partition& partition : machine.held) RC_ASSERT(is_valid(machine.geometry, partition));
  const std::vector<int> holders = machine.holders();
  RC_ASSERT(std::ranges::max(holders) <= 1);
  RC_ASSERT(std::ranges::count(holders, 0) == std::ptrdiff_t{machine.allocator->idle_nodes()});
}

CheckedMachine used_machine(const std::string& allocator, std::size_t networks) {
  CheckedMachine machine(allocator, kNetworks.at(any_below(networks)));
  for (int steps = any_below(50); steps > 0; --steps) {
    take_any_step(machine);
    require_sound(machine);
  }
  return machine;
}

class EveryAllocator : public testing::TestWithParam<std::string> {
 protected:
  static CheckedMachine any_used_machine() {
    const std::string& name = GetParam();
    const bool hypercube_only = name == "buddy" || name == "gray" || name == "complete";
    return used_machine(name, hypercube_only ? kHypercubes : kNetworks.size());
  }
};

TEST_P(EveryAllocator, GrantsValidDisjointPartitionsAndEmptiesIntoOnePiece) {
  EXPECT_TRUE(rc::check([] {
    CheckedMachine machine = any_used_machine();
    while (!machine.held.empty()) release_any(machine);
    RC_ASSERT(machine.allocate(machine.geometry.node_count()) != "refused");
    require_sound(machine);
  }));
}

TEST_P(EveryAllocator, CanHandOutEveryIdleNode) {
  EXPECT_TRUE(rc::check([] {
    CheckedMachine machine = any_used_machine();
    while (machine.allocate(1) != "refused") continue;
    RC_ASSERT(machine.holders() == std::vector<int>(machine.geometry.node_count(), 1));
  }));
}

INSTANTIATE_TEST_SUITE_P(Allocators, EveryAllocator, testing::ValuesIn(allocator_names()),
                         [](testing::TestParamInfo<std::string> name) {
                           std::ranges::replace(name.param, '-', '_');
                           return name.param;
                         });

// For every size: the allocator grants it exactly if one of the places that it `sees` is idle.
void require_no_needless_refusal(CheckedMachine machine, bool (*sees)(const Partition&)) {
  const std::vector<int> holders = machine.holders();
  std::vector<bool> has_place(machine.geometry.node_count() + 1);
  for (const Partition& place : all_partitions(machine.geometry)) {
    if (has_place[place.size()]) continue;
    has_place[place.size()] = sees(place) && is_idle(holders, machine.geometry, place);
  }
  for (const Shape shape : shapes_of(machine.geometry)) {
    const bool granted = machine.allocate(shape.size()) != "refused";
    RC_ASSERT(granted == static_cast<bool>(has_place[shape.size()]));
    require_sound(machine);
    if (granted) machine.release(machine.held.size() - 1);
  }
}

TEST(Complete, NeverRefusesWhileAFittingSubcubeIsFree) {
  EXPECT_TRUE(rc::check([] {
    require_no_needless_refusal(used_machine("complete", kHypercubes),
                                [](const Partition&) { return true; });
  }));
}

TEST(Buddy, NeverRefusesWhileAnAlignedBlockIsFree) {
  EXPECT_TRUE(rc::check(
      [] { require_no_needless_refusal(used_machine("buddy", kHypercubes), is_aligned); }));
}

TEST(BestFit, NeverRefusesWhileAnyShapeOfTheSizeIsFree) {
  EXPECT_TRUE(rc::check(
      [] { require_no_needless_refusal(used_machine("best-fit", kNetworks.size()), is_aligned); }));
}

}  // namespace
}  // namespace flitcube
