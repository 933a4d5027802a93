#pragma once

#include <list>

#include "models/router/wires.h"

namespace flitcube {

// What makes a link narrow: it takes several cycles over each flit, while later ones wait in a
// FIFO. Each of those holds a credit, so the FIFO never has more than the far end's buffers.
class Serializer {
 public:
  explicit Serializer(unsigned cycles_per_flit) : cycles_per_flit_(cycles_per_flit) {}

  // Call once a cycle. Returns a flit in the cycle in which its last part goes.
  FlitWires shift(const FlitWires& entering) {
    if (entering.valid) fifo_.push_back(entering);
    if (fifo_.empty() || ++parts_sent_ < cycles_per_flit_) return {};
    parts_sent_ = 0;
    const FlitWires flit = fifo_.front();
    fifo_.pop_front();
    return flit;
  }

  bool is_empty() const { return fifo_.empty(); }

 private:
  unsigned cycles_per_flit_;
  unsigned parts_sent_ = 0;
  std::list<FlitWires> fifo_;
};

}  // namespace flitcube
