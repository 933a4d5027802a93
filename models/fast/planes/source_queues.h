#pragma once

#include <cstdint>
#include <span>

#include "models/fast/planes/fabric_state.h"
#include "models/fast/planes/payloads.h"
#include "models/fast/prefetch_record.h"

namespace flitcube::sliced {

// What the send DMAs do for each packet, and for each flit from memory. A source has a flit for as
// long as it has a packet.
class SourceQueues {
 public:
  SourceQueues(FabricState& state, Payloads& payloads)
      : state_(state),
        shape_(state.shape),
        packets_(state.context.scoreboard),
        payloads_(payloads) {}

  void enqueue(Tag tag);
  void discard_queued();

  // As in Heads.
  void read(const BlockView& block, const Front& front) {
    const Parcel& parcel = state_.parcels[front.queue->front];
    front.queue->tag = parcel.tag;
    state_.load(block, front, parcel.flits, parcel.first_class);
    if (parcel.from_memory || probes(front.place.lane)) [[unlikely]] {
      block.at(front.node, front.place.input_word).set(kWatched);
    }
    // What has stood in a long queue has left the cache.
    fetch_early(&state_.parcels[parcel.next]);
    prefetch_record(packets_, parcel.tag);
  }

  void claim(const Front& front) {
    PacketRecord& packet = packets_[front.queue->tag];
    packets_.on_head_sent(packet, state_.clock.cycle);
    streams_ += is_stream(packet) ? 1 : 0;
    if (packet.from_memory) [[unlikely]] {
      payloads_.begin(front.queue->tag, packet);
    } else if (!probes(front.place.lane)) {
      packet.flits_sent = packet.delivery.flits;
    }
    const ParcelId id = state_.parcels.pop(*front.queue);
    state_.parcels[id].is_queued = false;
    state_.pass_on(id, front);
  }

  // Of a packet that is watched.
  void on_flit(NodeId node, unsigned lane);

  void on_tail(const BlockView& block, const Front& front) {
    const Tag tag = front.queue->tag;
    streams_ -= is_stream(packets_[tag]) ? 1 : 0;
    if (packets_[tag].from_memory || packets_[tag].tells_of_tail) [[unlikely]] {
      tell_of_tail(*front.queue);
    }
    block.at(front.node, front.place.input_word).clear_if(kHasFlit, front.queue->front == 0);
  }

  // Whether any is sending a packet long enough for a period to be skipped.
  bool has_streams() const { return streams_ != 0; }
  // So many flits of a payload leave at once. Returns their bytes, if they are from memory.
  std::span<const std::uint8_t> take_payload(PacketRecord& packet, std::uint32_t flits) const;
  // Of the payload.
  std::uint32_t flits_read(const PacketRecord& packet) const {
    return packet.flits_sent - packet.header_flits - packets_.format().placement_flits();
  }

 private:
  static bool is_stream(const PacketRecord& packet) {
    constexpr std::uint32_t kLongPacketFlits = 64;
    return packet.delivery.flits > kLongPacketFlits;
  }
  bool probes(unsigned lane) const {
    return shape_.router.switching == Switching::kCircuit &&
           shape_.facts[lane].channel != shape_.loop();
  }
  ParcelId parcel_of(Tag tag);
  void tell_of_tail(ParcelQueue& queue);

  FabricState& state_;
  const PlaneShape& shape_;
  Scoreboard& packets_;
  Payloads& payloads_;
  std::size_t streams_ = 0;
};

}  // namespace flitcube::sliced
