#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <queue>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "tb/workloads/collective/job_part.h"
#include "tb/workloads/program/matcher.h"
#include "tb/workloads/send/waits.h"

namespace flitcube {

class Seat;

// Runs a RankProgram from the fabric's current cycle on. A subclass carries its messages.
//
// A send holds its cpu for node.startup_cycles. The messages from one rank to another can be
// received only in the order in which they were sent.
class ProgramRun : public JobPart {
 public:
  // `seat` passes its wake-ups on. It and `program` must outlive the run.
  ProgramRun(Seat& seat, const RankProgram& program, std::vector<NodeId> nodes);

  void on_wake() override;
  // Every operation has ended, and every message has arrived.
  bool done() const override { return ended_ == program_.ops.size() && under_way_.empty(); }
  // If it cannot end, says which ranks wait for what.
  std::uint64_t check(Results& failures) override;

  std::uint64_t messages() const { return messages_; }
  std::uint64_t unreceived_messages() const { return messages_ - matches_; }
  std::uint64_t ended_ops() const { return ended_; }
  // Of the fabric: when the last operation ended, or the last message arrived.
  Cycle last_cycle() const { return last_cycle_; }

 protected:
  // It was created node.startup_cycles ago. Call on_arrival() once all of it is there.
  virtual void carry(OpIndex send) = 0;
  void on_arrival(OpIndex send);
  // Before anything that waits for it. For a receive, `send` is that of its message.
  virtual void on_end(OpIndex /*op*/, OpIndex /*send*/) {}

  Seat& seat() const { return seat_; }
  const RankOp& op_at(OpIndex index) const { return program_.ops[index]; }
  NodeId node_of(std::uint32_t rank) const { return nodes_[rank]; }

 private:
  enum class State : std::uint8_t { kWaits, kRuns, kAwaitsMatch, kEnded };
  // An operation that is ready, or one whose time on its cpu is over. Those come first in a cycle.
  enum class Due : std::uint8_t { kLeavesCpu, kIsReady };
  using Entry = std::tuple<Cycle, Due, OpIndex>;
  struct Cpu {
    bool is_busy = false;
    std::queue<OpIndex, std::list<OpIndex>> ready;
  };
  struct Message {
    OpIndex send;
    bool has_arrived = false;
  };

  static std::uint64_t event_of(OpIndex op, bool is_start) {
    return 2ULL * op + (is_start ? 1 : 0);
  }
  static std::uint64_t key_of(std::uint32_t rank, std::uint32_t other) {
    return std::uint64_t{rank} << 32 | other;
  }

  Cycle now() const;
  void announce(OpIndex op, bool is_start);
  void start(OpIndex index);
  void leave_cpu(OpIndex index);
  void match(OpIndex send, OpIndex receive);
  void end(OpIndex op, OpIndex send);
  void ask_to_be_woken();
  std::string describe_waits() const;

  Seat& seat_;
  const RankProgram& program_;
  std::vector<NodeId> nodes_;
  Waits<std::uint64_t> waits_;
  Matcher matcher_;
  std::vector<State> states_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> due_;
  // By rank and cpu.
  std::unordered_map<std::uint64_t, Cpu> cpus_;
  // By the two ranks, and then by the order of sending; and that number for each of them.
  std::map<std::pair<std::uint64_t, std::uint64_t>, Message> under_way_;
  std::unordered_map<OpIndex, std::uint64_t> numbers_;
  Cycle next_wake_ = kNever;
  bool has_told_of_end_ = false;
  Cycle last_cycle_;
  std::uint64_t ended_ = 0;
  std::uint64_t messages_ = 0;
  std::uint64_t matches_ = 0;
};

}  // namespace flitcube
