#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sw/base/types.h"

namespace flitcube {

// Exact below 2,048 cycles, and within 0.1% above, so its size is bounded.
class LatencyHistogram {
 public:
  void add(Cycle latency);

  Cycle max() const { return max_; }
  // The least latency that `share` of the samples do not exceed; 0 without samples.
  Cycle percentile(double share) const;
  // The lowest latency and the count of each bin that is not empty.
  std::vector<std::pair<Cycle, std::uint64_t>> bins() const;

 private:
  std::vector<std::uint64_t> counts_;
  std::uint64_t total_ = 0;
  Cycle max_ = 0;
};

// Successive latencies are correlated, but the means of long stretches of time hardly are.
class BatchMeans {
 public:
  static constexpr unsigned kBatches = 10;

  void add(unsigned batch, Cycle latency) {
    batches_[batch].sum += static_cast<double>(latency);
    ++batches_[batch].count;
  }

  std::uint64_t count() const;
  // 0 without samples.
  double mean() const;
  // Half the width of the mean's 95% interval; nothing if fewer than two batches have samples.
  std::optional<double> ci95() const;

 private:
  struct Batch {
    double sum = 0;
    std::uint64_t count = 0;
  };

  std::array<Batch, kBatches> batches_;
};

struct LatencyRecord {
  LatencyHistogram histogram;
  BatchMeans batches;

  void add(unsigned batch, Cycle latency) {
    histogram.add(latency);
    batches.add(batch, latency);
  }
};

}  // namespace flitcube
