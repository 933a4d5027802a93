#pragma once

#include <optional>
#include <vector>

#include "models/node/machine.h"
#include "sw/base/random.h"
#include "tb/migration/images.h"

namespace flitcube {

// Stands in for the jobs of a live move, for as long as it exists: at a steady rate, each node
// fills one page of its image, drawn at random, with new bytes.
class JobWrites final : private Workload {
 public:
  // All must outlive it.
  JobWrites(Fabric& fabric, Machine& machine, const std::vector<Image>& images, const Live& live);
  JobWrites(const JobWrites&) = delete;
  ~JobWrites() override;

  // They pause once every page is as good as certain to be dirty, so that a move that is stuck
  // cannot keep the fabric running. This ends a pause, and starts the count again.
  void go_on();

 private:
  void on_wake(Cycle now) override;
  void await_next();

  Fabric& fabric_;
  Machine& machine_;
  const std::vector<Image>& images_;
  const Live& live_;
  Random random_;
  Cycle start_;
  std::uint64_t writes_ = 0;
  std::uint64_t writes_before_pause_ = 0;
  std::optional<AlarmId> alarm_;
  std::vector<std::uint64_t> page_;
};

}  // namespace flitcube
