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

// Where measured packets spent their cycles. The parts add up to the latency.
struct LatencyParts {
  double startup = 0;
  double queue = 0;
  double hops = 0;
  double serialization = 0;
  double blocked = 0;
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
  LatencyParts parts;
  LatencyRecord latency;
  LatencyRecord round_trip;
  // Empty unless there are several virtual networks.
  std::vector<LatencyRecord> latency_by_vnet;
};

// Tallies what becomes of one workload's packets, and says for how long it should send. A window
// is open if other workloads end it. After any other, the load stays up until the measured packets
// have arrived, for at most another window's length.
class Meter {
 public:
  // Source queues are unbounded until the fabric holds this many packets.
  static constexpr std::uint64_t kBacklogPackets = 500'000;

  struct Queue {
    // Packets that are not yet delivered and answered.
    std::uint32_t backlog = 0;
    std::uint32_t late_packets = 0;
    double late_waits = 0;
  };

  // `fabric` and `unloaded` must outlive the meter. Packets are first queued in `first_cycle`.
  Meter(const Fabric& fabric, UnloadedTimes& unloaded, const Load& load, Cycle first_cycle,
        bool is_open);

  // Before the first packet.
  void expect(const LoadShape& shape);
  // Of an open window: it ends before the first cycle, and the load before the second.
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
  // Nobody knows yet where the second half of an open window starts.
  bool is_late(std::uint64_t stretch) const {
    return is_open_ || stretch >= BatchMeans::kBatches / 2;
  }
  Queue& queue(NodeId source, unsigned index) { return queues_[source * shape_.queues + index]; }
  // Of the queue whose packets lost most cycles to others, on average, late in the window.
  double longest_wait() const;

  // A packet is made inside the window.
  void on_offered(const Packet& packet, NodeId source, std::uint32_t flits, ByteCount bytes);
  // Whether a request may join the queue. Its workload has `held` packets outside the fabric.
  bool admits(Queue& queue, std::uint64_t held);
  // A packet goes to the fabric. A measured request is under way until on_done().
  void on_sent(const Packet& packet, bool is_measured, bool is_request) {
    ++tally_.sent;
    if (!is_measured) return;
    tally_.under_way += is_request ? 1 : 0;
    unloaded_.on_sent(packet);
  }
  // Of any packet. False once the meter is stopped.
  bool on_delivery(const Delivery& delivery, NodeId source, ByteCount bytes);
  // Of a measured one, which has been waiting since `made`.
  void measure(const Delivery& delivery, std::uint64_t stretch, Cycle made, Queue& queue);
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
  Tally tally_;
};

}  // namespace flitcube
