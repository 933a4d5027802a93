#pragma once

#include <span>
#include <vector>

namespace flitcube {

// A `total` that is made up of `known`, and of so many of each of some things.
struct PricedSum {
  std::vector<double> counts;
  double total = 0;
  double known = 0;
};

// The price of each thing, none negative, with the least sum of squared relative errors.
std::vector<double> fit_prices(std::span<const PricedSum> sums);

}  // namespace flitcube
