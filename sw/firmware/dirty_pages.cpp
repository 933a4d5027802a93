#include "sw/firmware/dirty_pages.h"

#include <algorithm>
#include <bit>

namespace flitcube {

ByteCount DirtyPages::scan(Hal& hal, const ScanCommand& command) {
  if (!is_tracking()) hal.track_writes(command.image_bytes, command.page_bytes);
  scan_ = command;
  next_ = 0;
  const std::uint32_t pages = divide_rounding_up(scan_.image_bytes, scan_.page_bytes);
  ByteCount bytes = 0;
  for (std::uint32_t word = 0; word * kPagesAWord < pages; ++word) {
    const std::uint32_t kept =
        scan_.keeps_last != 0 ? load<std::uint32_t>(hal, scan_.map, word) : 0;
    const std::uint32_t bits = kept | hal.take_dirty_pages(word);
    store(hal, scan_.map, word, bits);
    if (bits != 0) bytes += std::popcount(bits) * scan_.page_bytes;
  }
  // The last page may be short.
  if (pages != 0 && is_dirty(hal, pages - 1)) bytes -= pages * scan_.page_bytes - scan_.image_bytes;
  return bytes;
}

Extent DirtyPages::take(Hal& hal, ByteCount most) {
  std::uint32_t page = next_ / scan_.page_bytes;
  while (!is_dirty(hal, page)) {
    const std::uint32_t rest =
        load<std::uint32_t>(hal, scan_.map, page / kPagesAWord) >> page % kPagesAWord;
    page += rest != 0 ? std::countr_zero(rest) : kPagesAWord - page % kPagesAWord;
  }
  const Address start = std::max(next_, page * scan_.page_bytes);
  const Address furthest = std::min(start + most, scan_.image_bytes);
  while (++page * scan_.page_bytes < furthest && is_dirty(hal, page)) {
  }
  next_ = std::min(page * scan_.page_bytes, furthest);
  return {start, next_ - start};
}

bool DirtyPages::is_dirty(Hal& hal, std::uint32_t page) const {
  return (load<std::uint32_t>(hal, scan_.map, page / kPagesAWord) >> page % kPagesAWord & 1) != 0;
}

}  // namespace flitcube
