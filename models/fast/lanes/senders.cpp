#include "models/fast/lanes/senders.h"

#include <algorithm>
#include <cstring>

#include "models/fast/prefetch_record.h"
#include "models/router/vc_picker.h"

namespace flitcube {

Senders::Senders(const NetworkContext& context, const ChannelMap& channels, Lanes& lanes)
    : config_(context.config.router),
      format_(context.scoreboard.format()),
      channels_(channels),
      lanes_(lanes),
      packets_(context.scoreboard),
      residents_(context.residents) {
  dmas_.reserve(std::size_t{channels.nodes()} * (channels.locals() + 1));
  for (NodeId node = 0; node < channels.nodes(); ++node) {
    for (unsigned local = 0; local <= channels.locals(); ++local) {
      dmas_.push_back({channels.injection(node, local)});
    }
  }
}

void Senders::enqueue(Tag tag) {
  const PacketRecord& packet = packets_[tag];
  streams_ += is_stream(packet) ? 1 : 0;
  const DmaId id = packet.delivery.source * (channels_.locals() + 1) + packet.channel;
  Dma& dma = dmas_[id];
  if (dma.front == kNoTag) {
    dma.front = tag;
    wheel_.add(id, lanes_.now(), lanes_.now());
  } else {
    queue_behind(dma.back, tag);
  }
  dma.back = tag;
}

void Senders::discard_queued() {
  for (Dma& dma : dmas_) {
    if (dma.front == kNoTag) continue;
    for (Tag tag = dma.front; tag != dma.back;) {
      tag = next_in_queue_[tag];
      forget(packets_[tag]);
      packets_.discard(tag);
    }
    dma.back = dma.front;
  }
}

void Senders::queue_behind(Tag ahead, Tag tag) {
  const std::size_t highest = std::max(ahead, tag);
  if (highest >= next_in_queue_.size()) next_in_queue_.resize(2 * highest + 1);
  next_in_queue_[ahead] = tag;
}

void Senders::acknowledge(LaneId lane, Tick tick) {
  const Channel writer = channels_.writer(lane);
  const DmaId id =
      writer.node * (channels_.locals() + 1) + writer.port - channels_.links() - channels_.locals();
  lanes_[dmas_[id].channel].free_from = tick;
  lanes_.note_activity(tick);
  wheel_.add(id, tick, lanes_.now());
  ++changes_;
}

[[gnu::flatten]] void Senders::step(Tick horizon, Cycle cycle) {
  constexpr std::size_t kLead = 6;
  const Tick now = lanes_.now();
  const Batch<DmaId>& due = wheel_.take(now);
  for (std::size_t next = 0; next < due.size(); ++next) {
    if (next + 2 * kLead < due.size()) fetch_early(&dmas_[due[next + 2 * kLead]]);
    if (lanes_.outgrow_cache() && next + kLead < due.size()) {
      lanes_.prefetch(dmas_[due[next + kLead]].channel);
      prefetch_record(packets_, dmas_[due[next + kLead]].front);
    }
    Dma& dma = dmas_[due[next]];
    // The channel's first lane keeps the tick of its next flit.
    const Tick free_from = lanes_[dma.channel].free_from;
    if (free_from <= now && (dma.lane != kNoLane || begin_packet(dma, cycle))) {
      send_flits(due[next], horizon, cycle);
    } else {
      wheel_.add(due[next], free_from > now ? free_from : next_credit(dma), now);
    }
  }
}

// For a DMA that lacks credits: no sooner can it have more.
Tick Senders::next_credit(const Dma& dma) const {
  const Tick now = lanes_.now();
  Tick soonest = now + lanes_[dma.channel].credit_delay;
  const LaneId first = dma.lane != kNoLane ? dma.lane : dma.channel;
  for (LaneId id = first; id < first + (dma.lane != kNoLane ? 1 : lanes_.vcs()); ++id) {
    Lane& lane = lanes_[id];
    soonest =
        std::min(soonest, lanes_.slot(lane, lane.written - lanes_.buffer_flits()).credit_back());
  }
  return std::max(soonest, now + 1);
}

bool Senders::begin_packet(Dma& dma, Cycle cycle) {
  PacketRecord& packet = packets_[dma.front];
  const std::uint32_t credits = std::max(credits_to_take_vc(config_, packet.delivery.flits), 1U);
  dma.lane = choose_lane(dma, vcs_of_class(packet.first_class, config_.vcs), credits);
  if (dma.lane == kNoLane) return false;
  dma.vc = dma.lane - dma.channel;
  packets_.on_head_sent(packet, cycle);
  // A record that has stood in a long queue has left the cache.
  if (dma.front != dma.back) {
    prefetch_record(packets_, next_in_queue_[dma.front]);
    fetch_early(next_in_queue_.data() + next_in_queue_[dma.front]);
  }
  dma.last_sent = FlitPool::kNoFlit;
  ++changes_;
  return true;
}

LaneId Senders::choose_lane(const Dma& dma, unsigned allowed, std::uint32_t credits) const {
  if (packets_.config().node.inject_choice == InjectChoice::kEmptyFirst) {
    return lanes_.choose_vc(dma.channel, allowed, credits).lane;
  }
  while (allowed != 0) {
    const unsigned one = 1U << next_vc_in_turn(allowed, dma.vc);
    const LaneId lane = lanes_.choose_vc(dma.channel, one, credits).lane;
    if (lane != kNoLane) return lane;
    allowed &= ~one;
  }
  return kNoLane;
}

void Senders::send_flits(DmaId id, Tick horizon, Cycle cycle) {
  Dma& dma = dmas_[id];
  PacketRecord& packet = packets_[dma.front];
  Lane& lane = lanes_[dma.lane];
  const std::uint32_t flits = packet.delivery.flits;
  const bool probing = config_.switching == Switching::kCircuit &&
                       packet.channel != channels_.locals() &&
                       packet.flits_sent < packet.header_flits;
  const std::uint32_t stop = probing ? packet.header_flits : flits;

  const Tick now = lanes_.now();
  const std::uint64_t first = lane.written;
  const Tick next = book_slots(lane, stop - packet.flits_sent, horizon);
  lanes_[dma.channel].free_from = next;
  if (next != now) {
    fill_slots(dma, lane, first);
    if (lane.cycles_per_flit > 1) [[unlikely]] {
      lanes_.serialize(dma.lane, lane.written - first);
    }
    lanes_.note_activity(next - 1);
    lanes_.wake(dma.lane, lane);
  }

  if (packet.flits_sent == flits) {
    end_packet(dma, cycle + (next - 1 - now));
  } else if (packet.flits_sent == stop) {
    // The DMA stays off the wheel until acknowledge().
    return;
  }
  if (dma.front == kNoTag) return;
  wheel_.add(id, dma.lane != kNoLane ? std::max(next, next_credit(dma)) : next, now);
}

// Returns the tick after the last of them.
[[gnu::noinline]] Tick Senders::book_slots(Lane& lane, std::uint64_t most, Tick horizon) const {
  const Ring ring = lanes_.ring(lane);
  const std::uint64_t buffer_flits = lanes_.buffer_flits();
  const Tick flit_delay = lane.flit_delay;
  std::uint64_t written = lane.written;
  Tick next = lanes_.now();
  for (const std::uint64_t end = written + most; written != end; ++written) {
    const Tick leaves = std::max(next, ring[written - buffer_flits].credit_back());
    if (leaves >= horizon) break;
    ring[written].fill(leaves + flit_delay);
    next = leaves + 1;
  }
  lane.written = written;
  return next;
}

[[gnu::noinline]] void Senders::fill_slots(Dma& dma, Lane& lane, std::uint64_t first) {
  const Tag tag = dma.front;
  PacketRecord& packet = packets_[tag];
  FlitPool& pool = lanes_.pool();
  const Ring ring = lanes_.ring(lane);
  const PayloadPattern pattern = packets_.pattern();
  const std::uint32_t flits = packet.delivery.flits;
  const std::uint32_t pattern_from = packet.from_memory ? flits : packet.header_flits;
  std::uint32_t index = packet.flits_sent;
  FlitId flit = dma.last_sent;
  for (std::uint64_t position = first, end = lane.written; position != end; ++position, ++index) {
    flit = pool.take_after(flit, tag, flits - index);
    ring[position].flit_and_tail = flit << 1;
    if (index >= pattern_from) {
      pattern.write(tag, index - pattern_from, pool.data(flit));
    } else {
      write_flit(packet, index, pool.data(flit));
    }
  }
  if (index == flits) ring[lane.written - 1].flit_and_tail |= 1;
  packets_.totals.flits_sent += index - packet.flits_sent;
  packet.flits_sent = index;
  dma.last_sent = flit;
}

// Header, placement or bytes from memory.
void Senders::write_flit(PacketRecord& packet, std::uint32_t index, std::uint64_t* data) const {
  const std::size_t flit_bytes = format_.flit_bytes();
  std::span<const std::uint8_t> bytes;
  if (index < packet.header_flits) {
    bytes = packet.header(flit_bytes).subspan(index * flit_bytes, flit_bytes);
  } else if (index < packet.header_flits + format_.placement_flits()) {
    const auto* placement = reinterpret_cast<const std::uint8_t*>(&packet.placement);
    bytes = {placement + (index - packet.header_flits) * flit_bytes,
             std::min(flit_bytes, sizeof packet.placement)};
  } else {
    bytes = residents_.read(packet, flit_bytes);
  }
  data[lanes_.pool().words() - 1] = 0;
  if (bytes.size() != flit_bytes) std::fill_n(data, lanes_.pool().words(), 0);
  std::memcpy(data, bytes.data(), bytes.size());
}

void Senders::refill(Tag tag, std::uint64_t* data) {
  PacketRecord& packet = packets_[tag];
  if (packet.from_memory) {
    write_flit(packet, packet.flits_sent, data);
  } else {
    packets_.pattern().write(tag, packet.flits_sent - packet.header_flits, data);
  }
  ++packet.flits_sent;
  ++packets_.totals.flits_sent;
}

std::span<const std::uint8_t> Senders::take_payload(PacketRecord& packet, std::uint64_t flits) {
  packet.flits_sent += flits;
  packets_.totals.flits_sent += flits;
  if (!packet.from_memory) return {};
  return residents_.read(packet, flits * format_.flit_bytes());
}

void Senders::end_packet(Dma& dma, Cycle tail_cycle) {
  const Tag sent = dma.front;
  const Tag behind = sent == dma.back ? kNoTag : next_in_queue_[sent];
  residents_.on_tail_sent(packets_[sent]);
  dma.front = packets_.on_tail_sent(sent, tail_cycle);
  if (dma.front == kNoTag) {
    dma.front = behind;
  } else {
    ++streams_;
    if (behind == kNoTag) {
      dma.back = dma.front;
    } else {
      queue_behind(dma.front, behind);
    }
  }
  dma.lane = kNoLane;
  ++changes_;
}

std::vector<Senders::Dma> Senders::busy() const {
  std::vector<Dma> result;
  wheel_.for_each([&](DmaId id) { result.push_back(dmas_[id]); });
  return result;
}

}  // namespace flitcube
