#pragma once

#include "models/fast/sliced/arbiter.h"
#include "models/fast/sliced/priority.h"
#include "models/router/switch_allocator.h"

namespace flitcube::sliced {

// Who may cross: an arbiter at each output, or router/switch_allocator.h where inlets are shared.
template <typename Block>
class SwitchLogic {
 public:
  using Bits = typename Block::Bits;
  using Rows = typename Block::Rows;

  SwitchLogic(Block& block, Arbitration<Block>& arbiters)
      : block_(block),
        way_table_(block.way_table),
        arbiters_(arbiters),
        inlets_(inlets_per_input(block.shape.router)),
        shares_inlets_(block.shape.router.shares_crossbar_inputs()),
        speculates_(block.shape.router.vc_allocator == VcAllocator::kSpeculative),
        is_input_first_(block.shape.router.switch_matching == Matching::kInputFirst) {}

  // Takes those that lose out of the planes of pleas.
  void allocate(const WaysInUse<Block>& ways) {
    const bool ranks = Block::uncommon(block_.shape.router.ranks_vnets());
    if (ranks || !shares_inlets_) spread_by_row(ways);
    if (ranks) ranking_.keep_urgent_at_outputs(ways.runs());
    if (!shares_inlets_) {
      const AtOutputs<Block, false> outputs{block_.rows()};
      arbiters_.pick(way_table_.switch_outputs, ways.runs(), outputs);
      arbiters_.commit(way_table_.switch_outputs, ways.runs(), outputs);
    }
    if (ranks || !shares_inlets_) gather_by_row(ways);
    if (shares_inlets_) allocate_inlets(ways, ranks);
  }

 private:
  unsigned inlets() const { return Block::kIsGeneral ? inlets_ : 1; }
  unsigned inlet_of(unsigned row) const { return inlets() == 1 ? 0 : row % inlets(); }
  unsigned rows_of(unsigned inlet) const {
    return divide_rounding_up(block_.rows() - inlet, inlets());
  }
  bool multicasts() const { return Block::uncommon(block_.shape.router.multicast); }
  Bits& is_sure(unsigned group, unsigned inlet) const { return is_sure_[group * inlets() + inlet]; }
  template <typename Visit>
  void each_inlet(Visit visit) const {
    for (unsigned inlet = 0; inlet < std::min(inlets(), block_.rows()); ++inlet) visit(inlet);
  }

  void spread_by_row(const WaysInUse<Block>& ways) const {
    block_.each_router_group([&](unsigned group) {
      for (Plea<Block>& plea : ways.from(group)) {
        block_.each_row([&](unsigned row) {
          const Bits* const in = block_.input(group, row);
          plea.bits[row] = takers(block_, plea, row) & in[kPleads];
          if (multicasts()) plea.bits[row] |= copiers(block_, plea, row) & in[kAsidePleads];
        });
      }
    });
  }

  void gather_by_row(const WaysInUse<Block>& ways) const {
    block_.each_router_group([&](unsigned group) {
      Rows left;
      block_.each_row([&](unsigned row) { left[row] = Bits{}; });
      for (const Plea<Block>& plea : ways.from(group)) {
        block_.each_row([&](unsigned row) {
          if (!multicasts()) return void(left[row] |= plea.bits[row]);
          left[row] |= plea.bits[row] & takers(block_, plea, row);
          block_.input(group, row)[kAsidePleads] &= plea.bits[row] | ~copiers(block_, plea, row);
        });
      }
      block_.each_row([&](unsigned row) { block_.input(group, row)[kPleads] = left[row]; });
    });
  }

  void allocate_inlets(const WaysInUse<Block>& ways, bool ranks) {
    const bool ranks_ports = speculates_ && is_input_first_;
    block_.each_router_group([&](unsigned group) {
      each_inlet([&](unsigned inlet) {
        if (!ranks) return;
        ranking_.keep_urgent(block_.input(group, inlet), rows_of(inlet), inlets(), inlet,
                             block_.shape.router.vcs);
      });
      if (ranks_ports) keep_sure(group);
      for (Plea<Block>& plea : ways.from(group)) {
        for (unsigned inlet = 0; inlet < inlets(); ++inlet) plea.bits[inlet] = Bits{};
        block_.each_row([&](unsigned row) {
          plea.bits[inlet_of(row)] |= takers(block_, plea, row) & block_.input(group, row)[kPleads];
        });
      }
    });
    match(ways.runs(), ranks_ports);
    block_.each_router_group([&](unsigned group) {
      keep_matched(ways.from(group), group);
      if (speculates_ && !ranks_ports) keep_sure(group);
      each_inlet([&](unsigned inlet) {
        arbiters_.settle(way_table_.inlet_vcs, group * inlets() + inlet, rows_of(inlet),
                         [&](unsigned place) -> Bits& {
                           return block_.input(group, inlet + place * inlets())[kPleads];
                         });
      });
    });
  }

  // router/separable_allocator.h.
  void match(Runs<Block> runs, bool ranks_ports) {
    const AtOutputs<Block, true> outputs{inlets()};
    const auto pick = [&](unsigned inlet) {
      arbiters_.pick(way_table_.switch_inlets, runs, AtInlet<Block>{inlet, inlets()});
    };
    if (is_input_first_) each_inlet(pick);
    if (ranks_ports) keep_sure_ports(runs);
    arbiters_.pick(way_table_.switch_outputs, runs, outputs);
    if (!is_input_first_) each_inlet(pick);
    each_inlet([&](unsigned inlet) {
      arbiters_.commit(way_table_.switch_inlets, runs, AtInlet<Block>{inlet, inlets()});
    });
    arbiters_.commit(way_table_.switch_outputs, runs, outputs);
  }

  void keep_matched(Pleas<Block> pleas, unsigned group) const {
    Rows matched;
    block_.each_row([&](unsigned row) { matched[row] = Bits{}; });
    for (const Plea<Block>& plea : pleas) {
      block_.each_row([&](unsigned row) {
        matched[row] |= takers(block_, plea, row) & plea.bits[inlet_of(row)];
      });
    }
    block_.each_row([&](unsigned row) { block_.input(group, row)[kPleads] &= matched[row]; });
  }

  // A head that speculates gives way to a flit that is sure to go: at its inlet, and at its output.
  void keep_sure(unsigned group) {
    Rows sure;
    for (unsigned inlet = 0; inlet < inlets(); ++inlet) sure[inlet] = Bits{};
    block_.each_row([&](unsigned row) {
      const Bits* const in = block_.input(group, row);
      sure[inlet_of(row)] |= in[kPleads] & ~in[kRipe];
    });
    block_.each_row([&](unsigned row) {
      Bits* const in = block_.input(group, row);
      in[kPleads] &= ~(in[kRipe] & sure[inlet_of(row)]);
    });
    for (unsigned inlet = 0; inlet < inlets(); ++inlet) is_sure(group, inlet) = sure[inlet];
  }
  void keep_sure_ports(Runs<Block> runs) {
    const auto each_port = [&](const WayRun<Block>& run, auto visit) {
      for (Plea<Block>& plea : run.pleas) {
        each_inlet(
            [&](unsigned inlet) { visit(plea.bits[inlet], is_sure(run.group, inlet), *plea.way); });
      }
    };
    for (const WayRun<Block>& run : runs) has_sure_[run.output_group] = Bits{};
    for (const WayRun<Block>& run : runs) {
      Bits has_sure{};
      each_port(run, [&](const Bits& asks, const Bits& sure, const Way& way) {
        has_sure |= to_outputs(asks & sure, way);
      });
      has_sure_[run.output_group] |= has_sure;
    }
    for (const WayRun<Block>& run : runs) {
      each_port(run, [&](Bits& asks, const Bits& sure, const Way& way) {
        asks &= sure | ~to_inputs(has_sure_[run.output_group], way);
      });
    }
  }

  Block& block_;
  const WayTable& way_table_;
  Arbitration<Block>& arbiters_;
  Ranking<Block> ranking_{block_};
  unsigned inlets_;
  bool shares_inlets_;
  bool speculates_;
  bool is_input_first_;
  // By row of inlets, and by group of outputs.
  Scratch<Bits> is_sure_{block_.shape.rows};
  Scratch<Bits> has_sure_{block_.shape.groups};
};

}  // namespace flitcube::sliced
