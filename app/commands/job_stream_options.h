#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "tb/replay/compactor.h"
#include "tb/replay/summary.h"

namespace flitcube {

// `own`, then --allocator, --compaction, --strategy and --bytes.
std::vector<Option> with_job_stream_options(std::vector<Option> own);

// The machine that `replay` and `fragmentation` run their jobs on.
class JobStreamMachine {
 public:
  explicit JobStreamMachine(Invocation& invocation);

  const Geometry& geometry() const { return geometry_; }
  const std::string& allocator() const { return allocator_; }
  // Null for `--compaction none`.
  Compactor* compactor() { return compactor_ ? &*compactor_ : nullptr; }

  // Puts the choices before the rest of the outcome, and what the fabric did after it.
  Outcome begin_outcome() const;
  void end_outcome(Outcome& outcome) const;

 private:
  Geometry geometry_;
  std::string network_;
  std::string allocator_;
  std::string compaction_;
  Strategy strategy_;
  ByteCount bytes_;
  std::unique_ptr<Fabric> fabric_;
  std::optional<Compactor> compactor_;
};

Json fragmentation_json(const Fragmentation& fragmentation);

}  // namespace flitcube
