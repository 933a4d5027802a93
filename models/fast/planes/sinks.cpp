#include "models/fast/planes/sinks.h"

#include <algorithm>
#include <utility>

namespace flitcube::sliced {

Sinks::Sinks(FabricState& state, Payloads& payloads)
    : state_(state),
      shape_(state.shape),
      packets_(state.context.scoreboard),
      payloads_(payloads),
      stalls_(state.context.config, shape_.links, state.context.options.eject_stall),
      looks_closer_(shape_.router.multicast || shape_.router.switching == Switching::kCircuit ||
                    !state.context.options.link_deaths.empty()),
      filler_(shape_.router.flit_bytes, 0xff) {}

bool Sinks::stalls(NodeId node, unsigned lane) const {
  return stalls_.holds(node, shape_.facts[lane].channel - shape_.router_channels,
                       state_.clock.cycle);
}

void Sinks::look_closer(Front front) {
  const NodeId node = front.node;
  const unsigned lane = front.place.lane;
  const Parcel& parcel = state_.parcels[front.queue->front];
  if (!state_.context.errors.empty()) return;
  if (packets_.is_multicast(parcel.tag)) {
    packets_.check_multicast_head(node, parcel.tag);
  } else if (!packets_.is_cut(parcel.tag)) {
    packets_.check_head(node, parcel.tag);
  }
  if (parcel.from_memory) {
    intakes_.resize(std::size_t{shape_.nodes} * (shape_.first_source - shape_.first_sink));
    state_.planes.input(node, lane).set(kWatched);
  }
  if (shape_.router.switching == Switching::kCircuit && parcel.flits > 1 && !parcel.is_copy &&
      shape_.facts[lane].channel != shape_.loop()) {
    state_.links.send_back(Links::Single::Kind::kAck, node, lane);
  }
}

void Sinks::on_flit(NodeId node, unsigned lane) {
  const PacketFormat& format = packets_.format();
  const Parcel& parcel = state_.parcels[state_.parcels.queue(node, lane).front];
  const PacketRecord& packet = packets_[parcel.tag];
  Intake& into = intake(node, lane);
  const std::uint32_t index = into.flits_seen++;
  const bool is_filler = parcel.flits - index <= parcel.fillers;
  if (index > format.placement_flits()) {
    const std::span<const std::uint8_t> bytes =
        is_filler ? std::span(filler_)
                  : payloads_.flit(parcel.tag, index - 1 - format.placement_flits());
    const unsigned padding =
        index + 1 == parcel.flits ? Placement::decode(into.placement_bits).padding : 0;
    store(node, packet, into, bytes.first(bytes.size() - std::min(padding, format.flit_bytes())));
  } else if (index > 0) {
    const Placement sent = Placement::decode(is_filler ? ~std::uint64_t{0} : packet.placement);
    into.placement_bits |= format.placement_flit(sent, index - 1)
                           << 8 * (index - 1) * format.flit_bytes();
    ++state_.clock.changes;
  }
}

void Sinks::store(NodeId node, const PacketRecord& packet, Intake& into,
                  std::span<const std::uint8_t> bytes) {
  const Placement placement = Placement::decode(into.placement_bits);
  if (placement == packets_.format().no_placement() || !state_.context.errors.empty()) return;
  const ByteCount offset = placement.offset + into.bytes_stored;
  into.bytes_stored += bytes.size();
  Resident* const resident = state_.context.residents.find(node, packet.group);
  resident != nullptr ? resident->write(offset, bytes) : packets_.report_unclaimed(packet);
}

void Sinks::take_payload(NodeId node, unsigned lane, std::uint32_t flits,
                         std::uint32_t first_unread, std::span<const std::uint8_t> read) {
  Intake& into = intake(node, lane);
  const std::uint32_t opening = 1 + packets_.format().placement_flits();
  for (; flits != 0 && into.flits_seen - opening < first_unread; --flits) on_flit(node, lane);
  into.flits_seen += flits;
  if (flits == 0) return;
  store(node, packets_[state_.parcels.queue(node, lane).tag], into,
        read.first(std::size_t{flits} * shape_.router.flit_bytes));
}

void Sinks::announce_arrivals() {
  if (ended_.size() > 1) std::sort(ended_.begin(), ended_.end());
  for (const Word place : ended_) {
    if (state_.context.errors.empty()) announce(place >> 32, static_cast<std::uint32_t>(place));
  }
  ended_.clear();
}

void Sinks::announce(NodeId node, unsigned lane) {
  const ParcelId id = state_.parcels.pop(state_.parcels.queue(node, lane));
  const Tag tag = state_.parcels[id].tag;
  state_.parcels.free(id);
  const PacketRecord& packet = packets_[tag];
  if (!packet.from_memory && !packets_.is_multicast(tag)) {
    return packets_.on_tail_received(tag, state_.clock.cycle);
  }
  const Intake taken = packet.from_memory ? std::exchange(intake(node, lane), {}) : Intake{};
  const Placement placement = Placement::decode(taken.placement_bits);
  const bool is_placed = taken.flits_seen > packets_.format().placement_flits() &&
                         placement != packets_.format().no_placement();
  const Arrival arrival{packet.delivery.source, node, packet.group,
                        is_placed ? placement.offset : 0, taken.bytes_stored};
  if (packets_.is_multicast(tag)) {
    packets_.on_multicast_tail_received(tag, state_.clock.cycle, arrival);
  } else {
    packets_.on_tail_received(tag, state_.clock.cycle, arrival.offset, arrival.bytes);
  }
  state_.context.residents.announce(arrival);
}

}  // namespace flitcube::sliced
