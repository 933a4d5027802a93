#include "tb/migration/images.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "sw/base/input_error.h"
#include "sw/base/random.h"

namespace flitcube {
namespace {

constexpr ByteCount kChunkBytes = 4096;

// Bytes `start` onward, a multiple of 8. No two words of an image are equal.
void generate(const Image& image, ByteCount start, std::span<std::uint8_t> out) {
  if (image.content) {
    const auto rest = image.content->subspan(std::min<std::size_t>(start, image.content->size()));
    std::fill(std::copy_n(rest.begin(), std::min(rest.size(), out.size()), out.begin()), out.end(),
              0);
    return;
  }
  const std::uint64_t step = scramble(image.key) | 1;
  std::uint64_t word = image.key + start / 8 * step;
  std::size_t done = 0;
  for (; done + 8 <= out.size(); done += 8, word += step) std::memcpy(&out[done], &word, 8);
  if (done < out.size()) std::memcpy(&out[done], &word, out.size() - done);
  if (start >= image.data.size()) return;
  std::copy_n(&image.data[start], std::min(image.data.size() - start, out.size()), out.begin());
}

}  // namespace

void Image::load(std::span<std::uint8_t> memory) const { generate(*this, 0, memory.first(bytes)); }

std::optional<ByteCount> Image::first_difference(std::span<const std::uint8_t> memory) const {
  std::array<std::uint8_t, kChunkBytes> expected;
  for (ByteCount start = 0; start < bytes; start += kChunkBytes) {
    const auto found = memory.subspan(start, std::min(kChunkBytes, bytes - start));
    generate(*this, start, std::span(expected).first(found.size()));
    if (std::memcmp(found.data(), expected.data(), found.size()) == 0) continue;
    return start +
           (std::mismatch(found.begin(), found.end(), expected.begin()).first - found.begin());
  }
  return std::nullopt;
}

std::vector<Image> images_of(const Topology& topology, const Migration& migration,
                             std::uint64_t seed) {
  std::uint64_t total = 0;
  for (const MovedJob& job : migration.jobs) total += job.bytes * job.from.nodes.size();
  if (total > kMaxTotalImageBytes) {
    throw InputError(fmt::format("the images hold {} bytes in all, and the limit is {} GiB", total,
                                 kMaxTotalImageBytes >> 30));
  }
  std::vector<Image> images;
  for (std::size_t index = 0; index < migration.jobs.size(); ++index) {
    const MovedJob& job = migration.jobs[index];
    const std::vector<NodeId>& nodes = job.from.nodes;
    const std::vector<NodeId> targets = targets_of(topology, job.from, job.to);
    for (std::size_t rank = 0; rank < nodes.size(); ++rank) {
      Image& image = images.emplace_back(Image{nodes[rank], targets[rank], job.bytes});
      image.key = Random(seed, nodes[rank]).next();
      if (migration.data.contains(image.from)) image.data = migration.data.at(image.from);
      if (index != 0 || !migration.content) continue;
      const auto rest =
          migration.content->subspan(std::min(rank * job.bytes, migration.content->size()));
      image.content = rest.first(std::min<std::size_t>(job.bytes, rest.size()));
    }
  }
  return images;
}

}  // namespace flitcube
