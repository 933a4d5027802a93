#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace flitcube {

// Whatever only one path may hold: a channel in a round, or a node in a step.
using Resource = std::uint32_t;
using Claim = std::vector<Resource>;

// Negotiated congestion (McMurchie and Ebeling, "PathFinder"): each path takes its cheapest way,
// and what several want grows dearer until all but one give way.
class Negotiation {
 public:
  // The price of a resource that nobody has wanted.
  static constexpr std::uint32_t kBasePrice = 16;

  // About half a second.
  static constexpr std::uint64_t kUsualEffort = 15'000'000;

  // It gives up after `effort` calls of price(), and some more for each path.
  explicit Negotiation(std::size_t resources, std::uint64_t effort = kUsualEffort)
      : markets_(resources), prices_(resources, kBasePrice), effort_(effort) {}

  std::uint32_t price(Resource resource) {
    ++prices_asked_;
    return prices_[resource];
  }
  // Those from `first` on, which count as `asked` calls of price().
  const std::uint32_t* prices_from(Resource first, unsigned asked) {
    prices_asked_ += asked;
    return &prices_[first];
  }

  // Fills the empty `claims` with `cheapest(index)`, and replaces those that collide. True once no
  // resource is claimed twice; false if that stops coming nearer or takes too long, or if
  // `cheapest` gives nothing.
  bool settle(std::vector<Claim>& claims, const std::function<Claim(std::size_t)>& cheapest);

 private:
  struct Market {
    std::uint32_t holders = 0;
    std::uint32_t history = 0;
  };

  void hold(const Claim& claim, int change);
  bool collides(const Claim& claim) const;
  bool replace(Claim& claim, const std::function<Claim()>& cheapest);
  // Returns the number of collisions.
  std::size_t raise_prices(const std::vector<Claim>& claims);

  std::vector<Market> markets_;
  // They follow from the markets, and are read far more often than those change.
  std::vector<std::uint32_t> prices_;
  std::uint64_t effort_;
  // The price of each path that already holds a resource.
  std::uint32_t crowding_ = kBasePrice;
  // A measure of time that is the same on every machine.
  std::uint64_t prices_asked_ = 0;
};

}  // namespace flitcube
