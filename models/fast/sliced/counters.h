#pragma once

#include <utility>

#include "models/fast/sliced/block.h"

// router/input_buffer.h and router/credit_counter.h. Each takes in one step what left in the last
// cycle and what has come since.
namespace flitcube::sliced {

template <typename Block, typename Bits = typename Block::Bits>
void count_credits(const Block& block) {
  const PlaneShape& shape = block.shape;
  for_each_bit(std::exchange(block.awake->outputs, 0), 0, [&](unsigned group) {
    block.each_output_row([&](unsigned row) {
      Bits* const out = block.output(group, row);
      out[kHasCredit] =
          count(out + kCredits, shape.count_bits, std::exchange(out[kRefunded], Bits{}),
                std::exchange(out[kCharged], Bits{}));
      out[kDrained] = has_reached(out + kCredits, shape.router.buffer_flits);
    });
  });
}

template <typename Block, typename Bits>
Bits count_flits(const Block& block, Bits* in) {
  return in[kHasFlit] =
             count(in + block.layout().count, block.shape.count_bits,
                   std::exchange(in[kArrived], Bits{}), std::exchange(in[kPopped], Bits{}));
}

// Front flits leave. Returns where the counter of those behind has wrapped.
template <typename Block, typename Bits>
Bits count_off(const Block& block, Bits* in, const Bits& popped) {
  in[kKnown] &= ~popped | in[kBehind];
  Bits borrow = popped & in[kBehind];
  Bits is_some = in[kLaps];
  Bits* rest = in + block.layout().rest;
  for (const Bits* const end = rest + block.parts.parcels.rest_bits_in_use(); rest != end; ++rest) {
    const Bits old = *rest;
    is_some |= * rest = old ^ borrow;
    borrow &= ~old;
  }
  in[kBehind] = is_some;
  return borrow;
}

template <typename Block, typename Bits>
void end_laps(const Block& block, const Bits& wrapped, const LaneWords& row) {
  block.each_node(wrapped, row, [&](NodeId node, LaneWord place) {
    block.parts.parcels.end_lap(node, place.lane);
  });
}

}  // namespace flitcube::sliced
