#include "models/monitor/node_probe.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace flitcube {

void NodeProbe::Shared::announce_arrivals() {
  for (const auto& [tag, arrival] : arrived) {
    if (context.scoreboard.is_multicast(tag)) {
      context.scoreboard.on_multicast_tail_received(tag, now, arrival);
    } else {
      context.scoreboard.on_tail_received(tag, now, arrival.offset, arrival.bytes);
    }
    context.residents.announce(arrival);
  }
  arrived.clear();
}

NodeProbe::NodeProbe(Shared& shared, NodeId node)
    : shared_(shared),
      scoreboard_(shared.context.scoreboard),
      node_(node),
      vcs_(shared.context.config.router.all_vcs()),
      vnets_(shared.context.config.router.vnets),
      leaving_(std::size_t{vnets_} *
               (shared.context.config.router.local_channels(scoreboard_.format().ports()) + 1)),
      arriving_(leaving_.size() / vnets_ * vcs_, kNoTag) {}

DmaDescriptor NodeProbe::describe(Tag tag) {
  PacketRecord& packet = scoreboard_[tag];
  leaving(packet.channel, packet.delivery.vnet).push_back(tag);
  const unsigned flit_bytes = scoreboard_.format().flit_bytes();
  const std::span<const std::uint8_t> header = packet.header(flit_bytes);
  DmaDescriptor descriptor{{header.begin(), header.end()}};
  descriptor.vnet = packet.delivery.vnet;
  if (packet.delivery.is_adaptive) descriptor.first_hop = {packet.first_port, VcClass::kAdaptive};
  if (packet.from_memory) {
    descriptor.bytes = packet.bytes_left;
    descriptor.offset = Placement::decode(packet.placement).offset;
  } else {
    descriptor.bytes = std::uint64_t{packet.delivery.flits - packet.header_flits} * flit_bytes;
  }
  return descriptor;
}

void NodeProbe::discard_queued() {
  for (std::list<Tag>& queue : leaving_) {
    for (; queue.size() > 1; queue.pop_back()) scoreboard_.discard(queue.back());
  }
}

void NodeProbe::read(unsigned channel, unsigned vnet, std::span<std::uint8_t> bytes) {
  const Tag tag = leaving(channel, vnet).front();
  PacketRecord& packet = scoreboard_[tag];
  if (packet.from_memory) {
    std::ranges::copy(shared_.context.residents.read(packet, bytes.size()), bytes.begin());
    return;
  }
  FlitWires flit;
  scoreboard_.pattern().write(tag, packet.flits_sent - packet.header_flits, flit.data.data());
  std::memcpy(bytes.data(), flit.data.data(), bytes.size());
}

void NodeProbe::on_flit_sent(unsigned channel, FlitWires& flit) {
  std::list<Tag>& queue = leaving(channel, vnets_ == 1 ? 0 : flit.vc * vnets_ / vcs_);
  flit.tag = queue.front();
  PacketRecord& packet = scoreboard_[flit.tag];
  if (packet.flits_sent++ == 0) scoreboard_.on_head_sent(packet, shared_.now);
  ++scoreboard_.totals.flits_sent;
  if (channel == 0) ++flits_on_first_channel_;
  shared_.saw_activity = true;
  if (!flit.tail) return;
  shared_.context.residents.on_tail_sent(packet);
  queue.front() = scoreboard_.on_tail_sent(flit.tag, shared_.now);
  if (queue.front() == kNoTag) queue.pop_front();
}

bool NodeProbe::is_ready(unsigned channel) {
  shared_.saw_activity = true;
  return !shared_.stalls.are_possible() || !shared_.stalls.holds(node_, channel, shared_.now);
}

void NodeProbe::on_flit_received(unsigned channel, const FlitWires& flit) {
  Tag& tag = arriving(channel, flit.vc);
  if (has_failed()) return;
  if (scoreboard_.is_cut(flit.tag)) {
    tag = flit.tag;
    ++scoreboard_.totals.flits_received;
    return;
  }
  if (tag == kNoTag) {
    const bool is_due = scoreboard_.is_multicast(flit.tag)
                            ? scoreboard_.check_multicast_head(node_, flit.tag)
                            : scoreboard_.check_head(node_, flit.tag);
    if (!is_due) return;
    tag = flit.tag;
  }
  scoreboard_.check_flit(tag, scoreboard_.flits_received(node_, tag)++, flit.tag, flit.tail,
                         flit.data.data());
  ++scoreboard_.totals.flits_received;
}

void NodeProbe::write(unsigned channel, unsigned vc, ByteCount offset,
                      std::span<const std::uint8_t> bytes) {
  if (has_failed()) return;
  const PacketRecord& packet = scoreboard_[arriving(channel, vc)];
  Resident* const resident = shared_.context.residents.find(node_, packet.group);
  resident != nullptr ? resident->write(offset, bytes) : scoreboard_.report_unclaimed(packet);
}

void NodeProbe::on_packet(unsigned channel, unsigned vc, ByteCount offset, ByteCount bytes) {
  if (has_failed()) return;
  const Tag tag = std::exchange(arriving(channel, vc), kNoTag);
  const PacketRecord& packet = scoreboard_[tag];
  shared_.arrived.emplace_back(tag,
                               Arrival{packet.delivery.source, node_, packet.group, offset, bytes});
}

}  // namespace flitcube
