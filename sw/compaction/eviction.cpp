#include "sw/compaction/eviction.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <tuple>

#include "sw/compaction/occupancy.h"

namespace flitcube {
namespace {

// The first jobs to leave are most of a room's cost, so only the most promising are worked out.
constexpr std::size_t kRoomsTried = 8;
// Each round places all waiting jobs of one shape. Only unaligned jobs make a shape come twice.
constexpr unsigned kMaxRounds = 256;
// Nodes to look at in the search for a cheap unaligned room: enough for a 13-cube.
constexpr std::uint64_t kMaxUnalignedVisits = 1 << 24;

// Bytes to move; among equals, jobs.
using Price = std::uint64_t;
constexpr Price kForbidden = ~Price{0};

Price price_of(const Job& job) { return Price{job.partition.size()} * job.bytes + 1; }

struct Offer {
  Partition place;
  Price price = 0;
};

// A layout being rearranged.
class Floor {
 public:
  Floor(const Geometry& geometry, const Layout& layout)
      : geometry_(geometry),
        layout_(layout),
        owners_(owners_of(geometry, layout)),
        targets_(places_of(layout)),
        counted_in_(layout.size()) {}

  const Targets& targets() const { return targets_; }

  Price moved_price() const {
    Price total = 0;
    for (JobIndex job = 0; job < layout_.size(); ++job) {
      if (targets_[job] != layout_[job].partition) total += price_of(layout_[job]);
    }
    return total;
  }

  // Of the jobs on `place`. Aligned jobs of `protected_size` nodes or more may not be disturbed.
  Price price_to_clear(const Partition& place, NodeId protected_size) {
    ++count_;
    Price total = 0;
    bool forbidden = false;
    for_each_node(geometry_, place, [&](NodeId node) {
      const JobIndex job = owners_[node];
      if (job == kRoom) forbidden = true;
      if (job >= kRoom || counted_in_[job] == count_) return;
      counted_in_[job] = count_;
      total += price_of(layout_[job]);
      if (targets_[job].size() >= protected_size && is_aligned(targets_[job])) forbidden = true;
    });
    return forbidden ? kForbidden : total;
  }

  // The aligned places, in rising order of address.
  std::vector<Offer> offers(Shape shape, NodeId protected_size) {
    std::vector<Offer> result;
    const unsigned bases = base_levels(geometry_, shape);
    const NodeId addresses = NodeId{1} << geometry_.address_bits();
    for (NodeId address = 0; bases > 0 && address < addresses; address += 1U << shape.dimension) {
      for (unsigned base = bases; base-- > 0;) {
        const Partition place = aligned_partition(shape, base, address);
        const Price price = price_to_clear(place, protected_size);
        if (price != kForbidden) result.push_back({place, price});
      }
    }
    return result;
  }

  // False if some job is left without a place.
  bool clear(const Partition& room) {
    take(room, kRoom);
    for (unsigned round = 0; !homeless_.empty(); ++round) {
      if (round == kMaxRounds || !house(take_largest_homeless())) return false;
    }
    return true;
  }

 private:
  static constexpr JobIndex kRoom = kNoJob - 1;

  void take(const Partition& place, JobIndex taker) {
    for_each_node(geometry_, place, [&](NodeId node) {
      if (const JobIndex job = owners_[node]; job != kNoJob) {
        for_each_node(geometry_, targets_[job], [&](NodeId left) { owners_[left] = kNoJob; });
        homeless_.push_back(job);
      }
      owners_[node] = taker;
    });
  }

  // All of one shape, in rising order of address.
  std::vector<JobIndex> take_largest_homeless() {
    std::ranges::sort(homeless_, {}, [&](JobIndex job) {
      const Partition& home = layout_[job].partition;
      return std::tuple(home.size(), home.levels, home.block.base(), home.base_level);
    });
    const Partition& largest = targets_[homeless_.back()];
    const auto first = std::ranges::find_if(
        homeless_, [&](JobIndex job) { return targets_[job].has_shape_of(largest); });
    std::vector<JobIndex> jobs(first, homeless_.end());
    homeless_.erase(first, homeless_.end());
    return jobs;
  }

  bool house(const std::vector<JobIndex>& jobs) {
    const Shape shape = shape_of(targets_[jobs.front()]);
    std::vector<Offer> cheapest = offers(shape, shape.size());
    std::ranges::stable_sort(cheapest, {}, &Offer::price);
    auto job = jobs.begin();
    for (auto offer = cheapest.begin(); offer != cheapest.end() && job != jobs.end(); ++offer) {
      // Places of several levels overlap, so an earlier job may have spoilt this one.
      if (price_to_clear(offer->place, shape.size()) == kForbidden) continue;
      take(offer->place, *job);
      targets_[*job++] = offer->place;
    }
    return job == jobs.end();
  }

  const Geometry& geometry_;
  const Layout& layout_;
  std::vector<JobIndex> owners_;
  Targets targets_;
  std::vector<JobIndex> homeless_;
  // So that price_to_clear() counts each job once.
  std::vector<std::uint64_t> counted_in_;
  std::uint64_t count_ = 0;
};

constexpr NodeId kProtectNone = kMaxNodes + 1;

void keep_cheapest(std::vector<Offer>& offers) {
  std::ranges::stable_sort(offers, {}, &Offer::price);
  offers.resize(std::min(offers.size(), kRoomsTried));
}

std::vector<Offer> aligned_rooms(Floor& floor, const std::vector<Shape>& shapes) {
  std::vector<Offer> rooms;
  for (const Shape shape : shapes) {
    // From the top, so that jobs drift toward address 0.
    const std::vector<Offer> offers = floor.offers(shape, kProtectNone);
    rooms.insert(rooms.end(), offers.rbegin(), offers.rend());
  }
  keep_cheapest(rooms);
  return rooms;
}

std::vector<Offer> unaligned_rooms(Floor& floor, const Geometry& cube, unsigned dimension) {
  std::vector<Offer> rooms;
  const NodeId nodes = cube.node_count();
  std::uint64_t visits = 0;
  for (Dimensions stars = 1U << dimension; stars < nodes && visits < kMaxUnalignedVisits; ++stars) {
    if (static_cast<unsigned>(std::popcount(stars)) != dimension) continue;
    for_each_node(cube, {Subcube(0, (nodes - 1) & ~stars)}, [&](NodeId base) {
      const Partition place{Subcube(base, stars)};
      const Price price = floor.price_to_clear(place, kProtectNone);
      if (rooms.size() == kRoomsTried && price >= rooms.back().price) return;
      rooms.push_back({place, price});
      keep_cheapest(rooms);
    });
    visits += nodes;
  }
  return rooms;
}

}  // namespace

std::optional<Room> evict_for(const Geometry& geometry, const Layout& layout,
                              const std::vector<Shape>& shapes, Subcubes subcubes) {
  Floor before(geometry, layout);
  std::vector<Offer> rooms = aligned_rooms(before, shapes);
  if (subcubes == Subcubes::kAny && geometry.is_hypercube()) {
    for (const Shape shape : shapes) {
      const std::vector<Offer> more = unaligned_rooms(before, geometry, shape.dimension);
      rooms.insert(rooms.end(), more.begin(), more.end());
    }
  }

  std::optional<Room> best;
  Price best_price = kForbidden;
  for (const Offer& room : rooms) {
    if (room.price >= best_price) continue;
    Floor after = before;
    if (!after.clear(room.place) || after.moved_price() >= best_price) continue;
    best_price = after.moved_price();
    best = Room{room.place, after.targets()};
  }
  return best;
}

}  // namespace flitcube
