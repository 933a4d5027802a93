#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/observations.h"
#include "models/fast/allocators.h"
#include "models/fast/arbiters.h"
#include "models/fast/lanes.h"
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
  std::uint64_t packets = 0;
  std::uint64_t blocked_on = 0;
  std::uint64_t starved_on = 0;
};

// A flit that was put on a link.
struct Departure {
  LaneId lane = 0;
  Tag tag = 0;
  bool tail = false;
};

// The behaviour of docs/router.md, for all routers of a fabric.
// Output c of node n is the channel n * channels_per_node + c.
//
// With one virtual channel, nothing can come between a head and its tail, so a flit's departure is
// settled as soon as its arrival and its credit are known. step() books such departures up to a
// horizon, and a packet then costs about one visit a hop. A horizon of now + 1 books nothing ahead,
// and gives the same times.
class Routers {
 public:
  Routers(const RouterConfig& config, unsigned link_ports, unsigned channels_per_node,
          Lanes& lanes);

  // Simulates the lanes' current tick. No flit is booked to leave at or after `horizon`.
  void step(Tick horizon);

  const RouterCounts& counts() const { return counts_; }
  const Arbiters& arbiters() const { return arbiters_; }
  bool has_allocators() const { return allocators_.has_value(); }
  // The output that the head at the front of `input` wants.
  Hop wanted_by(Lane& input) const;
  // From now on, step() adds to `log`. It must then book nothing ahead.
  void log_departures(std::vector<Departure>* log) { log_ = log; }
  // From now on, counts for each lane too.
  void count_by_lane() { lane_counts_.resize(lanes_.count()); }
  bool counts_by_lane() const { return !lane_counts_.empty(); }
  const LaneCounts& lane_counts(LaneId id) const { return lane_counts_[id]; }
  // Adds waits of the packet at the front of a lane to that lane, and to the output that it needs.
  void charge_waits(LaneId id, std::uint64_t blocked, std::uint64_t starved);

 private:
  struct Request {
    LaneId input;
    LaneId output;
  };

  LaneId channel(const Lane& input, Port output) const {
    return (input.node * channels_per_node_ + output) * lanes_.vcs();
  }
  // For fabrics that outgrow the cache.
  void visit_by_worm(std::vector<Visit>& due);
  void visit_by_region(std::vector<Visit>& due);
  void group_by_region(std::vector<Visit>& due);
  void prefetch(const std::vector<Visit>& due, std::size_t next) const;

  // For routers with allocators.
  void allocate(const std::vector<Visit>& due);
  void ask_allocators(LaneId id);
  void ask_for_head(LaneId id, Lane& input);
  void settle(const Allocators::Claim& claim);
  void settle(const Allocators::Crossing& crossing);

  void visit(LaneId id);
  std::uint32_t packet_length(Lane& input) const;
  bool is_routed(LaneId id, Lane& input);
  void route_head(LaneId id, Lane& input);
  void request(LaneId id, LaneId output);
  void stall(LaneId id, Stall reason, Tick until);
  void grant_leaders();
  void grant(Request request);
  void forward(LaneId id, Lane& input, Lane& output, Tick horizon);

  RouterConfig config_;
  HeaderDecoder decoder_;
  unsigned channels_per_node_;
  Lanes& lanes_;
  Arbiters arbiters_;
  std::optional<Allocators> allocators_;
  // That a head stands before it asks for anything.
  Tick routing_ticks_;
  // Whether a head asks at once, and needs one credit.
  bool has_simple_heads_;
  RouterCounts counts_;
  std::vector<LaneCounts> lane_counts_;
  Tick horizon_ = 0;
  // The best request so far for each output that has one in this tick.
  std::vector<Request> leaders_;
  std::vector<Departure>* log_ = nullptr;
  std::uint64_t ticks_since_grant_ = 0;
  std::vector<std::uint32_t> region_starts_;
  std::vector<Visit> grouped_;
};

}  // namespace flitcube
