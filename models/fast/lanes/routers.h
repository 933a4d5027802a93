#pragma once

#include <cstdint>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/scoreboard.h"
#include "models/fast/lanes/arbiters.h"
#include "models/fast/lanes/lane_events.h"
#include "models/fast/lanes/lanes.h"
#include "models/router/header_decoder.h"

namespace flitcube {

struct RouterCounts {
  Counters counters;
  std::uint64_t spent_header_flits = 0;
  // Outputs claimed and given up.
  std::uint64_t path_changes = 0;
};

// What a lane's own counts of flits do not tell.
struct LaneCounts {
  // At its reader.
  std::uint64_t blocked = 0;
  std::uint64_t starved = 0;
  // At its writer.
  std::uint64_t spent_header_flits = 0;
  std::uint64_t blocked_on = 0;
  std::uint64_t starved_on = 0;
};

// A flit that was put on a link.
struct Departure {
  LaneId lane = 0;
  Tag tag = 0;
  bool tail = false;
};

// The behaviour of docs/reference/router.md, for all routers of a fabric. A subclass decides who
// goes. Output c of node n is the channel n * channels_per_node + c.
//
// With one virtual channel, nothing can come between a head and its tail, so a flit's departure is
// settled as soon as its arrival and its credit are known. step() books such departures up to a
// horizon. A horizon of now + 1 books nothing ahead, and gives the same times.
class Routers {
 public:
  Routers(const RouterConfig& config, unsigned link_ports, unsigned channels_per_node, Lanes& lanes,
          Scoreboard& packets);
  Routers(const Routers&) = delete;
  virtual ~Routers() = default;

  // Simulates the lanes' current tick. No flit is booked to leave at or after `horizon`.
  void step(Tick horizon);

  // Brings the counts up to date, the lanes' too. Call it before any of the rest.
  virtual void catch_up() {}
  // Call after Lanes::pass().
  virtual void on_skip() {}

  const RouterCounts& counts() const { return counts_; }
  // Adds each lane that holds a flit for a router or an interface.
  virtual void add_occupied(std::vector<LaneId>& lanes) const;
  // What the arbiter of its output remembers of a lane, if that bears on the packet's body.
  virtual std::uint32_t standing(const Lane& /*input*/) { return 0; }
  // The output that the head at the front of `input` wants.
  Hop wanted_by(Lane& input) const;
  // From now on, step() adds to `log`. It must then book nothing ahead.
  void log_departures(std::vector<Departure>* log) { log_ = log; }
  // From now on, tells `events` of each flit.
  void count_events(LaneEvents* events) {
    events_ = events;
    watches_heads_ = true;
  }
  LaneEvents* events() const { return events_; }
  // From now on, counts for each lane too.
  void count_by_lane();
  bool counts_by_lane() const { return !lane_counts_.empty(); }
  // Before the first tick: counts for each lane, and charges each count to an account as well.
  void count_by_account(unsigned accounts);
  // These lack what still stands in the lanes.
  const std::vector<Counters>& shares() const { return shares_; }
  const LaneCounts& lane_counts(LaneId id) const { return lane_counts_[id]; }
  std::uint64_t packets_written(LaneId id) const { return outputs_[id].packets; }
  // Adds waits of the packet at the front of a lane to that lane, and to the output that it needs.
  void charge_waits(LaneId id, std::uint64_t blocked, std::uint64_t starved);
  // Charges those that stand in the lane, and the hops of its packet.
  void collect_waits(LaneId id);
  void collect_all_waits();

 protected:
  // Visits from asking for a cache line to needing it.
  static constexpr std::size_t kVisitLead = 10;

  virtual void tick() = 0;

  LaneId channel(const Lane& input, Port output) const {
    return (input.node * channels_per_node_ + output) * lanes_.vcs();
  }
  void prefetch(const Batch<Visit>& due, std::size_t next) const;
  std::uint32_t credits_needed(Lane& input) const;
  Tick read_head(Lane& input) const;
  bool route(LaneId id, Lane& input);
  void count_wait(Lane& input, Stall reason, Tick ticks);
  static void count_parked_ticks(Lane& input, Tick until);
  void stall(LaneId id, Stall reason, Tick until);
  bool is_spent(Lane& input) const;
  void shift_head(Lane& input);
  bool pass_head(Lane& input);
  void forward(LaneId id, Lane& input, Lane& output, Tick horizon);
  void note_departure(LaneId output, std::uint32_t flits);
  void end_packet(LaneId id, Lane& input);

  RouterConfig config_;
  Lanes& lanes_;
  Scoreboard& packets_;
  Arbiters arbiters_;
  RouterCounts counts_;
  Tick horizon_ = 0;
  std::vector<Departure>* log_ = nullptr;
  LaneEvents* events_ = nullptr;

 private:
  // What has been written to a lane.
  struct Output {
    std::uint64_t packets = 0;
    std::uint64_t charged_flits = 0;
    // Of the packet that holds it, once its head has crossed.
    Account account = 0;
  };

  std::uint32_t packet_length(Lane& input) const;
  Account account_of_front(Lane& input) const;
  void watch_head(Lane& input, std::uint64_t bits);

  HeaderDecoder decoder_;
  unsigned channels_per_node_;
  // That a head stands before it asks for anything.
  Tick routing_ticks_;
  std::vector<LaneCounts> lane_counts_;
  std::vector<Output> outputs_;
  // By account, if there are several.
  std::vector<Counters> shares_;
  bool watches_heads_ = false;
};

}  // namespace flitcube
