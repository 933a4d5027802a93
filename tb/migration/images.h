#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tb/migration/migration.h"

namespace flitcube {

// What one node of a job holds, and where that belongs in the end.
struct Image {
  NodeId from = 0;
  NodeId to = 0;
  ByteCount bytes = 0;
  // Its share of Migration::content, which zeros follow; otherwise it is a pattern from `key`.
  std::optional<std::span<const std::uint8_t>> content;
  std::uint64_t key = 0;
  // Takes the place of the pattern's first bytes.
  std::span<const std::uint8_t> data;

  void load(std::span<std::uint8_t> memory) const;
  // The first byte of `memory` that is not the image's.
  std::optional<ByteCount> first_difference(std::span<const std::uint8_t> memory) const;
};

// Throws InputError past kMaxTotalImageBytes.
std::vector<Image> images_of(const Topology& topology, const Migration& migration,
                             std::uint64_t seed);

}  // namespace flitcube
