#include "models/node/receivers.h"

#include <fmt/core.h>

#include <algorithm>

#include "sw/base/random.h"

namespace flitcube {

Receivers::Receivers(const Config& config, const PacketFormat& format, double stall_chance,
                     Lanes& lanes, PacketTable& packets, std::vector<std::string>& errors)
    : circuits_(config.router.switching == Switching::kCircuit),
      seed_(config.seed),
      stall_chance_(stall_chance),
      format_(format),
      pattern_(format.flit_bytes()),
      lanes_(lanes),
      packets_(packets),
      errors_(errors) {}

[[gnu::flatten]] void Receivers::step(Tick horizon, Cycle cycle) {
  constexpr std::size_t kLead = 4;
  const Tick now = lanes_.now();
  const std::vector<LaneId>& due = lanes_.wheel(Reader::kInterface).take(now);
  for (std::size_t next = 0; next < due.size(); ++next) {
    if (next + kLead < due.size()) lanes_.prefetch(due[next + kLead]);
    const LaneId id = due[next];
    Lane& lane = lanes_[id];
    if (stall_chance_ > 0 && lanes_.ready_tick(lane) <= now && stalls(id, cycle)) {
      lane.next_read = now + 1;
      lanes_.note_activity(now);
    }
    visit(id, horizon);
    lanes_.reschedule(id, lane);
  }
}

bool Receivers::stalls(LaneId id, Cycle cycle) const {
  const LaneId channel = id - lanes_[id].vc;
  return Random(seed_ ^ scramble(cycle), channel).chance(stall_chance_);
}

// An interface holds no output, so `holds` keeps the tag of the packet that is arriving.
void Receivers::visit(LaneId id, Tick horizon) {
  Lane& lane = lanes_[id];
  FlitPool& pool = lanes_.pool();
  while (lane.flits() != 0) {
    const Tick tick = lanes_.ready_tick(lane);
    if (tick >= horizon) return;
    const Slot front = lanes_.front(lane);
    const Tag tag = pool.tag(front.flit());
    lanes_.pop(lane, tick);
    lanes_.note_activity(tick);
    pool.release(front.flit());

    if (lane.holds == kNoTag && !begin_packet(id, front, tick)) return;
    if (tag != lane.holds) return report(lane, "a flit in the middle of another packet");
    PacketRecord& packet = packets_[tag];
    accept(tag, packet, pool.data(front.flit()), front.tail());
    if (front.tail()) {
      lane.holds = kNoTag;
      arrivals_.add(std::uint64_t{id} << 32 | tag, tick, lanes_.now());
      ++counts_.changes;
    }
  }
}

bool Receivers::begin_packet(LaneId id, Slot head, Tick tick) {
  Lane& lane = lanes_[id];
  const Tag tag = lanes_.pool().tag(head.flit());
  if (!packets_.contains(tag) || packets_[tag].flits_received != 0) {
    report(lane, "a flit that nobody sent, or that it already has");
    return false;
  }
  PacketRecord& packet = packets_[tag];
  if (packet.delivery.target != lane.node) {
    report(packet, fmt::format("arrived at node {}", lane.node));
    return false;
  }
  lane.holds = tag;
  if (packet.delivery.hops != 0) {
    packet.flits_received = packet.header_flits - 1;
    if (circuits_ && !head.tail()) probes_.push_back({id, tick});
  }
  return true;
}

bool Receivers::awaits_payload(const PacketRecord& packet) const {
  return packet.flits_received >=
         packet.header_flits + (packet.from_memory ? format_.placement_flits() : 0);
}

void Receivers::accept(Tag tag, PacketRecord& packet, const std::uint64_t* data, bool tail) {
  const std::uint32_t index = packet.flits_received;
  if (tail != (index + 1 == packet.delivery.flits)) {
    return report(packet, tail ? "lacks a flit" : "has a flit too many");
  }
  if (!awaits_payload(packet)) {
    if (index >= packet.header_flits) {
      packet.placement_received |= *data
                                   << 8 * (index - packet.header_flits) * format_.flit_bytes();
      packet.delivery.offset = Placement::decode(packet.placement_received).offset;
    }
    ++counts_.changes;
  } else if (packet.from_memory) {
    const unsigned padding = tail ? Placement::decode(packet.placement_received).padding : 0;
    return accept_payload(packet, 1,
                          {reinterpret_cast<const std::uint8_t*>(data),
                           format_.flit_bytes() - std::min(padding, format_.flit_bytes())});
  } else {
    for (unsigned word = 0; word < lanes_.pool().words(); ++word) {
      if (data[word] != pattern_.word(tag, index, word)) {
        return report(packet, "has a flit that differs from the one sent");
      }
    }
  }
  ++packet.flits_received;
  ++counts_.flits;
}

void Receivers::accept_payload(PacketRecord& packet, std::uint64_t flits,
                               std::span<const std::uint8_t> bytes) {
  if (packet.from_memory) {
    Delivery& delivery = packet.delivery;
    packet.memory().write(delivery.label, delivery.target, delivery.offset + delivery.bytes, bytes);
    delivery.bytes += static_cast<ByteCount>(bytes.size());
  }
  packet.flits_received += flits;
  counts_.flits += flits;
}

[[gnu::noinline]] void Receivers::report(const Lane& lane, const std::string& fault) {
  errors_.push_back(fmt::format("node {} received {}", lane.node, fault));
}

[[gnu::noinline]] void Receivers::report(const PacketRecord& packet, const std::string& fault) {
  errors_.push_back(fmt::format("the packet that left node {} for node {} in cycle {} {}",
                                packet.delivery.source, packet.delivery.target,
                                packet.delivery.injected, fault));
}

}  // namespace flitcube
