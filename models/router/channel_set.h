#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <iterator>

#include "sw/base/types.h"

namespace flitcube {

// A router has at most a local channel for each link.
inline constexpr unsigned kMaxChannels = 128;
static_assert(2 * kMaxPorts <= kMaxChannels);

// Some of a router's channels. A loop sees those that it had at the start, in rising order.
class ChannelSet {
 public:
  struct Iterator {
    std::uint64_t low;
    std::uint64_t high;

    unsigned operator*() const {
      return low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high);
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return (low | high) == 0; }
    void operator++() {
      if (low != 0) [[likely]] {
        low &= low - 1;
      } else {
        high &= high - 1;
      }
    }
  };

  Iterator begin() const { return {words_[0], words_[1]}; }
  std::default_sentinel_t end() const { return {}; }

  bool empty() const { return begin() == end(); }
  bool contains(unsigned channel) const { return (words_[channel / 64] & bit(channel)) != 0; }
  void insert(unsigned channel) { words_[channel / 64] |= bit(channel); }
  void erase(unsigned channel) { words_[channel / 64] &= ~bit(channel); }
  void toggle(unsigned channel) { words_[channel / 64] ^= bit(channel); }

  ChannelSet& operator|=(const ChannelSet& more) {
    words_[0] |= more.words_[0];
    words_[1] |= more.words_[1];
    return *this;
  }
  friend ChannelSet operator|(ChannelSet one, const ChannelSet& other) { return one |= other; }

 private:
  static std::uint64_t bit(unsigned channel) { return std::uint64_t{1} << channel % 64; }

  std::array<std::uint64_t, kMaxChannels / 64> words_{};
};

}  // namespace flitcube
