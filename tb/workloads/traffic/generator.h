#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <queue>
#include <unordered_map>
#include <vector>

#include "tb/experiment/site.h"
#include "tb/measure/meter.h"
#include "tb/workloads/traffic/arrivals.h"
#include "tb/workloads/traffic/fanout.h"
#include "tb/workloads/traffic/held_packets.h"
#include "tb/workloads/traffic/overflow.h"
#include "tb/workloads/traffic/packet_maker.h"
#include "tb/workloads/traffic/sources.h"

namespace flitcube {

class Seat;

// Offers synthetic traffic for as long as its meter wants it. In an open loop the packets depend on
// the seed and the spec alone, never on what the fabric does.
class TrafficGenerator final : public Workload {
 public:
  // Both must outlive the generator. `spec` has its rate, its routing and the nodes of its job.
  TrafficGenerator(Seat& seat, const TrafficSpec& spec, double flits_a_request);

 private:
  // A reply that a target will send, or a request that a closed loop will make.
  struct Pending {
    Cycle due = 0;
    std::uint64_t order = 0;
    NodeId rank = 0;
    // Of a reply only.
    std::optional<Delivery> request;

    bool operator>(const Pending& other) const {
      return std::pair(due, order) > std::pair(other.due, other.order);
    }
  };

  void on_wake(Cycle now) override;
  void on_delivery(const Delivery& delivery) override;
  void on_tail_leaves(NodeId source, Cycle cycle) override;

  const std::vector<NodeId>& nodes() const { return site_ != nullptr ? site_->nodes() : spec_.on; }
  bool stands_still(Cycle now) const { return site_ != nullptr && site_->stands_still(now); }
  Cycle reply_pause() const { return spec_.replies_go_first ? 1 : 0; }
  // on_wake() and on_delivery() take in all that a plain packet needs. The rest stays out of line.
  [[gnu::noinline]] void schedule(Cycle due, NodeId rank,
                                  std::optional<Delivery> request = std::nullopt);
  void await_arrival();
  [[gnu::noinline]] void take_up_pending(Cycle now);
  [[gnu::noinline]] void release_held(Cycle now);
  void offer_arrivals(Cycle now);
  std::optional<NodeId> draw_target(NodeId rank);
  [[gnu::noinline]] std::optional<NodeId> draw_present_target(NodeId rank);
  void request(NodeId rank, NodeId target, Cycle now);
  void renew(NodeId rank, Cycle now);
  void start_latency(Packet& request);
  [[gnu::noinline]] void serve(const Delivery& request, NodeId rank, Meter::Queue& queue);
  [[gnu::noinline]] void on_reply(const Delivery& delivery, NodeId rank);
  void reply(const Delivery& request, NodeId rank, Cycle now);
  void count_offered(const Packet& packet, NodeId rank, PacketLength length);
  void send(Packet& packet, bool is_urgent, Cycle now);
  [[gnu::noinline]] void send_indirectly(const Packet& packet, bool is_urgent, Cycle now);

  Fabric& fabric_;
  Meter& meter_;
  const TrafficSpec& spec_;
  Account account_;
  Cycle startup_;
  // In which the arrivals of cycle 0 are queued.
  Cycle origin_;
  PacketFormat format_;
  Sources senders_;
  std::optional<Site> own_site_;
  // Null if the sources are all endpoints.
  Site* site_;
  // Replies then count for the node that sends them, and otherwise for the one that asked.
  bool is_everywhere_;
  PacketMaker requests_;
  PacketMaker replies_;
  std::unique_ptr<Arrivals> arrivals_;
  PacketDue next_;
  AlarmId next_alarm_{};
  // For the tickets of this cycle.
  unsigned batch_ = 0;
  std::priority_queue<Pending, std::vector<Pending>, std::greater<>> pending_;
  std::uint64_t scheduled_ = 0;
  Cycle last_due_ = kNever;
  // Ranks whose next request waits until their job goes on.
  std::vector<NodeId> paused_;
  std::unordered_map<NodeId, Cycle> server_free_from_;
  // Only if the spec has nodes choose one packet at a time.
  std::optional<HeldPackets> held_;
  // Only if packets have several targets. It then owns them.
  std::unique_ptr<Fanout> fanout_;
  Workload& owner_ = fanout_ ? static_cast<Workload&>(*fanout_) : *this;
  Overflow overflow_{fabric_, owner_, meter_};
  // Packets pass none of those three.
  bool sends_directly_ = false;
};

}  // namespace flitcube
