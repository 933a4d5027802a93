#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/options.h"
#include "tb/workloads/collective/collective_job.h"
#include "tb/workloads/program/chunk_schedule.h"

namespace flitcube {

// The options that name a collective, for the command and for a job's step.
class CallOptions {
 public:
  void declare(Options& options);

  // Once they are parsed. Throws InputError for one that needs a collective, if none is named.
  bool names_collective() const;
  // Null without --msccl. Throws InputError for a bad file, or one of another --op.
  std::shared_ptr<const ChunkSchedule> read_schedule() const;
  // Without --msccl.
  CollectiveCall call() const { return {operation_.value(), bytes_.value, algorithm_}; }
  // If the schedule has more bytes than were asked for.
  void notice_padding(const ChunkSchedule& schedule, std::vector<std::string>& notices) const;

 private:
  std::optional<Operation> operation_;
  Defaulted<ByteCount> bytes_{CollectiveCall().bytes};
  std::optional<Algorithm> algorithm_;
  std::optional<std::string> msccl_;
};

}  // namespace flitcube
