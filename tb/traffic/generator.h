#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/fabric/fabric.h"
#include "tb/traffic/arrivals.h"
#include "tb/traffic/flows.h"
#include "tb/traffic/held_packets.h"
#include "tb/traffic/packet_maker.h"
#include "tb/traffic/statistics.h"
#include "tb/traffic/traffic_spec.h"
#include "tb/traffic/unloaded_times.h"

namespace flitcube {

// Where measured packets spent their cycles. The parts add up to the latency.
struct LatencyParts {
  double startup = 0;
  // In the source queue.
  double queue = 0;
  // The head's way through an empty network.
  double hops = 0;
  // What else an empty network takes: the later flits, a circuit's set-up, storing a packet,
  // and waits for credits if buffers are short.
  double serialization = 0;
  // The rest: waits for other packets, and for targets that stall.
  double blocked = 0;
};

// Packets count as measured if they, or their requests, were made inside the window.
struct TrafficTally {
  // Made, and delivered, inside the window: flits by their source, and bytes of payload.
  std::vector<Throughput> sources;
  std::uint64_t offered_bytes = 0;
  std::uint64_t accepted_bytes = 0;
  // Offered to a full source queue, up to the window's end, and never sent.
  std::uint64_t refused_packets = 0;
  // Of all deliveries, and the cycles that those spent past their source queues.
  std::uint64_t deliveries = 0;
  Cycle network_cycles = 0;
  // The rest cover measured packets.
  std::uint64_t under_way = 0;
  std::uint64_t hops = 0;
  LatencyParts parts;
  LatencyRecord latency;
  // From making a request to the delivery of its reply.
  LatencyRecord round_trip;
};

// Offers synthetic traffic to a new fabric, and tallies what becomes of it. After the window it
// keeps the load up until the measured packets have arrived, for at most another window's length.
// The packets offered depend on the seed and the spec alone, never on what the fabric does.
class TrafficGenerator final : public Workload {
 public:
  // Source queues are unbounded until the fabric holds this many packets.
  static constexpr std::uint64_t kBacklogPackets = 500'000;

  // `spec` must outlive the generator. Once `ends_window` is true the window is over, though
  // TrafficSpec::cycles may be left.
  TrafficGenerator(Fabric& fabric, const TrafficSpec& spec,
                   std::function<bool()> ends_window = nullptr);

  void on_wake(Cycle now) override;
  void on_delivery(const Delivery& delivery) override;
  void on_tail_leaves(NodeId source, Cycle cycle) override;

  // In the fabric's cycles, which node.startup_cycles puts after those of the arrivals.
  Cycle window_start() const { return window_start_; }
  Cycle window_end() const { return window_end_; }
  Cycle window_middle() const { return window_start_ + spec_.cycles / 2; }
  const TrafficTally& tally() const { return tally_; }
  // Of the source queue whose packets lost most cycles to others, on average, in the second half of
  // the window. A reply counts for the queue of its request.
  double longest_wait() const;

  // From now on. `watcher` must live until it is removed, or the generator is stopped.
  void add_watcher(TrafficWatcher& watcher) { watchers_.push_back(&watcher); }
  void remove_watcher(TrafficWatcher& watcher) { std::erase(watchers_, &watcher); }

  // From now on it sends nothing and tallies nothing.
  void stop() { is_stopped_ = true; }

 private:
  struct PendingReply {
    Cycle due = 0;
    NodeId source = 0;
    NodeId target = 0;
    std::uint64_t label = 0;
  };

  struct SourceQueue {
    // Packets that are not yet delivered and answered.
    std::uint32_t backlog = 0;
    std::uint32_t late_packets = 0;
    double late_waits = 0;
  };

  bool in_window(Cycle cycle) const { return cycle >= window_start_ && cycle < window_end_; }
  SourceQueue& queue_of(NodeId source, unsigned queue) {
    return queues_[source * queues_per_node_ + queue];
  }
  Cycle reply_pause() const { return spec_.replies_go_first ? 1 : 0; }
  void offer_arrivals(Cycle now);
  void offer(const Arrival& arrival, Cycle now);
  void start_latency(Packet& request, Cycle now);
  void send(const Packet& packet, bool is_urgent, Cycle now);
  void send_reply(const PendingReply& reply);
  void count_offered(const Packet& packet, PacketLength length);
  void count_accepted(const Delivery& delivery, PacketLength length);
  void measure(const Delivery& delivery, unsigned batch, SourceQueue& queue);

  Fabric& fabric_;
  const Config& config_;
  PacketFormat format_;
  UnloadedTimes unloaded_;
  const TrafficSpec& spec_;
  std::function<bool()> ends_window_;
  PacketMaker requests_;
  PacketMaker replies_;
  Cycle window_start_;
  Cycle window_end_;
  std::unique_ptr<Arrivals> arrivals_;
  Arrival next_;
  std::deque<PendingReply> pending_replies_;
  unsigned queues_per_node_;
  std::vector<SourceQueue> queues_;
  std::uint64_t queue_share_;
  // Only if the spec has nodes choose one packet at a time.
  std::optional<HeldPackets> held_;
  TrafficTally tally_;
  std::vector<TrafficWatcher*> watchers_;
  bool is_stopped_ = false;
};

}  // namespace flitcube
