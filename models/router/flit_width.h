#pragma once

#include <cstddef>
#include <cstring>
#include <span>

#include "models/router/wires.h"

namespace flitcube {

// FlitWires has room for the widest flit, and what a narrower one leaves unused is always zero.
// So this looks at the rest alone.
class FlitWidth {
 public:
  explicit FlitWidth(unsigned flit_bytes) : words_(divide_rounding_up(flit_bytes, 8U)) {}

  std::span<std::uint64_t> data(FlitWires& flit) const { return {flit.data.data(), words_}; }

  void copy(const FlitWires& from, FlitWires& to) const { copy_words(&from, &to); }

  // For storing flits with no gaps.
  unsigned packed_words() const { return kControlWords + words_; }
  void pack(const FlitWires& flit, std::uint64_t* words) const { copy_words(&flit, words); }
  void unpack(const std::uint64_t* words, FlitWires& flit) const { copy_words(words, &flit); }

  bool are_same(const FlitWires& one, const FlitWires& other) const {
    for (unsigned word = 0; word < words_; ++word) {
      if (one.data[word] != other.data[word]) return false;
    }
    return one.valid == other.valid && one.tag == other.tag && one.tail == other.tail &&
           one.vc == other.vc && one.length == other.length;
  }

 private:
  static constexpr unsigned kControlWords = offsetof(FlitWires, data) / 8;

  void copy_words(const void* from, void* to) const {
    constexpr std::size_t kLeast = 8 * std::size_t{kControlWords + 1};
    std::memcpy(to, from, kLeast);
    for (std::size_t at = kLeast; at < 8 * std::size_t{packed_words()}; at += 8) {
      std::memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, 8);
    }
  }

  unsigned words_;
};

}  // namespace flitcube
