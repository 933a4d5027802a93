#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sw/base/types.h"
#include "tb/results/results.h"

namespace flitcube {

// Exact below 2,048 cycles, and within 0.1% above, so its size is bounded.
class LatencyHistogram {
 public:
  void add(Cycle latency) {
    const std::size_t bin = bin_of(latency);
    if (bin >= counts_.size()) [[unlikely]]
      make_room(bin);
    ++counts_[bin];
    max_ = std::max(max_, latency);
  }
  LatencyHistogram& operator+=(const LatencyHistogram& more);

  Cycle max() const { return max_; }
  // The least latency that `share` of the samples do not exceed; 0 without samples.
  Cycle percentile(double share) const;
  // The lowest latency and the count of each bin that is not empty.
  std::vector<std::pair<Cycle, std::uint64_t>> bins() const;

 private:
  // Each doubling of the latency has 2^10 bins.
  static constexpr unsigned kBinBits = 10;

  static std::size_t bin_of(Cycle latency) {
    if (latency >> (kBinBits + 1) == 0) [[likely]]
      return latency;
    const auto shift = static_cast<unsigned>(std::bit_width(latency >> (kBinBits + 1)));
    return (std::size_t{shift} << kBinBits) + (latency >> shift);
  }
  static Cycle lowest_in(std::size_t bin);
  void make_room(std::size_t bin);

  std::vector<std::uint64_t> counts_;
  Cycle max_ = 0;
};

// Successive latencies are correlated, but the means of long stretches of time hardly are. So the
// interval is Student's, over such means. It holds if a batch lasts much longer than a spell of
// congestion.
class BatchMeans {
 public:
  // There are so many, or up to twice that if the number of stretches was not known in advance.
  static constexpr unsigned kBatches = 10;

  // `stretch` counts equal stretches of time from 0.
  void add(std::uint64_t stretch, Cycle latency) {
    while (stretch >> merges_ >= batches_.size()) merge_neighbours();
    Batch& batch = batches_[stretch >> merges_];
    batch.sum += static_cast<double>(latency);
    ++batch.count;
  }

  // They come from other times, and so all go into the first batch.
  void pool(const BatchMeans& more);

  std::uint64_t count() const;
  double sum() const;
  // 0 without samples.
  double mean() const;
  // Half the width of the mean's 95% interval; nothing if fewer than two batches have samples.
  std::optional<double> ci95() const;

 private:
  struct Batch {
    double sum = 0;
    std::uint64_t count = 0;
  };

  void merge_neighbours();

  std::array<Batch, 2 * kBatches> batches_;
  unsigned merges_ = 0;
};

struct LatencyRecord {
  LatencyHistogram histogram;
  BatchMeans batches;

  void add(std::uint64_t stretch, Cycle latency) {
    histogram.add(latency);
    batches.add(stretch, latency);
  }
  void pool(const LatencyRecord& more) {
    histogram += more.histogram;
    batches.pool(more.batches);
  }
  // The mean, its interval, percentiles and the longest. None has a value without samples.
  Results summary() const;
};

// Sets `vnets`, for each virtual network that carried a packet. Nothing if the list is empty.
void report_vnets(const std::vector<LatencyRecord>& by_vnet, Results& results);

}  // namespace flitcube
