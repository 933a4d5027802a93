#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sw/firmware/packet_format.h"
#include "sw/topology/link_timing.h"
#include "tb/workloads/collective/rank_routes.h"

namespace flitcube {

// About the least time that a collective can take, from its messages alone: the longer of their
// slowest chain, and of the flits on the busiest channel. It grows a step at a time, so that a
// hopeless algorithm can be dropped early. It serves to choose, and is never reported.
class CollectiveEstimate {
 public:
  // `job` must outlive this. With `gets_own_paths`, its links count as never shared.
  CollectiveEstimate(const CollectiveJob& job, const Collective& collective, RankRoutes routes,
                     bool gets_own_paths);

  const Collective& collective() const { return collective_; }
  bool is_complete() const { return step_ == step_count(collective_); }
  // Throws InputError for a message that cannot be sent.
  void add_step();

  // The rest is about the steps so far.
  double cycles() const { return cycles_; }
  double flits() const { return flits_; }
  // Whether nothing that it leaves out can delay a message.
  bool is_tight() const { return is_tight_; }
  bool keeps_to_neighbours() const { return keeps_to_neighbours_; }
  bool keeps_to_job() const { return keeps_to_job_; }
  // How many times less data would do for a trial, whose messages must meet as these do.
  double excess_length() const;

 private:
  enum class Side : std::uint8_t { kLink, kInjection, kEjection };

  struct Use {
    double first_cycle = 0;
    double busy_cycles = 0;
    // Of an injection channel: when its queue is empty.
    double free_cycle = 0;
    // The injection channel that its first flits came from.
    const Use* feeder = nullptr;
    unsigned cycles_per_flit = 1;
  };

  struct Way {
    Use* injection = nullptr;
    std::vector<Use*> channels;
    std::vector<LinkTiming> links;
  };

  // Of one strand of one rank.
  struct Clock {
    double round_start = 0;
    double last_arrival = 0;
    // A ring sends to the same peer in every step.
    Rank peer = kNoRank;
    std::vector<Way> ways;
  };

  Use& use_of(Side side, Channel channel);
  Way way_of(NodeId source, const Route& route);
  // Returns when it arrives.
  double send(const Way& way, ByteCount bytes, double cycle);

  const CollectiveJob& job_;
  Collective collective_;
  RankRoutes routes_;
  bool gets_own_paths_;
  PacketFormat format_;
  std::vector<Clock> clocks_;
  std::unordered_map<std::uint64_t, Use> uses_;
  unsigned step_ = 0;
  double cycles_ = 0;
  double flits_ = 0;
  double enough_flits_ = 0;
  bool is_tight_;
  bool keeps_to_neighbours_ = true;
  bool keeps_to_job_ = true;
};

}  // namespace flitcube
