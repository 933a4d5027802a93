#include "tb/migration/move_pairs.h"

#include <map>
#include <numeric>

#include "sw/base/random.h"
#include "sw/compaction/free_space.h"

namespace flitcube {
namespace {

std::map<Shape, std::vector<Partition>> partitions_by_shape(const Geometry& geometry) {
  std::map<Shape, std::vector<Partition>> groups;
  for (const Partition& partition : all_partitions(geometry)) {
    groups[shape_of(partition)].push_back(partition);
  }
  return groups;
}

Partition random_subcube(unsigned dimensions, unsigned star_count, Random& random) {
  std::vector<unsigned> order(dimensions);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  Dimensions stars = 0;
  for (unsigned star = 0; star < star_count; ++star) stars |= Dimensions{1} << order[star];
  return {Subcube(static_cast<NodeId>(random.below(NodeId{1} << dimensions)), stars)};
}

// A large cube has too many subcubes to list.
std::pair<Partition, Partition> random_subcubes(unsigned dimensions, Random& random) {
  unsigned stars = 0;
  for (unsigned symbol = 0; symbol < dimensions; ++symbol) stars += random.below(3) == 0 ? 1 : 0;
  const Partition from = random_subcube(dimensions, stars, random);
  return {from, random_subcube(dimensions, stars, random)};
}

}  // namespace

std::uint64_t count_pairs(const Geometry& geometry) {
  std::uint64_t pairs = 0;
  if (!geometry.is_hypercube()) {
    for (const auto& [shape, group] : partitions_by_shape(geometry)) {
      pairs += group.size() * (group.size() - 1);
    }
    return pairs;
  }
  const unsigned dimensions = geometry.address_bits();
  std::uint64_t star_choices = 1;
  for (unsigned stars = 0; stars < dimensions; ++stars) {
    const std::uint64_t subcubes = star_choices << (dimensions - stars);
    pairs += subcubes * (subcubes - 1);
    star_choices = star_choices * (dimensions - stars) / (stars + 1);
  }
  return pairs;
}

void for_each_pair(const Geometry& geometry, const PairVisitor& visit) {
  for (const auto& [shape, group] : partitions_by_shape(geometry)) {
    for (const Partition& from : group) {
      for (const Partition& to : group) {
        if (from != to) visit(from, to);
      }
    }
  }
}

void for_random_pairs(const Geometry& geometry, std::uint64_t count, std::uint64_t seed,
                      const PairVisitor& visit) {
  if (count_pairs(geometry) == 0) return;
  Random random(seed);
  const bool listed = !geometry.is_hypercube();
  const auto all = listed ? all_partitions(geometry) : std::vector<Partition>{};
  const auto groups = listed ? partitions_by_shape(geometry) : decltype(partitions_by_shape({})){};
  const auto draw = [&]() -> std::pair<Partition, Partition> {
    if (!listed) return random_subcubes(geometry.address_bits(), random);
    const Partition& from = all[random.below(all.size())];
    const std::vector<Partition>& places = groups.at(shape_of(from));
    return {from, places[random.below(places.size())]};
  };
  while (count > 0) {
    const auto [from, to] = draw();
    if (from == to) continue;
    visit(from, to);
    --count;
  }
}

}  // namespace flitcube
