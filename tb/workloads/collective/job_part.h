#pragma once

#include <cstdint>
#include <span>

#include "sw/firmware/collective/collective.h"
#include "tb/results/results.h"

namespace flitcube {

// Messages among the ranks of a job, under way. Its workload is woken when it has ended.
class JobPart {
 public:
  virtual ~JobPart() = default;

  // The workload passes on each of its wake-ups.
  virtual void on_wake() {}
  virtual bool done() const = 0;
  // Compares every byte of the results, once they are there, and returns how many are right.
  virtual std::uint64_t check(Results& failures) = 0;
  virtual std::span<const std::uint8_t> result_of(Rank /*rank*/) { return {}; }
};

}  // namespace flitcube
