#include "sw/topology/partition.h"

#include <fmt/format.h>

#include <optional>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/firmware/cube_move.h"
#include "sw/topology/numbers.h"

namespace flitcube {
namespace {

Dimensions lowest_bits(unsigned count) { return (Dimensions{1} << count) - 1; }

std::optional<std::string> broken_rule(const Geometry& geometry, const Partition& partition) {
  const Subcube block = partition.block;
  if (((block.base() | block.stars()) & ~lowest_bits(geometry.address_bits())) != 0) {
    return fmt::format("addresses have {} bits", geometry.address_bits());
  }
  if (partition.levels == 0) return "it needs at least one level";
  if (partition.base_level >= geometry.levels ||
      partition.levels > geometry.levels - partition.base_level) {
    return fmt::format("the network's top level is {}", geometry.levels - 1);
  }
  if (geometry.is_hypercube()) return std::nullopt;
  if (block.stars() != lowest_bits(block.dimension())) {
    return "its addresses must be an aligned block, with every * to the right of every bit";
  }
  if (block.dimension() % geometry.digit_bits != 0) {
    return fmt::format("its stars must cover whole base-{} digits, of {} bits each",
                       1U << geometry.digit_bits, geometry.digit_bits);
  }
  const unsigned top = partition.base_level + partition.levels - 1;
  if (partition.levels > 1 && top * geometry.digit_bits > block.dimension()) {
    return fmt::format(
        "the links up to level {} leave a block of fewer than {} stars (b+l-1 <= w, unless l = 1)",
        top, top * geometry.digit_bits);
  }
  return std::nullopt;
}

Subcube parse_block(unsigned bits, std::string_view text) {
  if (text.find_first_not_of("01*xX") != std::string_view::npos) {
    throw InputError("an address is made of 0, 1 and * (or x)");
  }
  if (text.size() != bits) {
    throw InputError(fmt::format("addresses have {} bits, not {}", bits, text.size()));
  }
  NodeId base = 0;
  Dimensions stars = 0;
  for (const char symbol : text) {
    base = base << 1 | (symbol == '1' ? 1 : 0);
    stars = stars << 1 | (symbol == '0' || symbol == '1' ? 0 : 1);
  }
  return {base, stars};
}

Partition read_partition(const Geometry& geometry, std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    if (!geometry.is_hypercube()) throw InputError("write it as LEVELS:BITS, such as 0-1:0**");
    return {parse_block(geometry.address_bits(), trimmed(text))};
  }
  const std::vector<unsigned> levels = numbers_in(text.substr(0, colon), '-');
  if (levels.empty() || levels.size() > 2 || levels.front() > levels.back()) {
    throw InputError("LEVELS is one level or a rising range, such as 2 or 0-1");
  }
  return {parse_block(geometry.address_bits(), trimmed(text.substr(colon + 1))), levels.front(),
          levels.back() - levels.front() + 1};
}

// A job's banyan links cross the digits of its levels, so its addresses turn with its base level.
unsigned rotation_bits(const Geometry& geometry, const Partition& from, const Partition& to) {
  if (from.levels == 1) return 0;
  const unsigned width = from.block.dimension();
  return (width + (to.base_level - from.base_level) * geometry.digit_bits) % width;
}

std::vector<Subcube> all_blocks(const Geometry& geometry) {
  const Dimensions all = lowest_bits(geometry.address_bits());
  std::vector<Subcube> blocks;
  for (Dimensions stars = 0; stars <= all;
       stars = geometry.is_hypercube() ? stars + 1 : stars * 2 + 1) {
    const Subcube bases(0, all & ~stars);
    for (NodeId rank = 0; rank < bases.size(); ++rank) blocks.emplace_back(bases.node(rank), stars);
  }
  return blocks;
}

}  // namespace

Partition parse_partition(const Geometry& geometry, std::string_view text) {
  try {
    const Partition partition = read_partition(geometry, text);
    if (const auto rule = broken_rule(geometry, partition)) throw InputError(*rule);
    return partition;
  } catch (const InputError& rule) {
    throw InputError(fmt::format("'{:.80}' is not a valid partition: {}", text, rule.what()));
  }
}

std::string to_string(const Geometry& geometry, const Partition& partition) {
  std::string bits;
  for (unsigned bit = geometry.address_bits(); bit-- > 0;) {
    const bool is_star = (partition.block.stars() >> bit & 1) != 0;
    bits += is_star ? '*' : static_cast<char>('0' + (partition.block.base() >> bit & 1));
  }
  if (geometry.is_hypercube()) return bits;
  if (partition.levels == 1) return fmt::format("{}:{}", partition.base_level, bits);
  return fmt::format("{}-{}:{}", partition.base_level, partition.base_level + partition.levels - 1,
                     bits);
}

bool is_valid(const Geometry& geometry, const Partition& partition) {
  return !broken_rule(geometry, partition);
}

std::vector<NodeId> nodes_of(const Geometry& geometry, const Partition& partition) {
  std::vector<NodeId> nodes;
  nodes.reserve(partition.size());
  for_each_node(geometry, partition, [&](NodeId node) { nodes.push_back(node); });
  return nodes;
}

std::vector<NodeId> targets_of(const Geometry& geometry, const Partition& from,
                               const Partition& to) {
  if (!from.has_shape_of(to)) {
    throw InputError(fmt::format("{} and {} differ in shape: a job keeps its number of {}",
                                 to_string(geometry, from), to_string(geometry, to),
                                 from.levels == to.levels ? "stars" : "levels"));
  }
  std::vector<NodeId> nodes = nodes_of(geometry, from);
  if (geometry.is_hypercube()) {
    const CubeMove move(geometry.address_bits(), from.block, to.block);
    for (NodeId& node : nodes) node = move.target_of(node);
    return nodes;
  }
  const unsigned left = rotation_bits(geometry, from, to);
  const unsigned right = from.block.dimension() - left;
  for (NodeId& node : nodes) {
    const unsigned level = (node >> geometry.address_bits()) - from.base_level + to.base_level;
    const NodeId rank = node & from.block.stars();
    node = (level << geometry.address_bits()) + to.block.node(rank << left | rank >> right);
  }
  return nodes;
}

std::vector<Partition> all_partitions(const Geometry& geometry) {
  std::vector<Partition> partitions;
  for (const Subcube block : all_blocks(geometry)) {
    for (unsigned levels = 1; levels <= geometry.levels; ++levels) {
      for (unsigned base = 0; base + levels <= geometry.levels; ++base) {
        const Partition partition{block, base, levels};
        if (is_valid(geometry, partition)) partitions.push_back(partition);
      }
    }
  }
  return partitions;
}

}  // namespace flitcube
