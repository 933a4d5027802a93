#pragma once

#include <vector>

#include "models/router/wires.h"
#include "sw/base/invariant.h"

namespace flitcube {

// The flits of one virtual channel of one input, oldest first. Credits keep it from overflowing.
class InputBuffer {
 public:
  explicit InputBuffer(unsigned depth) : depth_(depth) {}

  unsigned count() const { return count_; }
  bool is_full() const { return count_ == depth_; }

  const FlitWires& front() const {
    invariant(count_ > 0, "only a buffer that holds a flit has a front");
    return slots_[read_];
  }

  void push(const FlitWires& flit) {
    invariant(!is_full(), "a buffer never overflows");
    if (count_ < slots_.size()) {
      slots_[wrapped(read_ + count_)] = flit;
    } else {
      // Slots are made as they are needed, so that deep buffers cost no memory until they fill.
      slots_.insert(slots_.begin() + read_, flit);
      read_ = wrapped(read_ + 1);
    }
    ++count_;
  }

  void pop() {
    invariant(count_ > 0, "an empty buffer is never read");
    read_ = wrapped(read_ + 1);
    --count_;
  }

 private:
  unsigned wrapped(unsigned slot) const {
    return slot < slots_.size() ? slot : slot - slots_.size();
  }

  unsigned depth_;
  std::vector<FlitWires> slots_;
  unsigned read_ = 0;
  unsigned count_ = 0;
};

}  // namespace flitcube
