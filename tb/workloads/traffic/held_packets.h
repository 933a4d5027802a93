#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <queue>
#include <utility>
#include <vector>

#include "models/fabric/workload.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Source queues outside the fabric, for nodes that choose their next packet only once the last one
// has left. Urgent packets go before the others.
class HeldPackets {
 public:
  explicit HeldPackets(NodeId nodes) : sources_(nodes) {}

  std::uint64_t size() const { return size_; }

  void add(const Packet& packet, bool is_urgent, Cycle now) {
    Source& source = sources_[packet.source];
    (is_urgent ? source.urgent : source.others)
        .push_back({packet, {packet.route.begin(), packet.route.end()}, now});
    ++size_;
    if (source.free_from <= now) due_.emplace(now, packet.source);
  }

  // The node can take its next packet from `cycle` on. release() must be called in that cycle.
  void free_from(NodeId node, Cycle cycle) {
    sources_[node].free_from = cycle;
    due_.emplace(cycle, node);
  }

  // Calls `send(packet)` for the next packet of each node that is free, by rising node. Its
  // `waited` includes its time here.
  template <typename Send>
  void release(Cycle now, Send send) {
    while (!due_.empty() && due_.top().first <= now) {
      Source& source = sources_[due_.top().second];
      due_.pop();
      std::list<Held>& queue = source.urgent.empty() ? source.others : source.urgent;
      if (source.free_from > now || queue.empty()) continue;
      source.free_from = kNever;
      Held& next = queue.front();
      next.packet.route = next.route;
      next.packet.waited += now - next.since;
      next.packet.tells_of_tail = true;
      send(next.packet);
      queue.pop_front();
      --size_;
    }
  }

 private:
  struct Held {
    Packet packet;
    Route route;
    Cycle since = 0;
  };

  struct Source {
    std::list<Held> urgent;
    std::list<Held> others;
    Cycle free_from = 0;
  };

  using Due = std::pair<Cycle, NodeId>;

  std::vector<Source> sources_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
  std::uint64_t size_ = 0;
};

}  // namespace flitcube
