#include "models/fast/lanes/receivers.h"

#include <algorithm>
#include <utility>

namespace flitcube {

Receivers::Receivers(const NetworkContext& context, Lanes& lanes)
    : circuits_(context.config.router.switching == Switching::kCircuit),
      loop_channel_(context.config.router.local_channels(context.topology.port_count())),
      stalls_(context.config, context.topology.port_count(), context.options.eject_stall),
      format_(context.scoreboard.format()),
      lanes_(lanes),
      packets_(context.scoreboard),
      residents_(context.residents),
      errors_(context.errors),
      places_(std::size_t{context.topology.node_count()} * (loop_channel_ + 1) * lanes.vcs()) {}

[[gnu::flatten]] void Receivers::step(Tick horizon, Cycle cycle) {
  const Tick now = lanes_.now();
  const Batch<Visit>& due = lanes_.wheel(Reader::kInterface).take(now);
  for (std::size_t next = 0; next < due.size(); ++next) {
    if (lanes_.outgrow_cache()) prefetch(due, next);
    const LaneId id = due[next].lane;
    Lane& lane = lanes_[id];
    if (stalls_.are_possible() && lanes_.ready_tick(lane) <= now &&
        stalls_.holds(lane.node, lane.input, cycle)) {
      lane.next_read = now + 1;
      lanes_.note_activity(now);
    }
    while (lanes_.ready_tick(lane) < horizon && errors_.empty()) {
      receive(id, lane, horizon);
    }
    lanes_.reschedule(id, lane);
  }
}

void Receivers::prefetch(const Batch<Visit>& due, std::size_t next) const {
  constexpr std::size_t kLead = 6;
  const auto front = [&](std::size_t ahead) {
    return lanes_.front(lanes_[due[next + ahead].lane]).flit();
  };
  if (next + 3 * kLead < due.size()) lanes_.prefetch(due[next + 3 * kLead].lane);
  if (next + 2 * kLead < due.size()) lanes_.pool().prefetch_block(front(2 * kLead));
  if (next + kLead < due.size()) {
    const Tag arriving = lanes_[due[next + kLead].lane].holds;
    prefetch_record(packets_, arriving != kNoTag ? arriving : lanes_.pool().tag(front(kLead)));
  }
}

// Takes the flits of one packet that arrive before `horizon`. An interface holds no output, so
// `holds` keeps the tag of the packet that is arriving.
void Receivers::receive(LaneId id, Lane& lane, Tick horizon) {
  if (lane.holds == kNoTag && !begin_packet(id, lanes_.front(lane), lanes_.ready_tick(lane)))
    return;
  const std::uint64_t first = lane.read;
  const bool tail = empty_slots(lane, horizon);
  check_slots(lane, first);
  lanes_.note_activity(lane.next_read - 1);
  if (!tail) return;
  arrivals_.add(std::uint64_t{place_of(lane)} << 32 | lane.holds, lane.next_read - 1, lanes_.now());
  lane.holds = kNoTag;
  ++changes_;
}

// Returns whether the last of them held a tail.
[[gnu::noinline]] bool Receivers::empty_slots(Lane& lane, Tick horizon) const {
  const Ring ring = lanes_.ring(lane);
  const Tick credit_delay = lane.credit_delay;
  std::uint64_t read = lane.read;
  Tick next = lane.next_read;
  bool tail = false;
  for (; !tail; ++read) {
    RingSlot& slot = ring[read];
    const Tick leaves = std::max(slot.arrival(), next);
    if (leaves >= horizon) break;
    slot.empty(leaves + credit_delay);
    next = leaves + 1;
    tail = slot.tail();
  }
  lane.read = read;
  lane.next_read = next;
  return tail;
}

// Most flits are sound payload of a pattern. Only a suspect one goes to the scoreboard.
[[gnu::noinline]] void Receivers::check_slots(Lane& lane, std::uint64_t first) {
  const Tag tag = lane.holds;
  PacketRecord& packet = packets_[tag];
  FlitPool& pool = lanes_.pool();
  const Ring ring = lanes_.ring(lane);
  const PayloadPattern pattern = packets_.pattern();
  const std::uint32_t last = packet.delivery.flits - 1;
  const std::uint32_t pattern_from = packet.from_memory ? last + 1 : packet.header_flits;
  std::uint32_t index = packet.flits_received;
  for (std::uint64_t position = first, end = lane.read; position != end; ++position, ++index) {
    const RingSlot slot = ring[position];
    const std::uint64_t* data = pool.data(slot.flit());
    const Tag carried = pool.tag(slot.flit());
    const bool is_sound =
        carried == tag && slot.tail() == (index == last) &&
        (index < pattern_from || pattern.matches(tag, index - pattern_from, data));
    if (!is_sound && !packets_.check_flit(tag, index, carried, slot.tail(), data)) return;
    if (index < packet.header_flits) {
      ++changes_;
    } else if (index < pattern_from) {
      accept(lane, packet, index, data);
    }
    pool.release(slot.flit(), slot.tail());
  }
  packets_.totals.flits_received += index - packet.flits_received;
  packet.flits_received = index;
}

bool Receivers::begin_packet(LaneId id, RingSlot head, Tick tick) {
  Lane& lane = lanes_[id];
  const Tag tag = lanes_.pool().tag(head.flit());
  if (!packets_.check_head(lane.node, tag)) return false;
  lane.holds = tag;
  if (packets_[tag].from_memory) [[unlikely]] {
    intakes_.resize(places_);
  }
  if (circuits_ && !head.tail() && lane.input != loop_channel_) probes_.push_back({id, tick});
  return true;
}

bool Receivers::awaits_payload(const PacketRecord& packet) const {
  return packet.flits_received >=
         packet.header_flits + (packet.from_memory ? format_.placement_flits() : 0);
}

// Placement, or bytes for memory.
[[gnu::flatten]] void Receivers::accept(const Lane& lane, const PacketRecord& packet,
                                        std::uint32_t index, const std::uint64_t* data) {
  const unsigned flit_bytes = format_.flit_bytes();
  Intake& intake = intakes_[place_of(lane)];
  if (index < packet.header_flits + format_.placement_flits()) {
    intake.placement |= *data << 8 * (index - packet.header_flits) * flit_bytes;
    ++changes_;
    return;
  }
  const bool tail = index + 1 == packet.delivery.flits;
  const unsigned padding = tail ? Placement::decode(intake.placement).padding : 0;
  write_memory(lane, intake,
               {reinterpret_cast<const std::uint8_t*>(data),
                flit_bytes - std::min<unsigned>(padding, flit_bytes)});
}

void Receivers::write_memory(const Lane& lane, Intake& intake,
                             std::span<const std::uint8_t> bytes) {
  if (intake.resident == nullptr) {
    intake.resident = residents_.find(lane.node, packets_[lane.holds].group);
    if (intake.resident == nullptr) return packets_.report_unclaimed(packets_[lane.holds]);
  }
  const ByteCount offset = Placement::decode(intake.placement).offset + intake.bytes;
  intake.bytes += static_cast<ByteCount>(bytes.size());
  intake.resident->write(offset, bytes);
}

// While a transfer is under way nothing is booked ahead, so the lane has begun no other packet.
void Receivers::hand_over(std::uint32_t place, Tag tag, Cycle cycle) {
  const Intake intake = std::exchange(intakes_[place], {});
  const PacketRecord& packet = packets_[tag];
  const Arrival arrival{packet.delivery.source, place / lanes_.vcs() / (loop_channel_ + 1),
                        packet.group, Placement::decode(intake.placement).offset, intake.bytes};
  packets_.on_tail_received(tag, cycle, arrival.offset, arrival.bytes);
  residents_.announce(arrival);
}

void Receivers::accept_early(const Lane& lane, const std::uint64_t* data) {
  PacketRecord& packet = packets_[lane.holds];
  packets_.check_flit(lane.holds, packet.flits_received, lane.holds, false, data);
  if (packet.from_memory) accept(lane, packet, packet.flits_received, data);
  ++packet.flits_received;
  ++packets_.totals.flits_received;
}

void Receivers::accept_payload(const Lane& lane, std::uint64_t flits,
                               std::span<const std::uint8_t> bytes) {
  PacketRecord& packet = packets_[lane.holds];
  if (packet.from_memory) write_memory(lane, intakes_[place_of(lane)], bytes);
  packet.flits_received += flits;
  packets_.totals.flits_received += flits;
}

}  // namespace flitcube
