#pragma once

#include <algorithm>
#include <vector>

#include "models/fabric/packet_record.h"
#include "sw/base/send_queue.h"

namespace flitcube {

// Every interface's view of its own queues. It follows from the cycles in which packets are queued
// and their heads leave, and so is the same on every engine and for any RTL. Transfers from memory
// are left out, and a discarded packet goes on counting as one that waits.
class SendQueues {
 public:
  SendQueues(NodeId nodes, unsigned channels, unsigned vnets)
      : channels_(channels), vnets_(vnets), queues_(index(nodes, 0, 0)) {}

  void on_queued(const PacketRecord& packet, Cycle now) {
    if (packet.from_memory) return;
    Queue& queue = queues_[index(packet.delivery.source, packet.channel, packet.delivery.vnet)];
    if (queue.seen.waiting_flits == 0) queue.head_due = std::max(queue.head_due, now);
    queue.seen.waiting_flits += packet.delivery.flits;
  }

  void on_head_sent(const PacketRecord& packet, Cycle now) {
    if (packet.from_memory) return;
    Queue& queue = queues_[index(packet.delivery.source, packet.channel, packet.delivery.vnet)];
    queue.seen.stalled_cycles += queue.overdue(now);
    queue.seen.waiting_flits -= packet.delivery.flits;
    queue.seen.sent_flits += packet.delivery.flits;
    queue.head_due = now + packet.delivery.flits;
  }

  SendQueue seen(NodeId node, unsigned channel, unsigned vnet, Cycle now) const {
    const Queue& queue = queues_[index(node, channel, vnet)];
    SendQueue result = queue.seen;
    if (result.waiting_flits != 0) result.stalled_cycles += queue.overdue(now);
    return result;
  }

 private:
  struct Queue {
    SendQueue seen;
    // When the next head leaves, if no credit is missing.
    Cycle head_due = 0;

    Cycle overdue(Cycle now) const { return now - std::min(now, head_due); }
  };

  std::size_t index(NodeId node, unsigned channel, unsigned vnet) const {
    return (std::size_t{node} * channels_ + channel) * vnets_ + vnet;
  }

  unsigned channels_;
  unsigned vnets_;
  std::vector<Queue> queues_;
};

}  // namespace flitcube
