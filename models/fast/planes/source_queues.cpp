#include "models/fast/planes/source_queues.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "models/fast/planes/heads.h"

namespace flitcube::sliced {

ParcelId SourceQueues::parcel_of(Tag tag) {
  PacketRecord& packet = packets_[tag];
  const PacketFormat& format = packets_.format();
  // A header goes on past its first word if its last field starts there, or any other.
  const bool is_wide = format.flit_bytes() > 8 && !packet.delivery.is_adaptive &&
                       (packet.delivery.hops + 3) * format.field_bits() > 64;
  std::uint64_t bits = 0;
  std::memcpy(&bits, packet.header_start(format.flit_bytes()), sizeof bits);
  bits &= ~std::uint64_t{0} >> (64 - std::min(8 * format.flit_bytes(), 64U));
  state_.parcels.expect(packet.delivery.flits);
  return state_.parcels.make({.bits = is_wide ? whole_fields(bits, format) : bits,
                              .tag = tag,
                              .flits = packet.delivery.flits,
                              .account = packet.account,
                              .is_wide = is_wide,
                              .is_adaptive = packet.delivery.is_adaptive,
                              .from_memory = packet.from_memory,
                              .is_queued = true,
                              .first_class = static_cast<std::uint16_t>(packet.first_class)});
}

[[gnu::flatten]] void SourceQueues::enqueue(Tag tag) {
  const PacketRecord& packet = packets_[tag];
  const NodeId node = packet.delivery.source;
  const unsigned lane =
      shape_.first_source + packet.channel * shape_.router.vnets + packet.delivery.vnet;
  state_.parcels.push(state_.parcels.queue(node, lane), parcel_of(tag));
  state_.planes.input(node, lane).set(kHasFlit);
  state_.planes.wake(node, lane, &Wakeful::sources);
}

// The queues can be far longer than the cache, so it goes through the parcels in their order.
void SourceQueues::discard_queued() {
  Parcels& parcels = state_.parcels;
  for (NodeId node = 0; node < shape_.nodes; ++node) {
    for (unsigned lane = shape_.first_source; lane < shape_.lanes; ++lane) {
      ParcelQueue& queue = parcels.queue(node, lane);
      const ParcelId front = std::exchange(queue.front, 0);
      if (front == 0 || state_.planes.input(node, lane)[kConnected]) continue;
      parcels[front].is_queued = false;
      parcels.push(queue, front);
    }
  }
  for (ParcelId id = 1; id < parcels.end(); ++id) {
    if (!parcels[id].is_queued) continue;
    parcels[id].is_queued = false;
    packets_.discard(parcels[id].tag);
    parcels.free(id);
  }
}

void SourceQueues::on_flit(NodeId node, unsigned lane) {
  const Tag tag = state_.parcels.queue(node, lane).tag;
  PacketRecord& packet = packets_[tag];
  if (packet.flits_sent >= packet.header_flits + packets_.format().placement_flits()) {
    const std::uint32_t index = flits_read(packet);
    const auto bytes = take_payload(packet, 1);
    // Those of a packet that was cut would overtake its last that have yet to arrive.
    if (!packet.is_cut) payloads_.store(tag, index, bytes);
    return;
  }
  ++state_.clock.changes;
  if (++packet.flits_sent != packet.header_flits) return;
  const NodeBits input = state_.planes.input(node, lane);
  input.set_if(kAwaitsAck, probes(lane) && input[kBehind]);
  if (!packet.from_memory) input.clear(kWatched);
}

std::span<const std::uint8_t> SourceQueues::take_payload(PacketRecord& packet,
                                                         std::uint32_t flits) const {
  packet.flits_sent += flits;
  return state_.context.residents.read(packet, std::uint64_t{flits} * shape_.router.flit_bytes);
}

void SourceQueues::tell_of_tail(ParcelQueue& queue) {
  state_.context.residents.on_tail_sent(packets_[queue.tag]);
  if (const Tag next = packets_.on_tail_sent(queue.tag, state_.clock.cycle); next != kNoTag) {
    const ParcelId id = parcel_of(next);
    if (queue.front == 0) queue.back = id;
    state_.parcels[id].next = std::exchange(queue.front, id);
  }
}

}  // namespace flitcube::sliced
