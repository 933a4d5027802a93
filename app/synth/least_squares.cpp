#include "app/synth/least_squares.h"

#include <algorithm>
#include <numeric>

namespace flitcube {

// Each step makes one price the best for the others as they stand.
std::vector<double> fit_prices(std::span<const PricedSum> sums) {
  const std::size_t unknowns = sums.front().counts.size();
  std::vector products(unknowns, std::vector<double>(unknowns));
  std::vector<double> wanted(unknowns);
  for (const auto& [counts, total, known] : sums) {
    for (std::size_t row = 0; row < unknowns; ++row) {
      wanted[row] += counts[row] * (total - known) / (total * total);
      for (std::size_t column = 0; column < unknowns; ++column) {
        products[row][column] += counts[row] * counts[column] / (total * total);
      }
    }
  }
  constexpr std::size_t kRounds = 20'000;
  std::vector<double> prices(unknowns);
  for (std::size_t step = 0; step < kRounds * unknowns; ++step) {
    const std::size_t row = step % unknowns;
    if (!(products[row][row] > 0)) continue;
    const double has = std::inner_product(prices.begin(), prices.end(), products[row].begin(), 0.0);
    prices[row] = std::max(0.0, prices[row] + (wanted[row] - has) / products[row][row]);
  }
  return prices;
}

}  // namespace flitcube
