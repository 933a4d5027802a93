#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "tb/migration/job_writes.h"
#include "tb/migration/node_plan.h"
#include "tb/migration/rerouter.h"

namespace flitcube {

// The host's part in a live move: it says when the nodes look for dirty pages, shares those out
// over the paths of the schedule, and stops the jobs once further rounds would gain little.
//
// All nodes begin a round together. The jobs stop when no page is dirty, when a round would be
// nearly as long as the one before, or after a limit of rounds, so a move ends even if a job
// outruns its paths. If w of W pages are written each cycle, at random, a round of T cycles leaves
// W(1 - exp(-wT/W)) to send.
class LiveMove {
 public:
  // All must outlive it. It wakes `host` once the jobs are suspended. A path's share of a round is
  // a multiple of `unit` bytes.
  LiveMove(Fabric& fabric, Machine& machine, const Migration& migration,
           const std::vector<Image>& images, const std::map<NodeId, NodePlan>& plans,
           ByteCount unit, MigrationWatcher* watcher, Workload& host);

  // Once all earlier ones have ended. None at the end of the move, and nothing while the jobs stop.
  std::optional<std::vector<Wave>> next_waves();
  // The job's writes end, as a node has given up.
  void abandon() { writes_.reset(); }

  // What the image's node held when the job stopped.
  Image at_stop(const Image& image) const;
  void report(MigrationResult& result) const;

 private:
  enum class Stage : std::uint8_t { kScan, kSend, kStopping, kLastScan, kLastSend, kSettle, kDone };

  Wave scan(bool keeps_last) const;
  std::uint64_t read_replies();
  void stop_jobs();
  void on_still();
  std::vector<Wave> round(std::uint64_t bytes);
  Schedule shared_out();
  Wave settle() const;

  Fabric& fabric_;
  Machine& machine_;
  const Migration& migration_;
  const Live& live_;
  // Those that change their nodes.
  std::vector<Image> images_;
  const std::map<NodeId, NodePlan>& plans_;
  ByteCount unit_;
  MigrationWatcher* watcher_;
  Workload& host_;
  Rerouter links_;
  std::optional<JobWrites> writes_;
  Stage stage_ = Stage::kScan;
  // By node, from the latest scan.
  std::map<NodeId, ByteCount> dirty_bytes_;
  // The waves point into these.
  std::deque<Schedule> schedules_;
  std::vector<LiveRound> rounds_;
  Cycle round_start_ = 0;
  Cycle start_;
  Cycle stop_ = kNever;
  std::map<NodeId, std::vector<std::uint8_t>> at_stop_;
};

}  // namespace flitcube
