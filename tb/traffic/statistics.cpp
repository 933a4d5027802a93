#include "tb/traffic/statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace flitcube {
namespace {

// Each doubling of the latency has 2^10 bins.
constexpr unsigned kBinBits = 10;
// Student's t at 97.5%, for kBatches - 1 degrees of freedom.
constexpr double kStudentT = 2.2622;
static_assert(BatchMeans::kBatches == 10);

std::size_t bin_of(Cycle latency) {
  const auto shift = static_cast<unsigned>(std::bit_width(latency >> (kBinBits + 1)));
  return (std::size_t{shift} << kBinBits) + (latency >> shift);
}

Cycle lowest_in(std::size_t bin) {
  const std::size_t shift = std::max<std::size_t>(bin >> kBinBits, 1) - 1;
  return (bin - (shift << kBinBits)) << shift;
}

}  // namespace

void LatencyHistogram::add(Cycle latency) {
  const std::size_t bin = bin_of(latency);
  if (bin >= counts_.size()) counts_.resize(bin + 1);
  ++counts_[bin];
  ++total_;
  max_ = std::max(max_, latency);
}

Cycle LatencyHistogram::percentile(double share) const {
  const double wanted = share * static_cast<double>(total_);
  std::uint64_t seen = 0;
  for (const auto& [latency, count] : bins()) {
    seen += count;
    if (static_cast<double>(seen) >= wanted) return latency;
  }
  return 0;
}

std::vector<std::pair<Cycle, std::uint64_t>> LatencyHistogram::bins() const {
  std::vector<std::pair<Cycle, std::uint64_t>> bins;
  for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
    if (counts_[bin] > 0) bins.emplace_back(lowest_in(bin), counts_[bin]);
  }
  return bins;
}

std::uint64_t BatchMeans::count() const {
  std::uint64_t total = 0;
  for (const Batch& batch : batches_) total += batch.count;
  return total;
}

double BatchMeans::mean() const {
  double total = 0;
  for (const Batch& batch : batches_) total += batch.sum;
  return total / static_cast<double>(std::max<std::uint64_t>(count(), 1));
}

// Batches hold unequal numbers of packets, so the mean is a ratio, and this is a ratio's variance.
std::optional<double> BatchMeans::ci95() const {
  const auto filled = [](const Batch& batch) { return batch.count > 0; };
  if (std::count_if(batches_.begin(), batches_.end(), filled) < 2) return std::nullopt;
  const double overall = mean();
  double squares = 0;
  for (const Batch& batch : batches_) {
    const double residual = batch.sum - overall * static_cast<double>(batch.count);
    squares += residual * residual;
  }
  return kStudentT * std::sqrt(squares * kBatches / (kBatches - 1)) / static_cast<double>(count());
}

}  // namespace flitcube
