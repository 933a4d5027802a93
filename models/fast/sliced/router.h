#pragma once

#include "models/fast/sliced/route_stage.h"
#include "models/fast/sliced/switch_allocator.h"
#include "models/fast/sliced/vc_allocator.h"
#include "models/fast/sliced/wires.h"

namespace flitcube::sliced {

// Counts of a cycle, spread over the words of planes.
template <typename Bits>
struct alignas(64) WaitCounts {
  Bits blocked;
  Bits starved;
};

// router/router.h, for the routers of a block. Each step is a loop over the groups that have a flit
// at any of them, or over the ways in use.
template <typename Block>
class RouterLogic {
 public:
  using Bits = typename Block::Bits;
  using Rows = typename Block::Rows;

  RouterLogic(Block& block, Arbitration<Block>& arbiters, WireLogic<Block>& wires)
      : block_(block),
        parts_(block.parts),
        shape_(block.shape),
        wires_(wires),
        vcs_(block),
        switch_(block, arbiters),
        picks_own_vc_(shape_.router.vc_allocator == VcAllocator::kCombined),
        speculates_(shape_.router.vc_allocator == VcAllocator::kSpeculative) {}

  void clock(WaitCounts<Bits>& waits) {
    each_group([&](unsigned group) { take_flits(group); });
    if (block_.awake->inputs == 0) return;
    for (const Front& head : block_.take_errands()) parts_.heads.read(block_.view, head);
    block_.heed_bars();
    ways_.clear();
    block_.each_router_group([&](unsigned group) { request(group); });
    vcs_.allocate(ways_.runs());
    switch_.allocate(ways_);
    block_.each_router_group([&](unsigned group) { note_grants(group); });
    for (const WayRun<Block>& run : ways_.runs()) cross(run);
    if (picks_own_vc_) claim();
    if (Block::kIsGeneral) each_row([&](unsigned group, unsigned row) { watch(group, row); });
    each_group([&](unsigned group) { commit(group, waits); });
    for (const Front& head : block_.take_errands())
      parts_.ledger.on_spent(head.node, head.place.lane);
    vcs_.commit(ways_.runs());
  }

 private:
  bool multicasts() const { return Block::uncommon(shape_.router.multicast); }
  template <typename Visit>
  void each_group(Visit visit) const {
    for_each_bit(block_.awake->inputs, 0, visit);
  }
  template <typename Visit>
  void each_row(Visit visit) const {
    block_.each_router_group(
        [&](unsigned group) { block_.each_row([&](unsigned row) { visit(group, row); }); });
  }

  void take_flits(unsigned group) {
    Bits all{};
    block_.each_row([&](unsigned row) {
      Bits* const in = block_.input(group, row);
      const LaneWords& places = block_.places(group, row);
      if (Block::uncommon(parts_.energy != nullptr)) {
        block_.each_node(
            in[kArrived] & block_.at_router(group), places,
            [&](NodeId node, LaneWord at) { parts_.energy->on_arrived(node, at.lane); });
      }
      const Bits has_flit = count_flits(block_, in);
      const Bits fresh = has_flit & ~in[kKnown] & block_.at_router(group);
      forget_packet(block_, in, fresh);
      block_.errands.add(fresh, places);
      all |= has_flit;
    });
    block_.awake->inputs ^= Word{!any(all)} << group;
  }

  // Bodies that have a credit plead for the crossbar, and heads may.
  void request(unsigned group) {
    Bits ripe{};
    block_.each_row([&](unsigned row) { ripe |= sort_fronts(block_, group, row); });
    const Pleas<Block> pleas = ways_.add(group);
    outlook_.look(pleas, kHasCredit);
    block_.each_row([&](unsigned row) {
      Bits* const in = block_.input(group, row);
      const auto has_credit = [&](unsigned vc) { return outlook_.seen(kHasCredit, row, vc); };
      Bits credit = of_held_vc(block_, in, has_credit);
      // A copy keeps its virtual channel.
      if (multicasts())
        credit = choose(in[kForCopy], has_credit(row - block_.first_vc(row)), credit);
      in[kPleads] = in[kBody] & credit;
      in[kStarved] = in[kBody] & ~credit;
      if (multicasts()) request_aside(pleas, in, row);
    });
    if (any(ripe)) vcs_.ask(pleas, group, outlook_);
  }

  void request_aside(Pleas<Block> pleas, Bits* in, unsigned row) const {
    Bits credit{};
    for (const Plea<Block>& plea : pleas) {
      const Bits* const out = block_.output(plea.way->output_group, row);
      credit |= copiers(block_, plea, row) & to_inputs(out[kHasCredit], *plea.way);
    }
    in[kAsidePleads] = in[kAside] & credit;
    in[kAsideStarved] = in[kAside] & ~credit;
  }

  // A head that speculates wastes its turn if it has won no channel, or a full one.
  void note_grants(unsigned group) const {
    block_.each_row([&](unsigned row) {
      Bits* const in = block_.input(group, row);
      in[kGranted] =
          speculates_ ? in[kPleads] & (~in[kRipe] | (in[kConnected] & ~in[kStarved])) : in[kPleads];
      if (!multicasts()) return;
      in[kCopyGranted] = in[kAsidePleads] | (in[kGranted] & in[kForCopy]);
      in[kGranted] &= ~in[kForCopy];
    });
  }

  // router/crossbar.h.
  void cross(const WayRun<Block>& run) {
    Rows sent;
    block_.each_output_row([&](unsigned row) { sent[row] = Bits{}; });
    Bits all_tails{};
    Bits all_voids{};
    for (const Plea<Block>& plea : run.pleas) {
      Rows on_way;
      block_.each_output_row([&](unsigned row) { on_way[row] = Bits{}; });
      Bits tails{};
      Bits voids{};
      block_.each_row([&](unsigned row) {
        Bits* const in = block_.input(run.group, row);
        Bits bits = plea.wants[row] & in[kGranted];
        Bits copies{};
        if (multicasts()) {
          bits &= ~copiers(block_, plea, row);
          on_way[row] |= copies = copiers(block_, plea, row) & in[kCopyGranted];
          voids |= copies & in[kDrops];
          in[kCopies] &= ~copies | in[kBehind];
        }
        if (Block::kIsGeneral && !any(bits | copies)) return;
        const Bits ends = (bits | copies) & ~in[kBehind];
        tails |= ends;
        voids |= bits & in[kSpent];
        block_.each_vc([&](unsigned vc) {
          on_way[block_.first_vc(row) + vc] |= bits & in[block_.layout().vc + vc];
        });
        plea.wants[row] &= ~ends;
      });
      block_.each_output_row(
          [&](unsigned row) { sent[row] |= to_outputs(on_way[row], *plea.way); });
      all_tails |= to_outputs(tails, *plea.way);
      all_voids |= to_outputs(voids, *plea.way);
    }
    block_.each_output_row(
        [&](unsigned row) { block_.output(run.output_group, row)[kCharged] |= sent[row]; });
    block_.outflows[run.output_group].tails |= all_tails;
    block_.outflows[run.output_group].voids |= all_voids;
    block_.sending |= Word{1} << run.output_group;
  }

  // Under the combined allocator, a head has its virtual channel once it has crossed.
  void claim() {
    each_row([&](unsigned group, unsigned row) {
      const Bits* const in = block_.input(group, row);
      const Bits crossed = multicasts() ? in[kGranted] | in[kCopyGranted] : in[kGranted];
      block_.errands.add(crossed & in[kRipe], block_.places(group, row));
    });
    Heads& heads = parts_.heads;
    for (const Front& head :
         block_.take_claims([&](const Front& one) { return heads.port_of(one); })) {
      heads.claim(head);
    }
  }

  void watch(unsigned group, unsigned row) {
    const Bits* const in = block_.input(group, row);
    const LaneWords& places = block_.places(group, row);
    if (parts_.ledger.watches_flits()) {
      block_.each_node(in[kGranted] & ~in[kSpent], places, [&](NodeId node, LaneWord at) {
        parts_.ledger.on_sent(node, at.lane, parts_.parcels.queue(node, at.lane).output_lane);
      });
    }
    if (!multicasts()) return;
    block_.each_node(in[kCopyGranted], places,
                     [&](NodeId node, LaneWord at) { parts_.heads.on_copied(node, at.lane); });
  }

  void commit(unsigned group, WaitCounts<Bits>& waits) {
    Rows popped;
    Rows wrapped;
    Bits any_popped{};
    Bits any_odd{};
    block_.each_row([&](unsigned row) {
      Bits* const in = block_.input(group, row);
      popped[row] = std::exchange(in[kTaken], Bits{});
      if (group < shape_.router_groups) {
        const Fates<Bits> fates = commit_route(block_, in);
        add_count(waits.blocked, fates.blocked);
        add_count(waits.starved, fates.starved);
        if (parts_.ledger.counts_by_lane()) count_by_lane(block_.places(group, row), fates);
        if (Block::uncommon(parts_.energy != nullptr)) {
          block_.each_node(fates.leaves, block_.places(group, row), [&](NodeId node, LaneWord at) {
            parts_.energy->on_popped(node, at.lane);
          });
        }
        popped[row] |= fates.leaves;
      }
      any_popped |= in[kPopped] = popped[row];
      wrapped[row] = count_off(block_, in, popped[row]);
      any_odd |= wrapped[row] | (in[kSpent] & popped[row]);
    });
    if (any(any_odd)) {
      block_.each_row([&](unsigned row) {
        Bits& spent = block_.input(group, row)[kSpent];
        block_.errands.add(spent & popped[row], block_.places(group, row));
        spent &= ~popped[row];
        end_laps(block_, wrapped[row], block_.places(group, row));
      });
    }
    wires_.send_credits(group, popped, any_popped);
  }

  void count_by_lane(const LaneWords& row, const Fates<Bits>& fates) {
    const auto waits = [&](NodeId node, LaneWord place) -> LaneWaits& {
      return parts_.ledger.waits(parts_.parcels.id_of(node, place.lane));
    };
    block_.each_node(fates.blocked, row,
                     [&](NodeId node, LaneWord at) { ++waits(node, at).blocked; });
    block_.each_node(fates.starved, row,
                     [&](NodeId node, LaneWord at) { ++waits(node, at).starved; });
  }

  Block& block_;
  Machinery& parts_;
  const PlaneShape& shape_;
  WireLogic<Block>& wires_;
  VcLogic<Block> vcs_;
  SwitchLogic<Block> switch_;
  bool picks_own_vc_;
  bool speculates_;
  WaysInUse<Block> ways_{block_};
  Outlook<Block> outlook_{block_};
};

}  // namespace flitcube::sliced
