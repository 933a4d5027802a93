#pragma once

#include "sw/firmware/commands.h"

namespace flitcube {

// The pages of a node's image that one round of a live move has to send, as a bit each in memory.
class DirtyPages {
 public:
  bool is_tracking() const { return scan_.page_bytes != 0; }

  // Returns how many bytes those pages have.
  ByteCount scan(Hal& hal, const ScanCommand& command);
  // The next of those bytes that lie side by side, up to `most`. Some must be left.
  Extent take(Hal& hal, ByteCount most);

 private:
  bool is_dirty(Hal& hal, std::uint32_t page) const;

  ScanCommand scan_;
  Address next_ = 0;
};

}  // namespace flitcube
