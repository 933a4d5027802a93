#include "sw/planner/negotiation.h"

#include <algorithm>
#include <numeric>

#include "sw/base/random.h"

namespace flitcube {
namespace {

// Sharing is cheap at first, so that paths find the room there is, and grows dear until they part.
// Then it starts again, which frees paths that have locked each other in.
constexpr std::uint32_t kDearestCrowding = 40 * Negotiation::kBasePrice;
constexpr std::uint32_t kCrowdingGrowthDivisor = 16;
// Now and then all paths move, which frees what their earlier detours no longer need.
constexpr unsigned kPassesBetweenFullOnes = 20;

// About two milliseconds.
constexpr std::uint64_t kEffortPerPath = 50'000;

// Passes without progress before giving up. The last collisions take the most.
std::size_t patience(std::size_t collisions) { return 40 + 400 / collisions; }

}  // namespace

void Negotiation::hold(const Claim& claim, int change) {
  for (const Resource resource : claim) {
    Market& market = markets_[resource];
    market.holders += change;
    prices_[resource] =
        kBasePrice + market.history + market.holders * (crowding_ + market.history / 2);
  }
}

bool Negotiation::collides(const Claim& claim) const {
  return std::any_of(claim.begin(), claim.end(),
                     [&](Resource resource) { return markets_[resource].holders > 1; });
}

std::size_t Negotiation::raise_prices(const std::vector<Claim>& claims) {
  std::size_t collisions = 0;
  for (const Claim& claim : claims) {
    for (const Resource resource : claim) {
      if (markets_[resource].holders < 2) continue;
      markets_[resource].history += kBasePrice;
      ++collisions;
    }
  }
  crowding_ += crowding_ / kCrowdingGrowthDivisor;
  if (crowding_ > kDearestCrowding) crowding_ = kBasePrice;
  // Only what is held has changed its price.
  for (const Claim& claim : claims) hold(claim, 0);
  return collisions / 2;
}

bool Negotiation::replace(Claim& claim, const std::function<Claim()>& cheapest) {
  hold(claim, -1);
  claim = cheapest();
  hold(claim, 1);
  return !claim.empty();
}

bool Negotiation::settle(std::vector<Claim>& claims,
                         const std::function<Claim(std::size_t)>& cheapest) {
  for (const Claim& claim : claims) hold(claim, 1);
  std::vector<std::size_t> order(claims.size());
  std::iota(order.begin(), order.end(), 0);
  Random random(0);
  std::size_t fewest = ~std::size_t{0};
  for (std::size_t pass = 1, last_gain = 0; pass <= last_gain + patience(fewest); ++pass) {
    random.shuffle(order);
    for (const std::size_t index : order) {
      Claim& claim = claims[index];
      if (!claim.empty() && !collides(claim) && pass % kPassesBetweenFullOnes != 0) continue;
      if (!replace(claim, [&] { return cheapest(index); })) return false;
    }
    const std::size_t collisions = raise_prices(claims);
    if (collisions == 0) return true;
    if (prices_asked_ > effort_ + kEffortPerPath * claims.size()) break;
    if (collisions < fewest - fewest / 16) {
      fewest = collisions;
      last_gain = pass;
    }
  }
  return false;
}

}  // namespace flitcube
