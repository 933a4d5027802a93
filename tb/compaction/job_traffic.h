#pragma once

#include <cstdint>
#include <memory>
#include <queue>
#include <string>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/compaction/targets.h"
#include "tb/patterns/pattern.h"

namespace flitcube {

inline constexpr double kMaxJobRate = 8;

// What a job's nodes send to each other.
struct JobLoad {
  // It acts on the job's ranks.
  std::string pattern;
  // Flits per node per cycle.
  double rate = 0;
};

// Throws InputError if the pattern has no meaning for a job of that shape.
void require_fits_job(const JobLoad& load, const Partition& partition);

// A job sends nothing from `start` until `end`, and from its new place after that.
struct Pause {
  Cycle start = kNever;
  Cycle end = kNever;
};

// With the same timeline, the jobs make the very same packets.
struct Timeline {
  // Packets made before `move_start` only warm the network up.
  Cycle move_start = 0;
  Cycle move_end = kNever;
  Cycle traffic_end = kNever;
  // One for each job.
  std::vector<Pause> pauses;
};

struct Latencies {
  std::uint64_t packets = 0;
  std::uint64_t sum = 0;
  Cycle max = 0;

  void add(Cycle latency);
  Latencies& operator+=(const Latencies& more);
  double mean() const { return static_cast<double>(sum) / static_cast<double>(packets); }
};

struct JobPackets {
  // Of those that arrived: the ones made while the move ran, and all that were made since it began.
  Latencies during;
  Latencies since;
  std::uint64_t made = 0;
};

// Each job's packets among its own nodes. With two or more virtual channels they keep to the upper
// ones.
class JobTraffic final : public Workload {
 public:
  // `fabric` and `timeline` must outlive this. The timeline may change where it lies in the future.
  JobTraffic(Fabric& fabric, const Layout& layout, const Targets& targets,
             const std::vector<JobLoad>& loads, const Timeline& timeline);

  void on_wake(Cycle now) override;
  void on_delivery(const Delivery& delivery) override;

  // One for each job.
  const std::vector<JobPackets>& packets() const { return packets_; }
  // The longest latency of those delivered since the last call.
  Cycle take_longest_latency();

 private:
  struct Sender {
    std::size_t job = 0;
    NodeId rank = 0;
    Random random;
  };
  struct Talker {
    std::unique_ptr<Topology> shape;
    Pattern pattern;
    double packets_a_cycle = 0;
    // By rank.
    std::vector<NodeId> old_nodes;
    std::vector<NodeId> new_nodes;
  };
  // A cycle, and an index of `senders_`.
  using Due = std::pair<Cycle, std::size_t>;

  void make_packet(Sender& sender, Cycle now);
  void schedule(std::size_t index, Cycle earliest);

  Fabric& fabric_;
  const Timeline& timeline_;
  std::uint32_t packet_flits_;
  std::vector<Talker> jobs_;
  std::vector<Sender> senders_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
  std::vector<JobPackets> packets_;
  Cycle longest_latency_ = 0;
  Route route_;
};

}  // namespace flitcube
