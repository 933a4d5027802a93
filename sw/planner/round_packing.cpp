#include "sw/planner/round_packing.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "sw/base/random.h"

// Negotiated congestion again, with a goal that gives way: each pair takes cheap turns until their
// rates reach the goal, and the goal sinks for as long as turns collide.
namespace flitcube {
namespace {

// Prices, for a path of the mean rate whose tolls come to 1. A channel costs more for each turn
// that holds it, and for each collision that it has seen.
constexpr double kPricePerHop = 0.01;
constexpr double kPricePerToll = 0.6;
constexpr double kCrowding = 0.5;
constexpr float kHistoryStep = 0.07F;
constexpr double kHistoryWhenFree = 0.3;
// The chance that a turn moves though it does not collide.
constexpr double kStir = 0.02;
// The share by which the goal sinks: in each pass, for the share of turns that collide in it, and
// over kPricesOfASecond, which keeps a large move's time in bounds.
constexpr double kSteadySinking = 0.0001;
constexpr double kSinkingByCollisions = 0.003;
constexpr double kSinkingByTime = 0.06;
constexpr double kMostSinking = 0.05;
constexpr double kPricesOfASecond = 3e8;
// Of the first goal. Below it, the rounds are too few to give each pair a turn.
constexpr double kLowestGoal = 0.125;

class RoundPacker {
 public:
  RoundPacker(const FractionalFlow& flow, unsigned rounds)
      : flow_(flow),
        rounds_(rounds),
        goal_(flow.bound * rounds),
        turns_(flow.paths.size()),
        holders_(flow.tolls.size() * rounds),
        history_(holders_.size()),
        prices_(holders_.size()),
        sums_(rounds) {
    scale_ = flow.bound * static_cast<double>(turns_.size()) / flow.mean_rate;
    for (std::size_t place = 0; place < prices_.size(); ++place) set_price(place);
  }

  std::vector<std::vector<Turn>> pack() && {
    std::vector<std::size_t> order(turns_.size());
    std::iota(order.begin(), order.end(), 0);
    for (const double lowest = kLowestGoal * goal_; goal_ > lowest;) {
      random_.shuffle(order);
      const std::uint64_t before = prices_asked_;
      for (const std::size_t pair : order) renew(pair);
      const double colliding = raise_prices();
      if (colliding == 0) return std::move(turns_);
      const double haste =
          kSinkingByTime * static_cast<double>(prices_asked_ - before) / kPricesOfASecond;
      goal_ *=
          1 - std::min(kMostSinking, kSteadySinking + kSinkingByCollisions * colliding + haste);
    }
    return {};
  }

 private:
  std::size_t place_of(ChannelId id, unsigned round) const {
    return std::size_t{id} * rounds_ + round;
  }

  void set_price(std::size_t place) {
    const double base = kPricePerHop + kPricePerToll * scale_ * flow_.tolls[place / rounds_];
    prices_[place] = static_cast<float>(base + kHistoryWhenFree * history_[place] +
                                        holders_[place] * (kCrowding + history_[place]));
  }

  void hold(Turn turn, int change) {
    for (const ChannelId id : turn.path->channels) {
      holders_[place_of(id, turn.round)] += change;
      set_price(place_of(id, turn.round));
    }
  }

  bool collides(Turn turn) const {
    return std::ranges::any_of(
        turn.path->channels, [&](ChannelId id) { return holders_[place_of(id, turn.round)] > 1; });
  }

  void renew(std::size_t pair) {
    std::vector<Turn>& turns = turns_[pair];
    double missing = goal_;
    random_.shuffle(turns);
    std::erase_if(turns, [&](Turn turn) {
      const bool goes = missing <= 0 || collides(turn) || random_.chance(kStir);
      if (goes) {
        hold(turn, -1);
      } else {
        missing -= turn.path->rate;
      }
      return goes;
    });
    for (; missing > 0; missing -= turns.back().path->rate) {
      turns.push_back(cheapest_turn(pair, missing));
      hold(turns.back(), 1);
    }
  }

  // By price for the rate that is of use.
  Turn cheapest_turn(std::size_t pair, double missing) {
    Turn best;
    double least = std::numeric_limits<double>::infinity();
    for (const RatedPath& path : flow_.paths[pair]) {
      std::ranges::fill(sums_, 0);
      for (const ChannelId id : path.channels) {
        const float* const prices = &prices_[place_of(id, 0)];
        for (unsigned round = 0; round < rounds_; ++round) sums_[round] += prices[round];
      }
      prices_asked_ += path.channels.size() * (rounds_ + 4);
      const auto lowest = std::ranges::min_element(sums_);
      const double price = *lowest / std::min(path.rate, missing);
      if (price >= least) continue;
      least = price;
      best = {&path, static_cast<unsigned>(lowest - sums_.begin())};
    }
    return best;
  }

  // Returns the share of the turns that collide.
  double raise_prices() {
    double all = 0;
    double colliding = 0;
    for (const std::vector<Turn>& turns : turns_) {
      for (const Turn turn : turns) {
        ++all;
        if (!collides(turn)) continue;
        ++colliding;
        for (const ChannelId id : turn.path->channels) {
          const std::size_t place = place_of(id, turn.round);
          if (holders_[place] < 2) continue;
          history_[place] += kHistoryStep;
          set_price(place);
        }
      }
    }
    return colliding / all;
  }

  const FractionalFlow& flow_;
  unsigned rounds_;
  // The sum of rates that each pair needs.
  double goal_;
  // From tolls to prices.
  double scale_ = 0;
  std::vector<std::vector<Turn>> turns_;
  // By channel, then by round.
  std::vector<int> holders_;
  std::vector<float> history_;
  std::vector<float> prices_;
  std::vector<float> sums_;
  Random random_{0};
  std::uint64_t prices_asked_ = 0;
};

}  // namespace

std::vector<std::vector<Turn>> pack_rounds(const FractionalFlow& flow, unsigned rounds) {
  return RoundPacker(flow, rounds).pack();
}

}  // namespace flitcube
