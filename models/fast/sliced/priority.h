#pragma once

#include "models/fast/sliced/pleas.h"

// router/priority.h.
namespace flitcube::sliced {

// Says, for one meeting place, which requests give way to those of a higher virtual network.
template <typename Bits>
struct alignas(64) Precedence {
  void add(const Bits& asks, const Bits& urgent_asks, unsigned vnet) {
    for (unsigned lower = 0; lower + 1 < kMaxVnets; ++lower) {
      above[lower] |= lower < vnet ? asks : urgent_asks;
    }
  }
  // The highest network is as good as urgent.
  Bits holds_back(unsigned vnet, unsigned vnets) const {
    return vnet + 1 == vnets ? Bits{} : above[vnet];
  }

  Bits above[kMaxVnets - 1];
};

// Among the pleas of the routers, by row: at the outputs, and then at the inlets of each input.
template <typename Block>
class Ranking {
 public:
  using Bits = typename Block::Bits;

  explicit Ranking(Block& block) : block_(block), outputs_(block.shape.groups) {}

  void keep_urgent_at_outputs(Runs<Block> runs) {
    const RouterConfig& router = block_.shape.router;
    const auto each_plane = [&](auto visit) {
      for (const WayRun<Block>& run : runs) {
        for (Plea<Block>& plea : run.pleas) {
          block_.each_row([&](unsigned row) {
            visit(plea.bits[row], block_.input(run.group, row)[kUrgent], *plea.way,
                  row / router.vcs, outputs_[run.output_group]);
          });
        }
      }
    };
    for (const WayRun<Block>& run : runs) outputs_[run.output_group] = Precedence<Bits>{};
    each_plane([&](Bits& asks, const Bits& urgent, const Way& way, unsigned vnet, auto& output) {
      output.add(to_outputs(asks, way), to_outputs(asks & urgent, way), vnet);
    });
    each_plane([&](Bits& asks, const Bits& urgent, const Way& way, unsigned vnet, auto& output) {
      asks &= urgent | ~to_inputs(output.holds_back(vnet, router.vnets), way);
    });
  }

  // Of so many rows, `step` apart, whose pleas are in their planes. `first_vc` is that of `in`.
  void keep_urgent(Bits* in, unsigned rows, unsigned step, unsigned first_vc, unsigned vcs) const {
    Precedence<Bits> precedence{};
    const std::size_t planes = std::size_t{step} * block_.layout().input_planes;
    for (unsigned row = 0; row < rows; ++row) {
      const Bits* const own = in + row * planes;
      precedence.add(own[kPleads], own[kPleads] & own[kUrgent], (first_vc + row * step) / vcs);
    }
    for (unsigned row = 0; row < rows; ++row) {
      Bits* const own = in + row * planes;
      own[kPleads] &= own[kUrgent] | ~precedence.holds_back((first_vc + row * step) / vcs,
                                                            block_.shape.router.vnets);
    }
  }

 private:
  Block& block_;
  Scratch<Precedence<Bits>> outputs_;
};

// At the clock edge, where there is a starvation limit.
template <typename Bits>
void commit_rank(const PlaneShape& shape, Bits* in, const Bits& was_blocked, const Bits& has_left) {
  Bits* const waited = in + shape.layout.waited;
  count(waited, shape.layout.wait_bits, was_blocked & ~in[kUrgent], Bits{});
  for (unsigned bit = 0; bit < shape.layout.wait_bits; ++bit) waited[bit] &= ~has_left;
  in[kUrgent] = has_reached(waited, shape.router.starvation_limit);
}

}  // namespace flitcube::sliced
