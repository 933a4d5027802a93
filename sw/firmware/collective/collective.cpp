#include "sw/firmware/collective/collective.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "sw/firmware/collective/pieces.h"

namespace flitcube {
namespace {

constexpr ByteCount kWordBytes = 4;

void add_word(std::uint8_t* sum_bytes, const std::uint8_t* term_bytes, ByteCount bytes) {
  std::uint32_t sum = 0;
  std::uint32_t term = 0;
  std::memcpy(&sum, sum_bytes, bytes);
  std::memcpy(&term, term_bytes, bytes);
  sum += term;
  std::memcpy(sum_bytes, &sum, bytes);
}

}  // namespace

unsigned Collective::dimensions() const { return std::bit_width(ranks - 1); }

unsigned Collective::strands() const {
  return algorithm == Algorithm::kCube ? std::max(dimensions(), 1U) : 1;
}

ByteCount Collective::unit_bytes() const { return reduces() ? kWordBytes : 1; }

Extent Collective::block(unsigned index) const {
  return has_vector() ? Pieces(*this, 0).of_blocks(index, 1) : Extent{index * bytes, bytes};
}

ByteCount Collective::longest_piece() const {
  const ByteCount unit = unit_bytes();
  const ByteCount pieces = strands() * (has_vector() ? blocks() : 1);
  return unit * divide_rounding_up(divide_rounding_up(bytes, unit), pieces);
}

void add_words(std::uint8_t* sums, const std::uint8_t* terms, ByteCount bytes) {
  const ByteCount whole = bytes - bytes % kWordBytes;
  for (ByteCount at = 0; at < whole; at += kWordBytes) add_word(sums + at, terms + at, kWordBytes);
  add_word(sums + whole, terms + whole, bytes - whole);
}

}  // namespace flitcube
