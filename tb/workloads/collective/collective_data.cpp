#include "tb/workloads/collective/collective_data.h"

#include <algorithm>
#include <cstring>

#include "sw/base/random.h"

namespace flitcube {

CollectiveData::CollectiveData(const Collective& collective, std::uint64_t seed)
    : collective_(collective), seed_(seed) {
  if (!collective.has_vector()) return;
  final_vector_ = input(0, kEveryRank);
  if (!collective.reduces()) return;
  std::vector<std::uint32_t> sums(collective.bytes / 4 + 1);
  std::vector<std::uint32_t> terms(sums.size());
  for (Rank rank = 0; rank < collective.ranks; ++rank) {
    std::ranges::copy(input(rank, kEveryRank), reinterpret_cast<std::uint8_t*>(terms.data()));
    std::ranges::transform(sums, terms, sums.begin(), std::plus());
  }
  std::copy_n(reinterpret_cast<std::uint8_t*>(sums.data()), collective.bytes,
              final_vector_.begin());
}

std::vector<std::uint8_t> CollectiveData::input(Rank from, Rank to) const {
  Random random(seed_, std::uint64_t{from} << 32 | to);
  std::vector<std::uint8_t> bytes(collective_.bytes + sizeof(std::uint64_t));
  for (ByteCount at = 0; at < collective_.bytes; at += sizeof(std::uint64_t)) {
    const std::uint64_t word = random.next();
    std::memcpy(&bytes[at], &word, sizeof word);
  }
  bytes.resize(collective_.bytes);
  return bytes;
}

void CollectiveData::load(Rank rank, std::span<std::uint8_t> memory) const {
  const Operation operation = collective_.operation;
  const auto put = [&](Address address, Rank to) {
    std::ranges::copy(input(rank, to), memory.begin() + address);
  };
  if ((operation == Operation::kBroadcast || operation == Operation::kScatter) && rank != 0) return;
  if (collective_.has_vector()) return put(0, kEveryRank);
  if (operation == Operation::kGather || operation == Operation::kAllGather) {
    return put(collective_.block(rank).start, kEveryRank);
  }
  for (Rank to = 0; to < collective_.ranks; ++to) put(collective_.block(to).start, to);
}

Extent CollectiveData::result_of(Rank rank) const {
  const Operation operation = collective_.operation;
  if (operation == Operation::kScatter || operation == Operation::kReduceScatter)
    return collective_.block(rank);
  if (operation == Operation::kGather && rank != 0) return {};
  return {0, static_cast<ByteCount>(collective_.data_bytes())};
}

std::vector<std::uint8_t> CollectiveData::expected_block(Rank rank, Rank index) const {
  if (collective_.operation == Operation::kScatter) return input(0, rank);
  return input(index, collective_.operation == Operation::kAllToAll ? rank : kEveryRank);
}

std::optional<Address> CollectiveData::first_difference(
    Rank rank, std::span<const std::uint8_t> memory) const {
  const Extent result = result_of(rank);
  const auto compare = [&](Address start,
                           std::span<const std::uint8_t> expected) -> std::optional<Address> {
    const auto found = memory.subspan(start, expected.size());
    if (std::ranges::equal(found, expected)) return std::nullopt;
    return std::ranges::mismatch(found, expected).in1 - memory.begin();
  };
  if (collective_.has_vector()) {
    return compare(result.start, std::span(final_vector_).subspan(result.start, result.bytes));
  }
  for (Address start = result.start; start < result.start + result.bytes;
       start += collective_.bytes) {
    if (const auto wrong = compare(start, expected_block(rank, start / collective_.bytes))) {
      return wrong;
    }
  }
  return std::nullopt;
}

}  // namespace flitcube
