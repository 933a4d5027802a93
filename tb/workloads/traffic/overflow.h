#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <tuple>

#include "models/fabric/fabric.h"
#include "sw/base/send_queue.h"
#include "tb/measure/meter.h"

namespace flitcube {

// Keeps the backlog of saturated traffic out of the source queues that it shares with others. Each
// of their sends would otherwise wait behind all of it, and their time would grow exponentially.
class Overflow final : public Workload {
 public:
  // All must outlive this. The packets go out as `owner`'s, until its meter is stopped.
  Overflow(Fabric& fabric, Workload& owner, const Meter& meter)
      : fabric_(fabric), owner_(owner), meter_(meter) {}

  std::uint64_t size() const { return size_; }

  void inject(const Packet& packet) {
    if (packet.route.empty()) return fabric_.inject(owner_, packet);
    const bool has_one_queue = fabric_.config().router.ports == Ports::kOne;
    const Queue queue{packet.source, has_one_queue ? Port{0} : packet.route[0].port,
                      packet.vnet.value_or(0)};
    if (has_room(queue) && !held_.contains(queue)) return fabric_.inject(owner_, packet);
    if (size_++ == 0) fabric_.wake_at(fabric_.now() + kRefillCycles, *this);
    held_[queue].push_back({packet, {packet.route.begin(), packet.route.end()}, fabric_.now()});
  }

 private:
  static constexpr std::uint64_t kMostWaitingFlits = 512;
  // A full queue cannot run dry in this time, so the traffic itself loses nothing.
  static constexpr Cycle kRefillCycles = kMostWaitingFlits / 2;

  using Queue = std::tuple<NodeId, Port, unsigned>;
  struct Held {
    Packet packet;
    Route route;
    Cycle since = 0;
  };

  // Once the others have ended, all may go, and no further alarm hides a deadlock.
  bool has_room(Queue queue) const {
    const auto [node, port, vnet] = queue;
    return !meter_.wants_load(fabric_.now()) ||
           fabric_.send_queue({node, port}, vnet).waiting_flits < kMostWaitingFlits;
  }

  void on_wake(Cycle now) override {
    if (meter_.is_stopped()) return;
    for (auto& [queue, packets] : held_) {
      for (; !packets.empty() && has_room(queue); packets.pop_front(), --size_) {
        Held& next = packets.front();
        next.packet.route = next.route;
        next.packet.waited += now - next.since;
        fabric_.inject(owner_, next.packet);
      }
    }
    std::erase_if(held_, [](const auto& entry) { return entry.second.empty(); });
    if (size_ != 0) fabric_.wake_at(now + kRefillCycles, *this);
  }

  Fabric& fabric_;
  Workload& owner_;
  const Meter& meter_;
  std::map<Queue, std::deque<Held>> held_;
  std::uint64_t size_ = 0;
};

}  // namespace flitcube
