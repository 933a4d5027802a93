#include "sw/firmware/collective/collective.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "sw/firmware/sending.h"

namespace flitcube {
namespace {

constexpr ByteCount kWordBytes = 4;

// No cut goes through an integer that is to be added.
ByteCount unit_of(const Collective& collective) { return collective.reduces() ? kWordBytes : 1; }

Extent share_of(Extent whole, ByteCount unit, unsigned share, unsigned shares) {
  const ByteCount units = divide_rounding_up(whole.bytes, unit);
  const ByteCount start = std::min(whole.bytes, unit * share_start(units, share, shares));
  const ByteCount end = std::min(whole.bytes, unit * share_start(units, share + 1, shares));
  return {whole.start + start, end - start};
}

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

Extent Collective::block(unsigned index) const {
  if (!has_vector()) return {index * bytes, bytes};
  return share_of({0, bytes}, unit_of(*this), index, blocks());
}

// Strands take the longer pieces in turn, unless blocks change their index on the way.
Extent Collective::piece(unsigned block_index, unsigned strand) const {
  const unsigned turn = operation == Operation::kAllToAll ? 0 : block_index;
  return share_of(block(block_index), unit_of(*this), (strand + turn) % strands(), strands());
}

ByteCount Collective::longest_piece() const {
  const ByteCount unit = unit_of(*this);
  const ByteCount pieces = strands() * (has_vector() ? blocks() : 1);
  return unit * divide_rounding_up(divide_rounding_up(bytes, unit), pieces);
}

void add_words(std::uint8_t* sums, const std::uint8_t* terms, ByteCount bytes) {
  const ByteCount whole = bytes - bytes % kWordBytes;
  for (ByteCount at = 0; at < whole; at += kWordBytes) add_word(sums + at, terms + at, kWordBytes);
  add_word(sums + whole, terms + whole, bytes - whole);
}

}  // namespace flitcube
