#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "models/fabric/residents.h"
#include "sw/base/zeroed_block.h"
#include "tb/workloads/collective/collective_data.h"
#include "tb/workloads/program/chunk_schedule.h"
#include "tb/workloads/program/program_run.h"

namespace flitcube {

// A schedule with real data, which its ranks' DMAs carry through the routers.
class ScheduleRun final : public ProgramRun {
 public:
  // `schedule` must outlive the run.
  ScheduleRun(Seat& seat, const ChunkSchedule& schedule, std::vector<NodeId> nodes,
              std::uint64_t seed);
  ~ScheduleRun() override;

  std::uint64_t check(Results& failures) override;
  std::span<const std::uint8_t> result_of(Rank rank) override;

 private:
  class Mailbox;

  void carry(OpIndex send) override;
  void on_end(OpIndex op, OpIndex send) override;
  std::span<std::uint8_t> memory_from(Rank rank, std::uint32_t chunk) const;

  const ChunkSchedule& schedule_;
  CollectiveData data_;
  ZeroedBlock memory_;
  Group group_;
  std::unique_ptr<Routing> routing_;
  Random random_;
  // By rank.
  std::vector<std::unique_ptr<Mailbox>> mailboxes_;
  // By their sends: the messages that have arrived, and have yet to be received.
  std::unordered_map<OpIndex, std::vector<std::uint8_t>> arrived_;
};

}  // namespace flitcube
