#include "models/tlm/courier.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace flitcube {
namespace {

// Once: within a cycle, a fabric announces deliveries before departures.
void announce_departure(Courier::Message& message) {
  if (message.on_left) std::exchange(message.on_left, nullptr)();
}

std::string name_of(const Courier::Message& message) {
  return fmt::format("a message from node {} to node {}", message.source, message.target);
}

}  // namespace

void Courier::send(Message message) {
  starting_.push_back(std::move(message));
  fabric_.wake_at(fabric_.now() + fabric_.config().node.startup_cycles, *this);
}

std::string Courier::fault() const {
  if (!damage_.empty() || journeys_.empty() || fabric_.packets_in_flight() != 0) return damage_;
  return name_of(journeys_.begin()->second.message) + " was lost";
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
  Journey& journey = journeys_.at(label);
  // The offset has crossed the routers too.
  if (offset + bytes.size() > journey.received.size()) {
    damage_ = name_of(journey.message) + " has a wrong offset";
    return;
  }
  std::ranges::copy(bytes, journey.received.begin() + offset);
}

void Courier::on_sent(std::uint64_t label) {
  const auto journey = journeys_.find(label);
  if (journey != journeys_.end()) announce_departure(journey->second.message);
}

void Courier::on_delivery(const Delivery& delivery) {
  Journey& journey = journeys_.at(delivery.label);
  journey.delivered_bytes += delivery.bytes;
  if (journey.delivered_bytes < journey.received.size()) return;
  announce_departure(journey.message);
  if (journey.received == journey.message.bytes) {
    journey.message.on_arrival(std::move(journey.received));
  } else {
    damage_ = name_of(journey.message) + " differs from the one sent";
  }
  journeys_.erase(delivery.label);
}

}  // namespace flitcube
