#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sw/firmware/collective/collective.h"

namespace flitcube {

// What each rank starts with, and what it must end with. It goes by the operation's definition, and
// knows nothing of the algorithms.
class CollectiveData {
 public:
  CollectiveData(const Collective& collective, std::uint64_t seed);

  void load(Rank rank, std::span<std::uint8_t> memory) const;
  // Where the rank's result is. It may have none.
  Extent result_of(Rank rank) const;
  // The address of the first wrong byte of that result.
  std::optional<Address> first_difference(Rank rank, std::span<const std::uint8_t> memory) const;

 private:
  static constexpr Rank kEveryRank = ~Rank{0};

  // The vector or block that `from` has for `to`.
  std::vector<std::uint8_t> input(Rank from, Rank to) const;
  std::vector<std::uint8_t> expected_block(Rank rank, Rank index) const;

  Collective collective_;
  std::uint64_t seed_;
  // If the operation has one.
  std::vector<std::uint8_t> final_vector_;
};

}  // namespace flitcube
