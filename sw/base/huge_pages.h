#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace flitcube {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

// Large fabrics, images and backlogs are otherwise bound by page faults and by misses in the TLB.
inline void ask_for_huge_pages(void* pages, std::size_t bytes) {
  if (bytes >= kHugePageBytes) madvise(pages, bytes, MADV_HUGEPAGE);
}

// For a vector that may grow large.
template <typename Item>
struct HugePageAllocator {
  using value_type = Item;

  static Item* allocate(std::size_t count) {
    void* const items = operator new(count * sizeof(Item), alignment(count));
    ask_for_huge_pages(items, count * sizeof(Item));
    return static_cast<Item*>(items);
  }
  static void deallocate(Item* items, std::size_t count) {
    operator delete(items, alignment(count));
  }
  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{count * sizeof(Item) < kHugePageBytes ? alignof(Item) : kHugePageBytes};
  }

  friend bool operator==(HugePageAllocator, HugePageAllocator) = default;
};

}  // namespace flitcube
