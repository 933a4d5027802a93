#pragma once

#include <cstdint>

#include "models/router/fifo.h"
#include "models/router/flit_width.h"
#include "sw/base/invariant.h"

namespace flitcube {

// The flits of one virtual channel of one input, oldest first. Credits keep it from overflowing.
class InputBuffer {
 public:
  explicit InputBuffer(const RouterConfig& config)
      : width_(config.flit_bytes), depth_(config.buffer_flits) {}

  unsigned count() const { return count_; }
  bool is_full() const { return count_ == depth_; }

  const FlitWires& front() const {
    invariant(count_ > 0, "only a buffer that holds a flit has a front");
    return front_;
  }

  void push(const FlitWires& flit) {
    invariant(!is_full(), "a buffer never overflows");
    if (count_++ == 0) return width_.copy(flit, front_);
    width_.pack(flit, behind_.extend(width_.packed_words()));
  }

  void pop() {
    invariant(count_ > 0, "an empty buffer is never read");
    if (--count_ == 0) return;
    width_.unpack(behind_.begin(), front_);
    behind_.pop_front(width_.packed_words());
  }

 private:
  // Deep buffers cost no memory until they fill.
  Fifo<std::uint64_t> behind_;
  FlitWidth width_;
  unsigned depth_;
  unsigned count_ = 0;
  FlitWires front_;
};

}  // namespace flitcube
