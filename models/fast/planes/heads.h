#pragma once

#include <cstdint>
#include <vector>

#include "models/fast/planes/energy_watch.h"
#include "models/fast/planes/ledger.h"
#include "models/fast/prefetch_record.h"
#include "models/router/header_decoder.h"

namespace flitcube::sliced {

// The fields of a header flit that fit whole in a Parcel.
inline std::uint64_t whole_fields(std::uint64_t bits, const PacketFormat& format) {
  return bits & ~std::uint64_t{0} >> 64 % format.field_bits();
}

// The two steps that a head takes alone in each router: when it comes to the front of its buffer,
// and when it has a virtual channel to go on by.
class Heads {
 public:
  // `energy` may be null.
  Heads(FabricState& state, Ledger& ledger, EnergyWatch* energy);

  // Sets the lane's planes, and shifts the header for the next router.
  void read(const BlockView& block, const Front& front) {
    const NodeId node = front.node;
    const LaneWord place = front.place;
    ParcelQueue& queue = *front.queue;
    Parcel& parcel = state_.parcels[queue.front];
    if (parcel.is_stale || parcel.is_adaptive || looks_closer_) [[unlikely]] {
      if (look_closer(block, node, place, parcel)) return;
    }
    const LaneFacts& facts = shape_.facts[place.lane];
    const PacketFormat& format = decoder_.format();
    const Reading& reading =
        readings_[facts.channel << format.field_bits() | format.field(parcel.bits)];
    queue.tag = parcel.tag;
    queue.account = parcel.account;
    queue.port = reading.port;
    queue.vc_class = reading.vc_class;
    state_.load(block, front, parcel.flits, reading.vc_class);

    block.at(node, place.input_word % kGroupChannels).set(reading.first_wants + facts.vc);
    block.ways.insert(reading.way);
    // Its sink will need it soon.
    prefetch_record(state_.context.scoreboard, parcel.tag * reading.ejects);
    parcel.bits >>= format.field_bits();
    ++parcel.shifts;
    if ((format.field(parcel.bits) | reading.ejects) == 0) [[unlikely]] {
      run_out(block.at(node, place.input_word), parcel);
    }
  }

  // The output that a head wants.
  unsigned port_of(const Front& front) const {
    return claims_closer_ ? closer_port(front.node, front.place.lane) : front.queue->port;
  }

  void claim(const Front& front) {
    if (claims_closer_) [[unlikely]] {
      return claim_closer(front);
    }
    front.queue->output_lane = front.output_lane;
    state_.pass_on(state_.parcels.pop(*front.queue), front);
  }

  // From now on the ledger counts by lane.
  void count_by_lane() { looks_closer_ = claims_closer_ = true; }

  // A copy has sent a flit, or dropped one of its header.
  void on_copied(NodeId node, unsigned lane);
  // An acknowledgement has come to an output lane, and goes on to the one that feeds it.
  void acknowledge(NodeId node, unsigned output_lane);

 private:
  // What HeaderDecoder makes of a field at a channel.
  struct alignas(16) Reading {
    std::uint32_t first_wants = 0;
    std::uint32_t way = 0;
    Port port = 0;
    std::uint8_t vc_class = 0;
    std::uint32_t ejects = 0;
  };

  bool look_closer(const BlockView& block, NodeId node, LaneWord place, Parcel& parcel);
  void ask_for_copy(const BlockView& block, NodeId node, unsigned lane, const Parcel& parcel);
  bool read_adaptive(const BlockView& block, NodeId node, LaneWord place, const Parcel& parcel);
  void run_out(NodeBits input, Parcel& parcel) const;
  unsigned closer_port(NodeId node, unsigned lane) const;
  void claim_closer(Front front);
  std::uint64_t header_bits(const Parcel& parcel) const;
  std::uint32_t flits_before_end_mark(const Parcel& parcel) const;

  FabricState& state_;
  const PlaneShape& shape_;
  Ledger& ledger_;
  EnergyWatch* energy_;
  HeaderDecoder decoder_;
  std::vector<Reading> readings_;
  bool looks_closer_;
  bool claims_closer_;
};

}  // namespace flitcube::sliced
