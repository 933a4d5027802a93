#include "tb/measure/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

#include "tb/measure/load_figures.h"

namespace flitcube {
namespace {

// At 97.5%. Four decimals are the same on every processor.
double student_t(unsigned degrees_of_freedom) {
  return std::round(1e4 * quantile(boost::math::students_t(degrees_of_freedom), 0.975)) / 1e4;
}

}  // namespace

Cycle LatencyHistogram::lowest_in(std::size_t bin) {
  const std::size_t shift = std::max<std::size_t>(bin >> kBinBits, 1) - 1;
  return (bin - (shift << kBinBits)) << shift;
}

void LatencyHistogram::make_room(std::size_t bin) { counts_.resize(bin + 1); }

LatencyHistogram& LatencyHistogram::operator+=(const LatencyHistogram& more) {
  counts_.resize(std::max(counts_.size(), more.counts_.size()));
  for (std::size_t bin = 0; bin < more.counts_.size(); ++bin) counts_[bin] += more.counts_[bin];
  max_ = std::max(max_, more.max_);
  return *this;
}

Cycle LatencyHistogram::percentile(double share) const {
  const double wanted = share * static_cast<double>(std::reduce(counts_.begin(), counts_.end()));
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

void BatchMeans::merge_neighbours() {
  const auto halves = std::exchange(batches_, {});
  for (std::size_t half = 0; half < halves.size(); ++half) {
    batches_[half / 2].sum += halves[half].sum;
    batches_[half / 2].count += halves[half].count;
  }
  ++merges_;
}

std::uint64_t BatchMeans::count() const {
  std::uint64_t total = 0;
  for (const Batch& batch : batches_) total += batch.count;
  return total;
}

void BatchMeans::pool(const BatchMeans& more) {
  batches_[0].sum += more.sum();
  batches_[0].count += more.count();
}

double BatchMeans::sum() const {
  double total = 0;
  for (const Batch& batch : batches_) total += batch.sum;
  return total;
}

double BatchMeans::mean() const {
  return sum() / static_cast<double>(std::max<std::uint64_t>(count(), 1));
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
  unsigned used = batches_.size();
  while (used > kBatches && !filled(batches_[used - 1])) --used;
  return student_t(used - 1) * std::sqrt(squares * used / (used - 1)) /
         static_cast<double>(count());
}

Results LatencyRecord::summary() const {
  using namespace figures;
  const auto if_any = [&](auto value) {
    return batches.count() > 0 ? std::optional(value) : std::nullopt;
  };
  Results summary;
  summary.set(kMean, if_any(batches.mean())).set(kCi95, batches.ci95());
  for (const auto& [figure, share] : {std::pair{&kP50, 0.5}, {&kP90, 0.9}, {&kP99, 0.99}}) {
    summary.set(*figure, if_any(histogram.percentile(share)));
  }
  summary.set(kMax, if_any(histogram.max()));
  summary.set(kP999, if_any(histogram.percentile(0.999)));
  return summary;
}

void report_vnets(const std::vector<LatencyRecord>& by_vnet, Results& results) {
  using namespace figures;
  for (std::size_t vnet = 0; vnet < by_vnet.size(); ++vnet) {
    const std::uint64_t packets = by_vnet[vnet].batches.count();
    if (packets == 0) continue;
    Results& own = results.group(kVnets, kVnets.key).group(kVnet, std::to_string(vnet));
    own.set(kVnetPackets, packets).set(kLatency, by_vnet[vnet].summary());
  }
}

}  // namespace flitcube
