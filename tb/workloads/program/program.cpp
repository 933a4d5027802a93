#include "tb/workloads/program/program.h"

#include <fmt/format.h>

#include <utility>

#include "sw/base/text.h"
#include "tb/experiment/seat.h"
#include "tb/workloads/send/send_figures.h"

namespace flitcube {
namespace {

class OneProgram final : public Workload {
 public:
  OneProgram(std::shared_ptr<const RankProgram> program, std::vector<NodeId> nodes, SendSpec spec)
      : program_(std::move(program)), nodes_(std::move(nodes)), spec_(std::move(spec)) {}

  void declare(Needs& needs) const override {
    needs = {.routing = spec_.routing, .nodes = nodes_};
    needs.pairs = [this](const Experiment&, const std::vector<NodeId>& nodes,
                         const Needs::PairVisitor& visit) { program_->visit_pairs(nodes, visit); };
  }

  void start(Scope& scope) override { seat_ = &Seat::of(scope); }
  void on_wake(Cycle /*now*/) override {
    if (!run_) run_ = std::make_unique<MessageRun>(*seat_, *program_, nodes_, spec_);
    run_->on_wake();
  }
  bool done() const override { return run_->done(); }

  void report(Results& results) const override {
    using namespace figures;
    // A deadlock of others can end the run before this begins.
    if (!run_) run_ = std::make_unique<MessageRun>(*seat_, *program_, nodes_, spec_);
    run_->courier().give_up();
    run_->courier().report_rows(run_->last_cycle() - std::min(run_->last_cycle(), seat_->entry.at),
                                results);
    results.set(kWaits, program_->waits.size()).set(kProgramRanks, program_->ranks);
    results.set(kProgramOps, program_->ops.size()).set(kEndedOps, run_->ended_ops());
    run_->check(results);
    if (!run_->done() || run_->unreceived_messages() == 0) return;
    results.notice(fmt::format("No rank received {} of the messages.",
                               with_commas(run_->unreceived_messages())));
  }

 private:
  std::shared_ptr<const RankProgram> program_;
  std::vector<NodeId> nodes_;
  SendSpec spec_;
  Seat* seat_ = nullptr;
  mutable std::unique_ptr<MessageRun> run_;
};

}  // namespace

MessageRun::MessageRun(Seat& seat, const RankProgram& program, std::vector<NodeId> nodes,
                       const SendSpec& spec)
    : ProgramRun(seat, program, std::move(nodes)),
      courier_(seat, spec, [this](std::uint64_t row, const PacketRow&, const Delivery&) {
        on_arrival(sends_[row]);
      }) {}

void MessageRun::carry(OpIndex send) {
  const RankOp& op = op_at(send);
  const Fabric& fabric = seat().fabric();
  const std::uint64_t row = courier_.rows();
  sends_.push_back(send);
  courier_.add({.source = node_of(op.rank),
                .target = node_of(op.peer),
                .bytes = static_cast<ByteCount>(op.amount)});
  courier_.create(row, fabric.now() - fabric.config().node.startup_cycles - seat().entry.at);
  courier_.launch(row);
}

NamedWorkload program_workload(std::string name, std::shared_ptr<const RankProgram> program,
                               std::vector<NodeId> nodes, SendSpec spec) {
  return {std::move(name),
          [program = std::move(program), nodes = std::move(nodes), spec = std::move(spec)] {
            return std::make_unique<OneProgram>(program, nodes, spec);
          }};
}

}  // namespace flitcube
