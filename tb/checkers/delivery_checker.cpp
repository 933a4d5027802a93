#include "tb/checkers/delivery_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <optional>

namespace flitcube {
namespace {

// The bits of word `index` that lie below bit `end`.
std::uint64_t bits_below(std::uint64_t end, std::uint64_t index) {
  if (end <= 64 * index) return 0;
  return end >= 64 * (index + 1) ? ~std::uint64_t{0} : (std::uint64_t{1} << end % 64) - 1;
}

// Sets a range of bits to `value`, and returns the first that already had it.
std::optional<std::uint64_t> flip_to(bool value, std::vector<std::uint64_t>& words,
                                     std::uint64_t start, std::uint64_t count) {
  std::optional<std::uint64_t> already;
  for (std::uint64_t index = start / 64; 64 * index < start + count; ++index) {
    const std::uint64_t range = bits_below(start + count, index) & ~bits_below(start, index);
    const std::uint64_t wrong = range & (value ? words[index] : ~words[index]);
    if (wrong != 0 && !already) already = 64 * index + std::countr_zero(wrong);
    words[index] = value ? words[index] | range : words[index] & ~range;
  }
  return already;
}

}  // namespace

void DeliveryChecker::add_node(NodeId node, std::uint64_t memory_bytes, ByteCount image_bytes) {
  unsent_[node].assign(divide_rounding_up<std::uint64_t>(memory_bytes, 64), 0);
  flip_to(true, unsent_[node], 0, image_bytes);
}

void DeliveryChecker::on_read(NodeId node, Address address, ByteCount bytes) {
  const auto empty = flip_to(false, unsent_[node], address, bytes);
  if (empty && failure_.empty()) {
    failure_ = fmt::format("byte {} of node {} was sent twice, or before it arrived", *empty, node);
  }
}

void DeliveryChecker::on_write(NodeId node, Address address, ByteCount bytes) {
  const auto taken = flip_to(true, unsent_[node], address, bytes);
  if (taken && failure_.empty()) {
    failure_ = fmt::format(
        "byte {} of node {} was delivered twice, or overwritten before it was sent", *taken, node);
  }
}

bool DeliveryChecker::holds_exactly(NodeId node, ByteCount image_bytes) const {
  const std::vector<std::uint64_t>& words = unsent_[node];
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (words[index] != bits_below(image_bytes, index)) return false;
  }
  return true;
}

}  // namespace flitcube
