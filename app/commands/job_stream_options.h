#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/workloads/common_options.h"
#include "tb/replay/compactor.h"
#include "tb/replay/summary.h"
#include "tb/results/run_figures.h"

namespace flitcube {

namespace figures {
inline constexpr Whole kCompactions{"compactions", units::kNone, "each of which let a job in",
                                    kNeither, "compactions"};
}

// What `replay` and `fragmentation` share.
struct JobStreamArguments {
  std::optional<std::string> allocator;
  // `none`, `free`, or the name of a Scheduling.
  std::string compaction = "none";
  Strategy strategy = Strategy::kMultipath;
  ByteCount bytes = kDefaultImageBytes;

  void declare(Options& options);
};

// The machine that `replay` and `fragmentation` run their jobs on.
class JobStreamMachine {
 public:
  JobStreamMachine(const JobStreamArguments& arguments, Invocation& invocation);

  const Geometry& geometry() const { return geometry_; }
  const std::string& allocator() const { return allocator_; }
  // Null for `--compaction none`.
  Compactor* compactor() { return compactor_ ? &*compactor_ : nullptr; }

  // Puts the choices before the rest of the outcome, and what the fabric did after it.
  Outcome begin_outcome() const;
  void end_outcome(Outcome& outcome);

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

Results fragmentation_figures(const Fragmentation& fragmentation);

}  // namespace flitcube
