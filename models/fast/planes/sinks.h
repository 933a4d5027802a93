#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/fabric/eject_stalls.h"
#include "models/fast/planes/fabric_state.h"
#include "models/fast/planes/payloads.h"

namespace flitcube::sliced {

// What the receive DMAs do for each packet, and for each flit from memory. A parcel stays at the
// front of its queue until its tail has been taken.
class Sinks {
 public:
  Sinks(FabricState& state, Payloads& payloads);

  bool can_stall() const { return stalls_.are_possible(); }
  bool stalls(NodeId node, unsigned lane) const;

  // As the head is taken.
  void read(const BlockView& block, const Front& front) {
    const Parcel& parcel = state_.parcels[front.queue->front];
    front.queue->tag = parcel.tag;
    state_.parcels.load(*front.queue, block.at(front.node, front.place.input_word), parcel.flits);
    if (parcel.from_memory || looks_closer_) [[unlikely]] {
      return look_closer(front);
    }
    if (state_.context.errors.empty()) packets_.check_head(front.node, parcel.tag);
  }
  // Of a packet that is watched.
  void on_flit(NodeId node, unsigned lane);
  void on_tail(NodeId node, unsigned lane) { ended_.add(Word{node} << 32 | lane); }
  // Once all have taken their flits: by node and channel.
  void announce_arrivals();

  // For skipping periods: so many flits of a payload arrive at once. `first_unread` of them had not
  // left their source, and `read` has the bytes from there on.
  void take_payload(NodeId node, unsigned lane, std::uint32_t flits, std::uint32_t first_unread,
                    std::span<const std::uint8_t> read);

 private:
  // As in ReceiveDma.
  struct Intake {
    std::uint32_t flits_seen = 0;
    ByteCount bytes_stored = 0;
    std::uint64_t placement_bits = 0;
  };

  Intake& intake(NodeId node, unsigned lane) {
    return intakes_[std::size_t{node} * (shape_.first_source - shape_.first_sink) + lane -
                    shape_.first_sink];
  }
  void store(NodeId node, const PacketRecord& packet, Intake& into,
             std::span<const std::uint8_t> bytes);
  void look_closer(Front front);
  void announce(NodeId node, unsigned lane);

  FabricState& state_;
  const PlaneShape& shape_;
  Scoreboard& packets_;
  Payloads& payloads_;
  EjectStalls stalls_;
  bool looks_closer_;
  const std::vector<std::uint8_t> filler_;
  // Empty until a transfer needs it.
  std::vector<Intake> intakes_;
  Batch<Word> ended_;
};

}  // namespace flitcube::sliced
