#include "sw/compaction/packing.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <tuple>

#include "sw/compaction/occupancy.h"

namespace flitcube {
namespace {

// Placements that a search may take back.
constexpr unsigned kMaxBacktracks = 200;

// Consecutive addresses on which the same levels are taken. Since the widest shapes come first,
// both ends are always multiples of the width being placed.
struct Stretch {
  NodeId first = 0;
  NodeId end = 0;
  Levels taken = 0;
};
using Skyline = std::vector<Stretch>;

// The start of a stretch.
struct Spot {
  unsigned stretch = 0;
  unsigned base_level = 0;
};

// Narrow partitions of several levels fit only on low levels, so high ones are used up first.
// Whether to do that before filling a column depends on the layout.
enum class SpotOrder : std::uint8_t { kFullestColumn, kHighestLevel };

// The best spot comes last. Of stretches with the same levels taken, only the first is of interest.
std::vector<Spot> spots_for(const Geometry& geometry, const Skyline& skyline, Shape shape,
                            SpotOrder order) {
  std::vector<Spot> spots;
  const unsigned bases = base_levels(geometry, shape);
  for (unsigned stretch = 0; stretch < skyline.size(); ++stretch) {
    const Levels taken = skyline[stretch].taken;
    if (&*std::ranges::find(skyline, taken, &Stretch::taken) != &skyline[stretch]) continue;
    for (unsigned base = 0; base < bases; ++base) {
      if ((taken & levels_from(base, shape.levels)) == 0) spots.push_back({stretch, base});
    }
  }
  std::ranges::sort(spots, {}, [&](Spot spot) {
    const unsigned fill = std::popcount(skyline[spot.stretch].taken);
    return order == SpotOrder::kFullestColumn ? std::tuple(fill, spot.base_level, ~spot.stretch)
                                              : std::tuple(spot.base_level, fill, ~spot.stretch);
  });
  return spots;
}

Skyline with_shape_at(const Skyline& skyline, Shape shape, Spot spot) {
  Skyline result;
  result.reserve(skyline.size() + 1);
  const auto append = [&](Stretch next) {
    if (next.first == next.end) return;
    if (result.empty() || result.back().taken != next.taken) result.push_back(next);
    result.back().end = next.end;
  };
  for (unsigned index = 0; index < skyline.size(); ++index) {
    Stretch stretch = skyline[index];
    if (index == spot.stretch) {
      const NodeId split = stretch.first + (NodeId{1} << shape.dimension);
      append({stretch.first, split, stretch.taken | levels_from(spot.base_level, shape.levels)});
      stretch.first = split;
    }
    append(stretch);
  }
  return result;
}

// A place for each of `shapes`, which are sorted widest first, by depth-first search.
std::optional<std::vector<Partition>> search_places(const Geometry& geometry,
                                                    const std::vector<Shape>& shapes,
                                                    SpotOrder order) {
  struct Choice {
    Skyline skyline;
    std::vector<Spot> untried;
  };
  std::vector<Partition> places(shapes.size());
  std::vector<Choice> choices;
  Skyline skyline{{0, NodeId{1} << geometry.address_bits(), 0}};
  for (unsigned backtracks = 0; choices.size() < shapes.size();) {
    std::vector<Spot> spots = spots_for(geometry, skyline, shapes[choices.size()], order);
    choices.push_back({std::move(skyline), std::move(spots)});
    while (choices.back().untried.empty()) {
      choices.pop_back();
      if (choices.empty() || ++backtracks > kMaxBacktracks) return std::nullopt;
    }
    Choice& choice = choices.back();
    const Spot spot = choice.untried.back();
    choice.untried.pop_back();
    const std::size_t item = choices.size() - 1;
    places[item] =
        aligned_partition(shapes[item], spot.base_level, choice.skyline[spot.stretch].first);
    skyline = with_shape_at(choice.skyline, shapes[item], spot);
  }
  return places;
}

// Widest first, then tallest, then in rising order of address.
auto packing_rank(const Partition& partition) {
  return std::tuple(~partition.block.dimension(), ~partition.levels, partition.block.base(),
                    partition.base_level, partition.block.stars());
}

// Gives out `places`, which have the shapes of `homes`: first to those who are there already, then
// in order.
Targets share_out(const std::vector<Partition>& homes, const std::vector<JobIndex>& ranked,
                  std::vector<Partition> places) {
  std::ranges::sort(places, {}, packing_rank);
  std::vector<bool> given(places.size());
  std::vector<JobIndex> movers;
  for (const JobIndex job : ranked) {
    const auto place = std::ranges::lower_bound(places, packing_rank(homes[job]), {}, packing_rank);
    if (place != places.end() && *place == homes[job]) {
      given[place - places.begin()] = true;
    } else {
      movers.push_back(job);
    }
  }
  Targets targets = homes;
  auto mover = movers.begin();
  for (std::size_t place = 0; place < places.size(); ++place) {
    if (!given[place]) targets[*mover++] = places[place];
  }
  return targets;
}

std::optional<Targets> repack_homes(const Geometry& geometry, const std::vector<Partition>& homes) {
  std::vector<JobIndex> ranked(homes.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::stable_sort(ranked, {}, [&](JobIndex job) { return packing_rank(homes[job]); });
  std::vector<Shape> shapes;
  shapes.reserve(homes.size());
  for (const JobIndex job : ranked) shapes.push_back(shape_of(homes[job]));

  for (const SpotOrder order : {SpotOrder::kFullestColumn, SpotOrder::kHighestLevel}) {
    if (auto places = search_places(geometry, shapes, order)) {
      return share_out(homes, ranked, std::move(*places));
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Targets> repack(const Geometry& geometry, const Layout& layout) {
  return repack_homes(geometry, places_of(layout));
}

std::optional<Room> repack_around(const Geometry& geometry, const Layout& layout, Shape room) {
  std::vector<Partition> homes = places_of(layout);
  // A home past the end of the machine, so that the room takes what the jobs leave.
  homes.push_back(aligned_partition(room, 0, kMaxNodes));
  std::optional<Targets> targets = repack_homes(geometry, homes);
  if (!targets) return std::nullopt;
  const Partition freed = targets->back();
  targets->pop_back();
  return Room{freed, std::move(*targets)};
}

}  // namespace flitcube
