#include "models/tlm/courier.h"

#include <algorithm>

namespace flitcube {

void Courier::send(Message message) {
  starting_.push_back(std::move(message));
  fabric_.wake_at(fabric_.now() + fabric_.config().node.startup_cycles, *this);
}

void Courier::on_wake(Cycle /*now*/) {
  const std::uint64_t label = next_label_++;
  Journey& journey = journeys_[label];
  journey.message = std::move(starting_.front());
  starting_.pop_front();

  const Message& message = journey.message;
  const PacketFormat& format = fabric_.format();
  const Route route = fabric_.topology().route(message.source, message.target);
  const auto bytes = static_cast<ByteCount>(message.bytes.size());
  journey.received.resize(bytes);

  Bytes header(format.header_bytes(route.size()));
  fabric_.start({.owner = this,
                 .label = label,
                 .source = message.source,
                 .header = format.write_header(route, header),
                 .bytes = bytes});
}

std::span<const std::uint8_t> Courier::read(std::uint64_t label, ByteCount position,
                                            ByteCount bytes) {
  return std::span(journeys_.at(label).message.bytes).subspan(position, bytes);
}

void Courier::write(std::uint64_t label, NodeId /*target*/, ByteCount offset,
                    std::span<const std::uint8_t> bytes) {
  std::ranges::copy(bytes, journeys_.at(label).received.begin() + offset);
}

void Courier::on_delivery(const Delivery& delivery) {
  Journey& journey = journeys_.at(delivery.label);
  journey.delivered_bytes += delivery.bytes;
  if (journey.delivered_bytes < journey.received.size()) return;
  journey.message.on_arrival(std::move(journey.received));
  journeys_.erase(delivery.label);
}

}  // namespace flitcube
