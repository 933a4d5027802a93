#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "models/fabric/fabric.h"
#include "tb/measure/flows.h"
#include "tb/measure/load.h"
#include "tb/measure/statistics.h"
#include "tb/measure/unloaded_times.h"

namespace flitcube {

// What a workload knows of its load in advance.
struct LoadShape {
  // The rates are for each of `senders` nodes. Flits are tallied by `sources`, numbered from 0,
  // which have `queues` each.
  NodeId senders = 1;
  NodeId sources = 1;
  unsigned queues = 1;
  // As in Load, and the rate at which a channel or server is full.
  double rate = 0;
  std::optional<double> bound;
  // A mean that is weighted by length, and the payload of each flit. 0 if they are not known.
  double packet_flits = 0;
  double bytes_a_flit = 0;
  // For which bursts or periods make a source remember its past.
  double burst_cycles = 0;
  bool has_bursts = false;
  // It sends only when it is answered, and so cannot saturate.
  bool is_closed_loop = false;
};

// Where measured packets spent their cycles. With the start-up, the parts add up to the latency.
struct LatencySums {
  // In the source queue.
  Cycle queue = 0;
  // What an empty network would have taken for the head, and for all that follows it.
  Cycle hops = 0;
  std::int64_t serialization = 0;
  // The rest.
  std::int64_t blocked = 0;
};

// Packets count as measured if they, or their requests, were made inside the window.
struct Tally {
  // Made, and delivered, inside the window: flits by their source, and bytes of payload.
  std::vector<Throughput> sources;
  std::uint64_t offered_bytes = 0;
  std::uint64_t accepted_bytes = 0;
  // Offered to a full source queue, up to the window's end, and never sent.
  std::uint64_t refused_packets = 0;
  // Of all packets, and the cycles that they spent past their source queues.
  std::uint64_t sent = 0;
  std::uint64_t deliveries = 0;
  Cycle network_cycles = 0;
  // Of those that were made after the window: their number and their latencies.
  std::uint64_t later_packets = 0;
  Cycle later_cycles = 0;
  // Replies that arrived inside the window.
  std::uint64_t transactions = 0;
  // The rest cover measured packets.
  std::uint64_t under_way = 0;
  std::uint64_t hops = 0;
  std::uint64_t flits = 0;
  LatencySums sums;
  LatencyRecord latency;
  LatencyRecord round_trip;
  // Empty unless there are several virtual networks.
  std::vector<LatencyRecord> latency_by_vnet;
};

// Tallies what becomes of one workload's packets, and says for how long it should send. A window
// is open if other workloads end it. After any other, the load stays up until the measured packets
// have arrived, for at most another window's length, so that the last of them meet as much traffic
// as the first.
class Meter {
 public:
  // To bound memory: once so many packets wait, a source queue that is past its share refuses more.
  static constexpr std::uint64_t kBacklogPackets = 500'000;

  struct Queue {
    // Packets that are not yet delivered and answered.
    std::uint32_t backlog = 0;
    // Those that are judged, and the cycles that they have lost to others.
    std::uint32_t packets = 0;
    std::int64_t waits = 0;
  };

  // `fabric` and `unloaded` must outlive the meter. Packets are first queued in `first_cycle`.
  Meter(const Fabric& fabric, UnloadedTimes& unloaded, const Load& load, Cycle first_cycle,
        bool is_open);

  // Before the first packet.
  void expect(const LoadShape& shape);
  // The window ends before the first cycle at the latest, and the load before the second.
  void close(Cycle window_end, Cycle load_end);
  // From now on nothing is sent or measured.
  void stop() { is_stopped_ = true; }

  const Load& load() const { return load_; }
  const LoadShape& shape() const { return shape_; }
  const Tally& tally() const { return tally_; }
  bool is_open() const { return is_open_; }
  bool is_stopped() const { return is_stopped_; }
  Cycle window_start() const { return window_start_; }
  Cycle window_end() const { return window_end_; }
  Cycle window() const { return window_end_ - std::min(window_end_, window_start_); }
  bool in_window(Cycle cycle) const { return cycle >= window_start_ && cycle < window_end_; }
  bool wants_load(Cycle now) const {
    if (is_stopped_ || now >= load_end_) return false;
    return is_open_ || now < window_end_ || (tally_.under_way > 0 && tally_.refused_packets == 0);
  }
  // For BatchMeans, of a cycle inside the window. Below kBatches unless that is open.
  std::uint64_t stretch_at(Cycle cycle) const {
    const Cycle offset = cycle - window_start_;
    return is_open_ ? offset : offset * BatchMeans::kBatches / load_.cycles;
  }
  // In the middle of the window, which an open one never reaches: from now on, only the waits of
  // packets from its second half are judged.
  void forget_waits();
  bool is_judged(std::uint64_t stretch) const { return stretch >= first_judged_stretch_; }
  Queue& queue(NodeId source, unsigned index) { return queues_[source * shape_.queues + index]; }
  // Of the queue whose judged packets lost most cycles to others, on average.
  double longest_wait() const;
  // Whether some queue holds several times as many packets as it has got judged ones through.
  bool has_stalled_queue() const;

  // A packet is made inside the window.
  void on_offered(const Packet& packet, NodeId source, std::uint32_t flits, ByteCount bytes) {
    tally_.sources[source].offered += flits;
    tally_.offered_bytes += bytes;
    if (!watchers.empty()) [[unlikely]]
      tell_of_offer(packet, flits, bytes);
  }
  // Whether a request may join the queue. Its workload has `held()` packets outside the fabric.
  template <typename Held>
  bool admits(Queue& queue, Held held) {
    if (queue.backlog >= queue_share_ && refuses(held())) [[unlikely]]
      return false;
    ++queue.backlog;
    return true;
  }
  // A packet goes to the fabric. A measured request is under way until on_done().
  void on_sent(const Packet& packet, bool is_measured, bool is_request) {
    ++tally_.sent;
    if (!is_measured) return;
    tally_.under_way += is_request ? 1 : 0;
    unloaded_.on_sent(packet);
  }
  // Of any packet, unless the meter is stopped.
  void on_delivery(const Delivery& delivery, NodeId source, ByteCount bytes) {
    ++tally_.deliveries;
    tally_.network_cycles += delivery.delivered - delivery.injected;
    if (in_window(delivery.delivered)) {
      tally_.sources[source].accepted += delivery.flits;
      tally_.accepted_bytes += bytes;
      for (TrafficWatcher* watcher : watchers) watcher->on_accepted(delivery, bytes);
    } else if (delivery.created >= window_end_) {
      ++tally_.later_packets;
      tally_.later_cycles += startup_ + delivery.delivered - delivery.created;
    }
  }
  // Of a measured one, which has been waiting since `made`.
  void measure(const Delivery& delivery, std::uint64_t stretch, Cycle made, Queue& queue) {
    const UnloadedTimes::Times unloaded = unloaded_.of(delivery);
    tally_.hops += delivery.hops;
    tally_.flits += delivery.flits;
    tally_.sums.queue += delivery.injected - delivery.created;
    tally_.sums.hops += unloaded.head;
    tally_.sums.serialization += static_cast<std::int64_t>(unloaded.tail - unloaded.head);
    tally_.sums.blocked +=
        static_cast<std::int64_t>(delivery.delivered - delivery.injected - unloaded.tail);
    if (is_judged(stretch)) {
      ++queue.packets;
      queue.waits += static_cast<std::int64_t>(delivery.delivered - made - unloaded.tail);
    }
    const Cycle latency = startup_ + delivery.delivered - delivery.created;
    tally_.latency.add(stretch, latency);
    if (!tally_.latency_by_vnet.empty())
      tally_.latency_by_vnet[delivery.vnet].add(stretch, latency);
    for (TrafficWatcher* watcher : watchers) watcher->on_measured(delivery, latency);
  }
  // A request has arrived and needs no reply, or its reply has arrived.
  void on_done(Queue& queue, bool is_measured) {
    --queue.backlog;
    tally_.under_way -= is_measured ? 1 : 0;
  }
  void on_answered(Cycle now, std::optional<std::uint64_t> stretch, Cycle round_trip);

  // Each hears from now on, and must live until it is taken out.
  std::vector<TrafficWatcher*> watchers;
  std::function<void()> on_close;

 private:
  void tell_of_offer(const Packet& packet, std::uint32_t flits, ByteCount bytes) const;
  bool refuses(std::uint64_t held);

  const Fabric& fabric_;
  UnloadedTimes& unloaded_;
  Load load_;
  LoadShape shape_;
  Cycle startup_;
  Cycle window_start_;
  Cycle window_end_;
  Cycle load_end_;
  bool is_open_;
  bool is_stopped_ = false;
  std::vector<Queue> queues_;
  std::uint64_t queue_share_ = 0;
  std::uint64_t first_judged_stretch_ = 0;
  Tally tally_;
};

}  // namespace flitcube
