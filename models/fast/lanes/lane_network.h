#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "models/fabric/network.h"
#include "models/fast/lanes/channel_map.h"
#include "models/fast/lanes/period_skipper.h"
#include "models/fast/lanes/receivers.h"
#include "models/fast/lanes/routers.h"
#include "models/fast/lanes/senders.h"

namespace flitcube {

// The lanes: the accelerator for a light load, which visits each flit. It must equal the plain
// routers, links and interfaces, cycle for cycle.
//
// A lane is one virtual channel from end to end: a credit counter, a wire and the buffer at its far
// end. Each slot of a lane holds a time: when its flit arrives or, once that has left, when its
// credit is back. So wires need no state. All that a router does takes effect in a later cycle, so
// lanes can be visited in any order.
//
//   Wheel          names the lanes that have a flit due; no other is visited
//   Routers        with one virtual channel, book the flits behind a head as it wins its output
//   SimpleRouters  order their visits to suit the cache
//   VcRouters      keep each packet that holds an output in one cache line, its Passage
//   PeriodSkipper  passes whole periods while long packets stream
//
// Flits carry their headers and payloads, and patterns are checked. But the interfaces take the
// parts of a packet from its record, where a plain one counts flits. Without Config::skip, and
// under a trace or stalls at ejection, nothing is booked ahead and no period is skipped.
class LaneNetwork final : public Network {
 public:
  explicit LaneNetwork(const NetworkContext& context);

  void enqueue(Tag tag) override { senders_.enqueue(tag); }
  void discard_queued() override { senders_.discard_queued(); }
  void receive(Cycle now, Cycle until) override;
  void send(Cycle now, Cycle until) override;

  bool is_quiet() const override {
    return lanes_.now() > std::max(lanes_.busy_until(), lanes_.serializing_until()) + settle_ticks_;
  }
  Cycle skip(Cycle most) override;
  void on_interruption() override {
    if (skipper_) skipper_->restart();
  }

  Counters counters() const override;
  std::vector<Counters> shares() const override;
  std::uint64_t flits_sent(Channel channel) const override;
  void count_activity() override { routers_->count_by_lane(); }
  Activity activity() const override;
  Census census() const override;
  std::vector<Wait> waits() const override;

 private:
  std::unique_ptr<Routers> make_routers();
  void add_wire(const Wire& wire);
  void add_loop(NodeId node);
  Tick horizon(Cycle cycles_left) const;
  void acknowledge(CircuitProbe probe);

  NetworkContext context_;
  ChannelMap channels_;
  Lanes lanes_;
  Senders senders_;
  Receivers receivers_;
  Tick settle_ticks_;
  std::unique_ptr<Routers> routers_;
  bool books_ahead_;
  std::optional<PeriodSkipper> skipper_;
  Counters skipped_;
  std::vector<Departure> departures_;
  std::unique_ptr<LaneEvents> events_;
};

}  // namespace flitcube
