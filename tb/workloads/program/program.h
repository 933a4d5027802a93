#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tb/workloads/program/program_run.h"
#include "tb/workloads/send/row_courier.h"

namespace flitcube {

// A program whose messages have a size and no content. Each is a row of `send`.
class MessageRun final : public ProgramRun {
 public:
  // Of `spec`, only `listed_rows` and `check_routes` count.
  MessageRun(Seat& seat, const RankProgram& program, std::vector<NodeId> nodes,
             const SendSpec& spec);

  RowCourier& courier() { return courier_; }

 private:
  void carry(OpIndex send) override;

  RowCourier courier_;
  // By row.
  std::vector<OpIndex> sends_;
};

// Rank r runs on `nodes[r]`. It has the figures of `send`, whose `spec.open` it does without.
NamedWorkload program_workload(std::string name, std::shared_ptr<const RankProgram> program,
                               std::vector<NodeId> nodes, SendSpec spec);

}  // namespace flitcube
