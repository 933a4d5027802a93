#include "sw/compaction/concurrent.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <queue>
#include <utility>

#include "sw/compaction/cut_bound.h"
#include "sw/compaction/occupancy.h"
#include "sw/compaction/slot.h"

// Images are cut into pieces of about one size. Slot after slot, the most urgent pieces take routes
// that share no channel. Then each send starts as soon as the earlier users of its channels end.
// The timing contract predicts those ends, so nothing blocks. An image whose new place is still
// occupied when its first byte leaves goes to the spare buffer.
//
// On unequal links the pieces are much smaller, and a route takes as many as its rate allows.

namespace flitcube {
namespace {

using ImageIndex = std::uint32_t;
constexpr ImageIndex kNoImage = ~ImageIndex{0};

// That a route of rate 1 takes in a slot.
unsigned pieces_a_slot(const CompactionNetwork& network) { return network.rates.empty() ? 1 : 256; }

struct Images {
  std::vector<PlannedImage> list;
  // For each image, its job's load_alone().
  std::vector<double> loads;
  // For each node, the image that leaves it.
  std::vector<ImageIndex> leaving;
};

Images images_to_move(const CompactionNetwork& network, const Layout& layout,
                      const Targets& targets) {
  Images images;
  images.leaving.assign(network.geometry.node_count(), kNoImage);
  for (JobIndex index = 0; index < layout.size(); ++index) {
    const Job& job = layout[index];
    if (job.partition == targets[index]) continue;
    const double load = load_alone(network, job, targets[index]);
    const std::vector<NodeId> from = nodes_of(network.geometry, job.partition);
    const std::vector<NodeId> to = targets_of(network.geometry, job.partition, targets[index]);
    for (std::size_t rank = 0; rank < from.size(); ++rank) {
      if (from[rank] == to[rank]) continue;
      images.leaving[from[rank]] = images.list.size();
      images.list.push_back({from[rank], to[rank], job.bytes});
      images.loads.push_back(load);
    }
  }
  return images;
}

// Many images fill a slot evenly, so more slots gain them little and cost much planning and
// simulation. Fitted to 7- to 16-cubes: 12 slots for 16 images, 6 for 256, 3 for 4,096.
double most_slots_for(std::size_t images) {
  return std::clamp(24 / std::sqrt(std::sqrt(static_cast<double>(images) + 1)), 3.0, 12.0);
}

// Each slot pays the fixed cost of a send, and the last is half empty on average. The sum of the
// two losses is least at about the square root of their ratio.
double piece_bytes_for(double load, std::size_t images, const SendTiming& timing,
                       std::size_t hops) {
  const auto bytes = static_cast<ByteCount>(std::clamp<double>(load, 1, kMaxImageBytes));
  const double ratio = static_cast<double>(timing.send_cycles(hops, bytes)) /
                       static_cast<double>(timing.send_cycles(hops, 1));
  return std::max(1.0,
                  load / std::round(std::clamp(std::sqrt(ratio), 1.0, most_slots_for(images))));
}

// Pieces of one image that follow one route in consecutive slots.
struct Booking {
  ImageIndex image = 0;
  Route route;
  unsigned pieces = 1;
  unsigned last_slot = 0;
};

class SlotFiller {
 public:
  SlotFiller(const CompactionNetwork& network, const Images& images,
             const std::vector<unsigned>& pieces, const SendTiming& timing,
             std::size_t typical_hops)
      : network_(network), images_(images), progress_(pieces.size()) {
    for (ImageIndex image = 0; image < pieces.size(); ++image) {
      const auto load =
          static_cast<ByteCount>(std::min<double>(images.loads[image], kMaxImageBytes));
      progress_[image].pieces_left = pieces[image];
      progress_[image].cycles_a_piece =
          static_cast<double>(timing.send_cycles(typical_hops, load)) / std::max(pieces[image], 1U);
      // A copy out of a spare buffer starts when one image has arrived and the other has left.
      const ImageIndex in_the_way = images.leaving[images.list[image].to];
      if (in_the_way == kNoImage) continue;
      const auto copy = static_cast<double>(timing.copy_cycles(images.list[image].bytes));
      for (const ImageIndex either : {image, in_the_way}) {
        progress_[either].cycles_after = std::max(progress_[either].cycles_after, copy);
      }
    }
  }

  // In the order of their first slots.
  std::vector<Booking> book_all(Slot& slot) && {
    std::vector<ImageIndex> waiting;
    for (ImageIndex image = 0; image < progress_.size(); ++image) {
      if (progress_[image].pieces_left > 0) waiting.push_back(image);
    }
    for (; !waiting.empty(); ++slot_number_, slot.begin_next()) {
      fill(slot, waiting);
      std::erase_if(waiting, [&](ImageIndex image) { return progress_[image].pieces_left == 0; });
    }
    return std::move(bookings_);
  }

 private:
  struct Progress {
    unsigned pieces_left = 0;
    // If the job had the network to itself.
    double cycles_a_piece = 0;
    double cycles_after = 0;
    std::vector<std::uint32_t> bookings;

    // The cycles that the image would still take, if its job had the network to itself.
    double urgency() const { return pieces_left * cycles_a_piece + cycles_after; }
  };

  void fill(Slot& slot, const std::vector<ImageIndex>& waiting) {
    std::priority_queue<std::pair<double, ImageIndex>> queue;
    for (const ImageIndex image : waiting) queue.emplace(progress_[image].urgency(), image);
    while (!queue.empty()) {
      const ImageIndex image = queue.top().second;
      queue.pop();
      std::optional<Route> route = slot.book(images_.list[image].from, images_.list[image].to);
      if (!route) continue;
      const double rate =
          route_rate(network_.channels, network_.rates, images_.list[image].from, *route);
      const unsigned pieces = std::clamp<unsigned>(std::lround(rate * pieces_a_slot(network_)), 1,
                                                   progress_[image].pieces_left);
      record(image, std::move(*route), pieces);
      progress_[image].pieces_left -= pieces;
      if (progress_[image].pieces_left > 0) queue.emplace(progress_[image].urgency(), image);
    }
  }

  void record(ImageIndex image, Route route, unsigned pieces) {
    for (const std::uint32_t index : progress_[image].bookings) {
      Booking& earlier = bookings_[index];
      if (earlier.last_slot + 1 != slot_number_ || earlier.route != route) continue;
      earlier.pieces += pieces;
      ++earlier.last_slot;
      return;
    }
    progress_[image].bookings.push_back(bookings_.size());
    bookings_.push_back({image, std::move(route), pieces, slot_number_});
  }

  const CompactionNetwork& network_;
  const Images& images_;
  std::vector<Progress> progress_;
  std::vector<Booking> bookings_;
  unsigned slot_number_ = 0;
};

// When each channel is next free.
class Timetable {
 public:
  Timetable(const CompactionNetwork& network, bool one_port)
      : network_(network),
        one_port_(one_port),
        free_at_(network.channels.id_count() + 2 * network.geometry.node_count()) {}

  // Returns the start.
  Cycle append(const PlannedImage& image, const Route& route, Cycle duration) {
    Cycle start = 0;
    for_each_need(image, route,
                  [&](std::uint32_t need) { start = std::max(start, free_at_[need]); });
    for_each_need(image, route, [&](std::uint32_t need) { free_at_[need] = start + duration; });
    return start;
  }

 private:
  template <typename Visit>
  void for_each_need(const PlannedImage& image, const Route& route, const Visit& visit) const {
    network_.channels.for_each_hop(image.from, route, visit);
    if (!one_port_) return;
    visit(network_.channels.id_count() + 2 * image.from);
    visit(network_.channels.id_count() + 2 * image.to + 1);
  }

  const CompactionNetwork& network_;
  bool one_port_;
  std::vector<Cycle> free_at_;
};

ConcurrentPlan timed_plan(const CompactionNetwork& network, const Images& images,
                          const std::vector<unsigned>& pieces, std::vector<Booking> bookings,
                          const SendTiming& timing) {
  struct Span {
    std::uint64_t pieces_sent = 0;
    Cycle start = kNever;
    Cycle end = 0;
  };
  ConcurrentPlan plan{{images.list}};
  std::vector<Span> spans(images.list.size());
  Timetable timetable(network, timing.one_port);
  for (Booking& booking : bookings) {
    PlannedImage& image = plan.move.images[booking.image];
    Span& span = spans[booking.image];
    const ByteCount offset = image.bytes * span.pieces_sent / pieces[booking.image];
    span.pieces_sent += booking.pieces;
    const ByteCount bytes = image.bytes * span.pieces_sent / pieces[booking.image] - offset;
    const Cycle duration = timing.cycles_over(image.from, booking.route, bytes);
    const Cycle start = timetable.append(image, booking.route, duration);
    image.sends.push_back({std::move(booking.route), offset, bytes, start});
    span.start = std::min(span.start, start);
    span.end = std::max(span.end, start + duration);
  }

  for (ImageIndex index = 0; index < spans.size(); ++index) {
    PlannedImage& image = plan.move.images[index];
    const ImageIndex in_the_way = images.leaving[image.to];
    const Cycle vacated = in_the_way == kNoImage ? 0 : spans[in_the_way].end;
    image.place_is_free_in_time = vacated <= spans[index].start;
    const Cycle copy = image.place_is_free_in_time ? 0 : timing.copy_cycles(image.bytes);
    const Cycle in_place = std::max(spans[index].end, vacated) + copy;
    plan.cycles_at_most = std::max(plan.cycles_at_most, in_place);
  }
  return plan;
}

}  // namespace

ConcurrentPlan plan_concurrent(const CompactionNetwork& network, const Layout& layout,
                               const Targets& targets, const SendTiming& timing,
                               bool splits_images) {
  const Images images = images_to_move(network, layout, targets);
  const std::size_t typical_hops =
      std::min<std::size_t>(network.geometry.address_bits() / 2 + 1, timing.max_hops);
  const double piece_bytes = splits_images && !timing.one_port
                                 ? piece_bytes_for(cut_load(network, layout, targets),
                                                   images.list.size(), timing, typical_hops) /
                                       pieces_a_slot(network)
                                 : kMaxImageBytes;
  std::vector<unsigned> pieces;
  pieces.reserve(images.list.size());
  for (const PlannedImage& image : images.list) {
    const auto nearest = static_cast<unsigned>(std::round(image.bytes / piece_bytes));
    pieces.push_back(std::min(std::max(nearest, 1U), image.bytes));
  }

  Slot slot(network, timing.max_hops, timing.one_port);
  return timed_plan(network, images, pieces,
                    SlotFiller(network, images, pieces, timing, typical_hops).book_all(slot),
                    timing);
}

}  // namespace flitcube
