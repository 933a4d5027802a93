#pragma once

#include <array>
#include <bit>
#include <cstddef>

#include "models/fast/planes/bundles.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// A plane in registers, for each instruction set. The logic is written once, with &, |, ^ and ~ and
// the few functions here. Those with a target pass vectors by reference, as their callers lack it.
namespace flitcube::sliced {

template <typename Half>
struct Twice {
  Half low;
  Half high;

  Twice operator~() const { return {~low, ~high}; }
#define FLITCUBE_BY_HALVES(op)                                                                   \
  Twice operator op(const Twice& other) const { return {low op other.low, high op other.high}; } \
  Twice& operator op##=(const Twice& other) { return *this = *this op other; }
  FLITCUBE_BY_HALVES(&)
  FLITCUBE_BY_HALVES(|)
  FLITCUBE_BY_HALVES(^)
  FLITCUBE_BY_HALVES(+)
  FLITCUBE_BY_HALVES(<<)
  FLITCUBE_BY_HALVES(>>)
#undef FLITCUBE_BY_HALVES
};

template <typename Bits>
const Word* words_of(const Bits& bits) {
  return reinterpret_cast<const Word*>(&bits);
}
template <typename Bits>
Word* words_of(Bits& bits) {
  return reinterpret_cast<Word*>(&bits);
}

// Words that are not 0, each with a word of its own beside it. There is room for eight more.
struct SomeWords {
  Word* words;
  Word* beside;
  std::size_t count;
};

template <typename Bits>
void compare(Bits& leads, const Bits& one, const Bits& other, const Bits& has_led) {
  leads = has_led ^ ((one ^ other) & (one ^ has_led));
}

using Vector128 [[gnu::vector_size(16)]] = Word;
using PortableBits = Twice<Twice<Vector128>>;

inline bool any(const PortableBits& bits) {
  const Vector128 all = bits.low.low | bits.low.high | bits.high.low | bits.high.high;
  return (all[0] | all[1]) != 0;
}
inline void shuffle(PortableBits& to, const PortableBits& from, const Shuffle& by) {
  const auto two = [&](unsigned word) {
    return Vector128{words_of(from)[by.source_of(word)], words_of(from)[by.source_of(word + 1)]};
  };
  to = {{two(0), two(2)}, {two(4), two(6)}};
}
// Adds the number of bits to the words of `counts`, in any shares.
inline void add_count(PortableBits& counts, const PortableBits& bits) {
  for (unsigned word = 0; word < kGroupChannels; ++word) {
    counts.low.low[0] += std::popcount(words_of(bits)[word]);
  }
}
inline void add_some(SomeWords& to, const PortableBits& bits, const PortableBits& beside) {
  std::size_t count = to.count;
#pragma GCC unroll 8
  for (unsigned word = 0; word < kGroupChannels; ++word) {
    to.words[count] = words_of(bits)[word];
    to.beside[count] = words_of(beside)[word];
    count += words_of(bits)[word] != 0 ? 1 : 0;
  }
  to.count = count;
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)
#define FLITCUBE_AVX2 gnu::target("avx2,bmi,bmi2,popcnt")
using Vector256 [[gnu::vector_size(32)]] = Word;
using Avx2Bits = Twice<Vector256>;

[[FLITCUBE_AVX2]] inline bool any(const Avx2Bits& bits) {
  const auto all = __m256i(bits.low | bits.high);
  return _mm256_testz_si256(all, all) == 0;
}
[[FLITCUBE_AVX2]] inline void shuffle(Vector256& to, const Avx2Bits& from, const Word& entries) {
  const __m256i by = _mm256_load_si256(reinterpret_cast<const __m256i*>(&entries));
  to = Vector256(_mm256_blendv_pd(__m256d(_mm256_permutevar8x32_epi32(__m256i(from.low), by)),
                                  __m256d(_mm256_permutevar8x32_epi32(__m256i(from.high), by)),
                                  __m256d(by)));
}
[[FLITCUBE_AVX2]] inline void shuffle(Avx2Bits& to, const Avx2Bits& from, const Shuffle& by) {
  shuffle(to.low, from, by.entries[0]);
  shuffle(to.high, from, by.entries[4]);
}
[[FLITCUBE_AVX2]] inline void add_count(Avx2Bits& counts, const Avx2Bits& bits) {
  constexpr long long kLow = 0x0302020102010100;
  constexpr long long kHigh = 0x0403030203020201;
  constexpr Word kNibbles = 0x0f0f0f0f0f0f0f0f;
  const __m256i by_nibble = _mm256_set_epi64x(kHigh, kLow, kHigh, kLow);
  const __m256i by_byte = _mm256_shuffle_epi8(by_nibble, __m256i(bits.low & kNibbles)) +
                          _mm256_shuffle_epi8(by_nibble, __m256i(bits.low >> 4 & kNibbles)) +
                          _mm256_shuffle_epi8(by_nibble, __m256i(bits.high & kNibbles)) +
                          _mm256_shuffle_epi8(by_nibble, __m256i(bits.high >> 4 & kNibbles));
  counts.low += Vector256(_mm256_sad_epu8(by_byte, __m256i{}));
}
[[FLITCUBE_AVX2]] inline void add_some(SomeWords& to, const Vector256& bits,
                                       const Vector256& beside) {
  // By the set of words that are kept.
  static constexpr auto kToFront = [] {
    std::array<std::array<Word, 4>, 16> shuffles{};
    for (unsigned kept = 0; kept < shuffles.size(); ++kept) {
      for (unsigned word = 0; word < 4; ++word) {
        shuffles[kept][std::popcount(kept % (1U << word))] = Shuffle::entry(word);
      }
    }
    return shuffles;
  }();
  const unsigned kept = _mm256_movemask_pd(__m256d(bits == 0)) ^ 15;
  const __m256i by = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&kToFront[kept]));
  const SomeWords end = to;
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(end.words + end.count),
                      _mm256_permutevar8x32_epi32(__m256i(bits), by));
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(end.beside + end.count),
                      _mm256_permutevar8x32_epi32(__m256i(beside), by));
  to.count = end.count + std::popcount(kept);
}
inline void add_some(SomeWords& to, const Avx2Bits& bits, const Avx2Bits& beside) {
  add_some(to, bits.low, beside.low);
  add_some(to, bits.high, beside.high);
}

#define FLITCUBE_AVX512 gnu::target("avx512f,avx512vl,avx512dq,avx512vpopcntdq,bmi,bmi2,popcnt")
using Avx512Bits [[gnu::vector_size(64)]] = Word;

[[FLITCUBE_AVX512]] inline bool any(const Avx512Bits& bits) {
  return _mm512_test_epi64_mask(__m512i(bits), __m512i(bits)) != 0;
}
[[FLITCUBE_AVX512]] inline void compare(Avx512Bits& leads, const Avx512Bits& one,
                                        const Avx512Bits& other, const Avx512Bits& has_led) {
  constexpr int kTruthTable = 0xd4;
  leads = Avx512Bits(
      _mm512_ternarylogic_epi64(__m512i(has_led), __m512i(one), __m512i(other), kTruthTable));
}
[[FLITCUBE_AVX512]] inline void shuffle(Avx512Bits& to, const Avx512Bits& from, const Shuffle& by) {
  to = Avx512Bits(_mm512_maskz_permutexvar_epi32(0xffff, _mm512_load_si512(&by), __m512i(from)));
}
[[FLITCUBE_AVX512]] inline void add_count(Avx512Bits& counts, const Avx512Bits& bits) {
  counts += Avx512Bits(_mm512_popcnt_epi64(__m512i(bits)));
}
[[FLITCUBE_AVX512]] inline void add_some(SomeWords& to, const Avx512Bits& bits,
                                         const Avx512Bits& beside) {
  using Unaligned [[gnu::vector_size(64), gnu::aligned(8)]] = Word;
  const __mmask8 kept = _mm512_test_epi64_mask(__m512i(bits), __m512i(bits));
  const SomeWords end = to;
  *reinterpret_cast<Unaligned*>(end.words + end.count) =
      Avx512Bits(_mm512_mask_compress_epi64(__m512i(bits), kept, __m512i(bits)));
  *reinterpret_cast<Unaligned*>(end.beside + end.count) =
      Avx512Bits(_mm512_mask_compress_epi64(__m512i(beside), kept, __m512i(beside)));
  to.count = end.count + std::popcount(unsigned{kept});
}
// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace flitcube::sliced
