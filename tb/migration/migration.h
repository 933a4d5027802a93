#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/planner/schedule.h"
#include "sw/topology/place.h"
#include "tb/checkers/verdict.h"

namespace flitcube {

// Real images are held in memory, twice over while they move.
inline constexpr std::uint64_t kMaxTotalImageBytes = std::uint64_t{4} << 30;

// How nodes send their images.
struct Transport {
  // The most of a link's time that a move takes.
  double pace = 1;
  // In frames with a length and a checksum, each of which is acknowledged or else sent again.
  bool reliable = false;

  bool uses_frames() const { return pace < 1 || reliable; }
};

// Jobs run on while their images are copied, and stop only for the last round.
struct Live {
  // A power of two.
  ByteCount page_bytes = 1024;
  // The bytes a cycle that each node writes, a page at a time. At most `page_bytes`.
  double dirty_rate = 0;
  // A fault to plant: writes to this page leave it clean.
  std::optional<std::uint32_t> untracked_page;
};

struct MovedJob {
  std::string name;
  Place from;
  Place to;
  // Of each node's image.
  ByteCount bytes = 0;
};

// Jobs, where they should end up, and how they get there. No job moves twice.
struct Migration {
  // May leave out jobs that neither move nor stand in the way.
  std::vector<MovedJob> jobs;
  Schedule schedule;
  // Alone on all-port routers, a blocked cycle fails the run.
  bool promises_no_blocking = true;
  // The first job's images, in the order of its nodes, padded with zeros. If absent, and for the
  // other jobs, images are seeded patterns.
  std::optional<std::span<const std::uint8_t>> content;
  // If it uses frames, the schedule must have been through replan().
  Transport transport;
  // Other traffic shares the links, so a reliable move waits longer before it gives a path up.
  bool has_company = false;
  // Sends take turns on channels by the clock, which stalls would upset.
  bool has_timetable = false;
  // If it is live, the schedule must have been through replan().
  std::optional<Live> live;
  // For some nodes, what the image starts with. A live move reads it when the jobs have stopped.
  std::map<NodeId, std::span<const std::uint8_t>> data;
};

struct PhaseSpan {
  Cycle start = 0;
  Cycle end = 0;
};

// When an image left `from`, and when it was in its place.
struct ImageSpan {
  NodeId from = 0;
  NodeId to = 0;
  Cycle start = 0;
  Cycle end = 0;
};

// Summed over the nodes.
struct LiveRound {
  std::uint64_t pages = 0;
  std::uint64_t bytes = 0;
  Cycle cycles = 0;
};

struct MigrationResult {
  // From the first command until the last image is in place; no suspending, planning or resuming.
  Cycle cycles = 0;
  std::uint64_t bytes_verified = 0;
  // Out of spare buffers.
  std::uint64_t bytes_copied = 0;
  // Like `cycles`, counted from the first command.
  std::vector<PhaseSpan> phases;
  // One for each node that moved.
  std::vector<ImageSpan> images;
  Verdict verdict;
  // Migration::content, read back from the new places.
  std::vector<std::uint8_t> content;
  // By a reliable move.
  std::uint64_t bytes_resent = 0;
  // That the host gave to nodes whose paths were all dead.
  std::uint64_t detours = 0;
  // Of a live move, whose `cycles` include suspending; and when its jobs stood still.
  std::vector<LiveRound> live_rounds;
  Cycle stop = 0;
};

// Hears of a migration while it runs. Cycles are the fabric's.
class MigrationWatcher {
 public:
  // The node's image will start to leave in `cycle`, which is now or later.
  virtual void on_leaving(NodeId from, Cycle cycle) = 0;
  // In place of that, in a live move. `when_still` may be called at once.
  virtual void stop_jobs(std::function<void()> when_still) = 0;
  virtual void on_in_place(NodeId to) = 0;
  // The last image is in place, or a node has given up.
  virtual void on_end() = 0;

 protected:
  ~MigrationWatcher() = default;
};

// Loads the images into node memories and has the firmware move them, from the fabric's current
// cycle on. Other workloads may share the fabric; the caller runs it.
class MigrationRun {
 public:
  // `migration` must outlive the run. Throws InputError past kMaxTotalImageBytes.
  MigrationRun(Fabric& fabric, const Migration& migration, MigrationWatcher* watcher = nullptr,
               Account account = 0);
  ~MigrationRun();

  bool done() const;
  std::span<const std::uint8_t> memory(NodeId node) const;
  // Checks every byte. The verdict has only the failures of that.
  MigrationResult result() const;

 private:
  class Host;
  std::unique_ptr<Host> host_;
};

// A MigrationRun alone on `fabric`, to its end, for those who make thousands of moves and cannot
// afford an experiment for each. An idle fabric can be used again; counters then cover this run
// only.
MigrationResult migrate(Fabric& fabric, const Migration& migration);

// The move of one job, planned by plan_move().
struct MovePlan;
Migration migration_of(const MovePlan& plan, ByteCount bytes);

}  // namespace flitcube
