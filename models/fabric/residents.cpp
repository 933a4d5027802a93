#include "models/fabric/residents.h"

#include <algorithm>
#include <utility>

#include "sw/base/invariant.h"

namespace flitcube {

void Residents::add(NodeId node, Group group, Resident& resident) {
  by_node_.at(node).push_back({group, &resident});
}

void Residents::remove(NodeId node, Group group) {
  std::erase_if(by_node_[node], [group](const Entry& entry) { return entry.group == group; });
}

std::span<const std::uint8_t> Residents::read(PacketRecord& packet, std::uint64_t most) const {
  Resident* const sender = find(packet.delivery.source, packet.group);
  invariant(sender != nullptr, "a program stays on its node until its sends have left");
  const auto bytes = static_cast<ByteCount>(std::min<std::uint64_t>(most, packet.bytes_left));
  packet.position += bytes;
  packet.bytes_left -= bytes;
  return sender->read(packet.from() + packet.position - bytes, bytes);
}

void Residents::note_sent(const PacketRecord& packet) {
  sent_.push_back(
      {packet.delivery.source, packet.channel, packet.group, packet.from(), packet.position});
}

void Residents::announce_sent() {
  if (sent_.empty()) return;
  std::ranges::sort(sent_, {}, [](const Sent& sent) { return std::pair(sent.node, sent.channel); });
  for (const Sent& sent : sent_) {
    if (Resident* sender = find(sent.node, sent.group)) sender->on_sent(sent.from, sent.bytes);
  }
  sent_.clear();
}

void Residents::announce(const Arrival& arrival) const {
  if (Resident* receiver = find(arrival.target, arrival.group)) receiver->on_received(arrival);
}

}  // namespace flitcube
