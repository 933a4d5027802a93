#include "tb/workloads/program/program_run.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "sw/base/text.h"
#include "tb/experiment/seat.h"

namespace flitcube {
namespace {

std::string describe_wait(const RankOp& op) {
  const std::string tag = op.tag == RankOp::kAny ? "any tag" : fmt::format("tag {}", op.tag);
  const std::string peer = op.peer == RankOp::kAny ? "any rank" : fmt::format("rank {}", op.peer);
  const std::string bytes = with_commas(op.amount);
  return fmt::format("rank {} waits on line {} ", op.rank, op.line) +
         (op.kind == RankOp::Kind::kSend
              ? fmt::format("for {} to receive its {} bytes with {}", peer, bytes, tag)
              : fmt::format("for {} bytes from {} with {}", bytes, peer, tag));
}

}  // namespace

ProgramRun::ProgramRun(Seat& seat, const RankProgram& program, std::vector<NodeId> nodes)
    : seat_(seat),
      program_(program),
      nodes_(std::move(nodes)),
      matcher_(program),
      states_(program.ops.size()),
      last_cycle_(now()) {
  std::vector<std::uint64_t> events;
  auto wait = program.waits.begin();
  for (OpIndex op = 0; op < program.ops.size(); ++op, events.clear()) {
    for (; wait != program.waits.end() && wait->later == op; ++wait) {
      waits_.expect(events.emplace_back(event_of(wait->earlier, wait->is_for_start)), 1);
    }
    if (waits_.add(op, events)) due_.emplace(now(), Due::kIsReady, op);
  }
  ask_to_be_woken();
}

Cycle ProgramRun::now() const { return seat_.fabric().now(); }

void ProgramRun::on_wake() {
  if (now() >= next_wake_) next_wake_ = kNever;
  while (!due_.empty() && std::get<Cycle>(due_.top()) <= now()) {
    const auto [cycle, due, index] = due_.top();
    due_.pop();
    Cpu& cpu = cpus_[key_of(op_at(index).rank, op_at(index).cpu)];
    if (due == Due::kIsReady) {
      cpu.ready.push(index);
    } else {
      cpu.is_busy = false;
      leave_cpu(index);
    }
    if (cpu.is_busy || cpu.ready.empty()) continue;
    cpu.is_busy = true;
    start(cpu.ready.front());
    cpu.ready.pop();
  }
  ask_to_be_woken();
}

void ProgramRun::announce(OpIndex op, bool is_start) {
  waits_.happen(event_of(op, is_start), now(),
                [this](std::uint64_t later) { due_.emplace(now(), Due::kIsReady, later); });
}

void ProgramRun::start(OpIndex index) {
  const RankOp& op = op_at(index);
  Cycle cycles = op.kind == RankOp::Kind::kCompute ? op.amount : 0;
  if (op.kind == RankOp::Kind::kSend) cycles = seat_.fabric().config().node.startup_cycles;
  if (now() + cycles > kMaxCycle) {
    throw InputError(fmt::format("{}:{}: this would end after cycle {}, the last of any run",
                                 program_.name, op.line, with_commas(kMaxCycle)));
  }
  states_[index] = State::kRuns;
  due_.emplace(now() + cycles, Due::kLeavesCpu, index);
  announce(index, true);
}

void ProgramRun::leave_cpu(OpIndex index) {
  const RankOp& op = op_at(index);
  states_[index] = State::kAwaitsMatch;
  if (op.kind == RankOp::Kind::kReceive) {
    if (const auto send = matcher_.add_receive(index)) match(*send, index);
    return;
  }
  if (op.kind == RankOp::Kind::kSend) {
    under_way_[{key_of(op.rank, op.peer), messages_}] = {index};
    numbers_[index] = messages_++;
    carry(index);
  }
  if (!op.awaits_match) end(index, index);
}

void ProgramRun::on_arrival(OpIndex send) {
  const std::uint64_t pair = key_of(op_at(send).rank, op_at(send).peer);
  under_way_.at({pair, numbers_.extract(send).mapped()}).has_arrived = true;
  last_cycle_ = now();
  auto first = under_way_.lower_bound({pair, 0});
  while (first != under_way_.end() && first->first.first == pair && first->second.has_arrived) {
    const OpIndex oldest = first->second.send;
    first = under_way_.erase(first);
    if (const auto receive = matcher_.add_message(oldest)) match(oldest, *receive);
  }
  ask_to_be_woken();
}

void ProgramRun::match(OpIndex send, OpIndex receive) {
  ++matches_;
  end(receive, send);
  if (op_at(send).awaits_match) end(send, send);
}

void ProgramRun::end(OpIndex op, OpIndex send) {
  states_[op] = State::kEnded;
  ++ended_;
  last_cycle_ = now();
  on_end(op, send);
  announce(op, false);
}

// Its owner also has to hear of its end.
void ProgramRun::ask_to_be_woken() {
  const Cycle idle_until = done() && !has_told_of_end_ ? now() : kNever;
  const Cycle cycle = due_.empty() ? idle_until : std::get<Cycle>(due_.top());
  has_told_of_end_ = done();
  if (cycle < next_wake_) seat_.wake_at(next_wake_ = cycle);
}

std::string ProgramRun::describe_waits() const {
  constexpr std::size_t kMostNamed = 8;
  std::set<std::uint32_t> ranks;
  std::vector<std::string> parts;
  for (OpIndex index = 0; index < states_.size(); ++index) {
    if (states_[index] != State::kAwaitsMatch || !ranks.insert(op_at(index).rank).second) continue;
    if (parts.size() < kMostNamed) parts.push_back(describe_wait(op_at(index)));
  }
  if (ranks.size() > kMostNamed) {
    parts.push_back(fmt::format("and {} more ranks wait", with_commas(ranks.size() - kMostNamed)));
  }
  return joined(parts, "; ");
}

std::uint64_t ProgramRun::check(Results& failures) {
  // While a message is under way, the network is at fault, and says so itself.
  if (!done() && under_way_.empty() && due_.empty()) {
    failures.fail(fmt::format("{} can never end: {}", program_.name, describe_waits()));
  }
  return 0;
}

}  // namespace flitcube
