#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "models/fabric/network.h"
#include "models/fast/batch.h"
#include "models/fast/planes/bundles.h"
#include "models/fast/planes/parcels.h"

namespace flitcube::sliced {

// Counts the cycles that were stepped. It stands still while the clock jumps.
struct StepClock {
  std::uint64_t tick = 1;
  Cycle cycle = 0;
  // The latest tick in which something is known to move.
  std::uint64_t busy_until = 0;
  // Times that something happened which no period repeats, such as a head's move.
  std::uint64_t changes = 0;

  void note_activity() { busy_until = std::max(busy_until, tick); }
};

// What is due in each of the next ticks.
template <typename Entry>
class Calendar {
 public:
  void reach(unsigned ticks) {
    mask_ = std::bit_ceil(ticks + 1) - 1;
    days_ = std::vector<Batch<Entry>>(mask_ + 1);
  }
  unsigned horizon() const { return mask_; }
  Batch<Entry>& operator[](std::uint64_t tick) { return days_[tick & mask_]; }

 private:
  std::vector<Batch<Entry>> days_;
  unsigned mask_ = 0;
};

// Flits or credits that arrive together at a group. A plane for each of its first rows follows.
struct Shipment {
  static Shipment at(const PlaneWords* head) { return {(*head)[0], (*head)[1], (*head)[2]}; }
  void put(PlaneWords* head) const {
    (*head)[0] = block;
    (*head)[1] = group;
    (*head)[2] = rows;
  }

  Word block = 0;
  Word group = 0;
  Word rows = 0;
};

// One direction of all wires, and what is on them.
struct WireWay {
  explicit WireWay(const PlaneShape& shape) : bundles(shape) {}

  // `visit` gets each Shipment that is due in a tick, and its planes.
  template <typename Visit>
  void for_each_due(std::uint64_t tick, Visit&& visit) {
    const Batch<PlaneWords>& due = on_wires[tick];
    for (const PlaneWords *head = due.begin(), *end = due.end(); head != end;) {
      const Shipment shipment = Shipment::at(head);
      visit(shipment, head + 1);
      head += 1 + shipment.rows;
    }
  }

  Bundles bundles;
  Calendar<PlaneWords> on_wires;
};

// The links, local channels and loops of a fabric.
class Links {
 public:
  // Something that goes alone. `late` is for those beyond the calendar.
  struct Single {
    enum class Kind : std::uint16_t { kFlit, kCredit, kAck };

    NodeId node = 0;
    std::uint16_t lane = 0;
    Kind kind = Kind::kFlit;
    std::uint64_t late = 0;
  };

  // Queues that Parcels must have beside those of the nodes.
  static unsigned extra_queues(const NetworkContext& context);

  Links(const NetworkContext& context, const PlaneShape& shape, const Parcels& parcels,
        StepClock& clock);

  // The queue that a parcel joins when it takes an output lane.
  QueueId far_queue(NodeId node, unsigned channel, unsigned vc) const {
    return far_queues_[std::size_t{node} * shape_.channels + channel] + vc;
  }
  // Those that die, each with its first queue.
  const std::vector<std::pair<Wire, QueueId>>& dying() const { return dying_; }

  // A flit that enters a channel's serializer, if it has one, and would else take `delay`.
  void send_flit(NodeId node, unsigned channel, unsigned vc, unsigned delay);
  // From an input lane, to the output that feeds it.
  void send_back(Single::Kind kind, NodeId node, unsigned lane);

  // Hands over the singles that can be used in the next tick.
  template <typename Take>
  void take_singles(Take&& take) {
    Batch<Single>& due = singles[clock_.tick + 1];
    if (due.empty()) return;
    taken_.clear();
    taken_.swap(due);
    for (const Single& single : taken_)
      single.late == 0 ? take(single) : add(single, single.late + 1);
  }

  // Each flit on a wire, by its far end.
  template <typename Visit>
  void for_each_flit(Visit&& visit) {
    for (unsigned day = 0; day <= flits.on_wires.horizon(); ++day) {
      flits.for_each_due(day, [&](const Shipment& shipment, const PlaneWords* planes) {
        for (unsigned row = 0; row < shipment.rows; ++row) {
          for (unsigned word = 0; word < kGroupChannels; ++word) {
            const unsigned lane = (shipment.group * kGroupChannels + word) * shape_.all_vcs + row;
            for_each_bit(planes[row][word], shipment.block * kBlockNodes,
                         [&](NodeId node) { visit(node, lane); });
          }
        }
      });
    }
    for (unsigned day = 0; day <= singles.horizon(); ++day) {
      for (const Single& single : singles[day]) {
        if (single.kind == Single::Kind::kFlit) visit(single.node, single.lane);
      }
    }
  }
  // All that is on the wires, with times taken from now.
  void describe(std::vector<Word>& state);

  WireWay flits;
  WireWay credits;
  Calendar<Single> singles;

 private:
  void add(Single single, std::uint64_t delay);

  const PlaneShape& shape_;
  StepClock& clock_;
  // By node and channel.
  std::vector<QueueId> far_queues_;
  // Likewise, if any link is narrow: the tick in which its latest flit can be used.
  std::vector<std::uint64_t> last_arrivals_;
  std::vector<std::pair<Wire, QueueId>> dying_;
  Batch<Single> taken_;
};

}  // namespace flitcube::sliced
