#include "sw/base/zeroed_block.h"

#include <sys/mman.h>

#include <new>

#include "sw/base/huge_pages.h"

namespace flitcube {

ZeroedBlock::ZeroedBlock(std::size_t bytes, Use use) : bytes_(bytes) {
  if (bytes == 0) return;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  if (use == Use::kDense) ask_for_huge_pages(pages, bytes);
  data_ = static_cast<std::uint8_t*>(pages);
}

ZeroedBlock::~ZeroedBlock() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

}  // namespace flitcube
