#include "sw/planner/fractional_flow.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

// Multiplicative weights (Garg and Koenemann, "Faster and Simpler Algorithms for Multicommodity
// Flow"): the pairs take their cheapest paths in turn, and a channel's toll grows with the time
// for which it has been held.
namespace flitcube {
namespace {

constexpr unsigned kFewestPasses = 16;
// A few seconds.
constexpr std::uint64_t kMostChannelsScanned = 150'000'000;
// By this share the toll of a full channel grows in a pass. Large steps find the channels that are
// scarce, and small ones then find what they are worth.
constexpr double kFirstGrowth = 0.6;
constexpr double kLastGrowth = 0.006;
// For one path, so that a very slow one cannot overflow a toll.
constexpr double kMostGrowth = 8;
// The tolls swing about their best values, so their mean is taken, over about this many passes.
constexpr double kPassesInMean = 10;
// As a share of the mean toll. It keeps short paths cheaper than long ones.
constexpr double kLeastToll = 1e-4;

void normalize(std::vector<double>& tolls) {
  const double sum = std::accumulate(tolls.begin(), tolls.end(), 0.0);
  for (double& toll : tolls) {
    toll = std::max(toll / sum, kLeastToll / static_cast<double>(tolls.size()));
  }
}

// Whatever the tolls: in a cycle the channels earn at most their sum, and a flit of each pair
// costs at least its cheapest path.
double bound_by(const std::vector<double>& tolls, const std::vector<Edge>& pairs,
                TollSearch& search) {
  double costs = 0;
  for (const auto& [from, to] : pairs) costs += search.cheapest(from, to, tolls).cost;
  return std::accumulate(tolls.begin(), tolls.end(), 0.0) / costs;
}

}  // namespace

FractionalFlow fractional_flow(const ChannelTable& wiring, const ChannelRates& rates,
                               const std::vector<Edge>& pairs, double bound, unsigned most_passes) {
  FractionalFlow flow{bound, 0, std::vector(rates.size(), 0.0)};
  flow.paths.resize(pairs.size());
  TollSearch search(wiring, rates);
  std::vector<double> tolls(rates.size(), 1);
  double cycles_held = 0;
  unsigned passes = 0;
  for (double progress = 0; progress < 1;) {
    ++passes;
    const double growth = kFirstGrowth * std::pow(kLastGrowth / kFirstGrowth, progress);
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      if (search.channels_scanned() > kMostChannelsScanned / kFewestPasses * passes) return {bound};
      RatedPath path = search.cheapest(pairs[pair].first, pairs[pair].second, tolls);
      const double factor = std::exp(std::min(growth * flow.bound / path.rate, kMostGrowth));
      for (const ChannelId id : path.channels) tolls[id] *= factor;
      cycles_held += 1 / path.rate;
      std::vector<RatedPath>& known = flow.paths[pair];
      if (std::ranges::count(known, path.channels, &RatedPath::channels) == 0) {
        known.push_back(std::move(path));
      }
    }
    normalize(tolls);
    for (ChannelId id = 0; id < tolls.size(); ++id) {
      flow.tolls[id] += (tolls[id] - flow.tolls[id]) / kPassesInMean;
    }
    progress = std::max(static_cast<double>(passes) / most_passes,
                        static_cast<double>(search.channels_scanned()) / kMostChannelsScanned);
    if (passes % kFewestPasses == 0 || progress >= 1) {
      flow.bound = std::min(flow.bound, bound_by(flow.tolls, pairs, search));
    }
  }
  normalize(flow.tolls);
  flow.mean_rate = static_cast<double>(passes * pairs.size()) / cycles_held;
  return flow;
}

}  // namespace flitcube
