#include "models/tlm/courier.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace flitcube {
namespace {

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
  const Group group = fabric_.residents().new_group();
  Journey& journey =
      journeys_.try_emplace(group, *this, std::move(starting_.front())).first->second;
  starting_.pop_front();

  const Message& message = journey.message;
  for (const NodeId node : {message.source, message.target})
    fabric_.residents().add(node, group, journey);
  const Route route = fabric_.topology().route(message.source, message.target);
  Bytes header(fabric_.format().header_bytes(route.size()));
  fabric_.start({.group = group,
                 .source = message.source,
                 .header = fabric_.format().write_header(route, header),
                 .bytes = static_cast<ByteCount>(message.bytes.size())});
}

void Courier::end(Group group) {
  const Message& message = journeys_.at(group).message;
  for (const NodeId node : {message.source, message.target})
    fabric_.residents().remove(node, group);
  journeys_.erase(group);
}

void Courier::Journey::on_sent(std::uint32_t /*from*/, ByteCount /*bytes*/) {
  if (message.on_left) std::exchange(message.on_left, nullptr)();
}

// The offset has crossed the routers too.
void Courier::Journey::write(ByteCount offset, std::span<const std::uint8_t> bytes) {
  if (offset + bytes.size() > received_.size()) {
    courier_.damage_ = name_of(message) + " has a wrong offset";
    return;
  }
  std::ranges::copy(bytes, received_.begin() + offset);
}

void Courier::Journey::on_received(const Arrival& arrival) {
  delivered_bytes_ += arrival.bytes;
  if (delivered_bytes_ < received_.size()) return;
  // Within a cycle, a fabric announces arrivals before departures.
  on_sent(0, 0);
  if (received_ == message.bytes) {
    message.on_arrival(std::move(received_));
  } else {
    courier_.damage_ = name_of(message) + " differs from the one sent";
  }
  courier_.end(arrival.group);
}

}  // namespace flitcube
