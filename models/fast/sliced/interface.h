#pragma once

#include "models/fast/sliced/arbiter.h"
#include "models/fast/sliced/route_stage.h"

namespace flitcube::sliced {

// node/network_interface.h, for the interfaces of a block. The sinks share rows with the routers'
// inputs, so RouterLogic counts their flits and returns their credits.
template <typename Block>
class InterfaceLogic {
 public:
  using Bits = typename Block::Bits;
  using Rows = typename Block::Rows;

  InterfaceLogic(Block& block, Arbitration<Block>& arbiters)
      : block_(block),
        parts_(block.parts),
        shape_(block.shape),
        arbiters_(arbiters),
        takes_turns_(parts_.context.config.node.inject_choice == InjectChoice::kInTurn) {}

  // node/receive_dma.h. Adds the flits taken.
  void receive(Bits& flits) {
    Sinks& sinks = parts_.sinks;
    Word groups = 0;
    const unsigned first_group = shape_.first_sink_group;
    for_each_bit(block_.awake->inputs >> first_group, first_group, [&](unsigned group) {
      Bits all{};
      block_.each_row([&](unsigned row) {
        Bits* const in = block_.input(group, row);
        const Bits taken = Block::uncommon(sinks.can_stall())
                               ? not_stalled(group, row)
                               : in[kArrived] & ~block_.at_router(group);
        all |= in[kTaken] = taken;
        add_count(flits, taken);
        block_.errands.add(taken & ~in[kKnown], block_.places(group, row));
        in[kKnown] |= taken;
      });
      groups |= Word{any(all)} << group;
    });
    if (groups == 0) return;
    for (const Front& head : block_.take_errands()) sinks.read(block_.view, head);
    for_each_bit(groups, 0, [&](unsigned group) {
      block_.each_row([&](unsigned row) {
        Bits* const in = block_.input(group, row);
        watch(in, in[kTaken], block_.places(group, row), sinks);
      });
    });
    for (const Front& tail : block_.take_errands()) sinks.on_tail(tail.node, tail.place.lane);
  }

  // node/injector.h. Adds the flits sent.
  void send(Bits& flits) {
    SourceQueues& sources = parts_.sources;
    const Word awake = block_.awake->sources;
    if (awake == 0) return;
    for_each_bit(awake, 0, [&](unsigned source) {
      Bits* const in = input(source);
      const Bits fresh = in[kHasFlit] & ~in[kKnown];
      forget_packet(block_, in, fresh);
      block_.errands.add(fresh, places(source));
      block_.awake->sources ^= Word{!any(in[kHasFlit])} << source;
    });
    for (const Front& head : block_.take_errands()) sources.read(block_.view, head);
    block_.heed_bars();
    const auto each_source = [&](auto visit) { for_each_bit(block_.awake->sources, 0, visit); };
    each_source([&](unsigned source) { request(source); });
    if (vnets() > 1) arbitrate(awake);
    each_source([&](unsigned source) { inject(source, flits); });
    const auto own_channel = [&](const Front& head) {
      return shape_.facts[head.place.lane].channel;
    };
    for (const Front& head : block_.take_claims(own_channel)) sources.claim(head);
    each_source([&](unsigned source) {
      Bits* const in = input(source);
      watch(in, in[kPleads], places(source), sources);
      end_laps(block_, count_off(block_, in, std::exchange(in[kPleads], Bits{})), places(source));
    });
    for (const Front& tail : block_.take_errands()) sources.on_tail(block_.view, tail);
  }

 private:
  unsigned vnets() const { return Block::kIsGeneral ? shape_.router.vnets : 1; }
  Bits* input(unsigned source) const { return block_.input(shape_.groups, source); }
  const LaneWords& places(unsigned source) const { return block_.places(shape_.groups, source); }
  unsigned group_of(unsigned source) const { return shape_.first_sink_group + source / vnets(); }
  Bits* output(unsigned source, unsigned vc) const {
    return block_.output(group_of(source), source % vnets() * shape_.router.vcs + vc);
  }

  // Without stalls, a sink takes each flit as it comes.
  Bits not_stalled(unsigned group, unsigned row) const {
    const Bits* const in = block_.input(group, row);
    alignas(64) Bits taken{};
    const Bits may_have_flit = (in[kArrived] | in[kHasFlit]) & ~block_.at_router(group);
    for_each_of(may_have_flit, [&](unsigned word, unsigned bit) {
      const NodeId node = block_.view.first_node + bit;
      const unsigned lane = block_.places(group, row)[word].lane;
      if (parts_.planes.flits(node, lane) == 0) return;
      parts_.clock.note_activity();
      words_of(taken)[word] |= Word{!parts_.sinks.stalls(node, lane)} << bit;
    });
    return taken;
  }

  // Leaves the tails as errands.
  template <typename Dmas>
  void watch(Bits* in, const Bits& popped, const LaneWords& row, Dmas& dmas) {
    block_.each_node(popped & in[kWatched], row,
                     [&](NodeId node, LaneWord place) { dmas.on_flit(node, place.lane); });
    const Bits tails = popped & ~in[kBehind];
    in[kWatched] &= ~tails;
    block_.errands.add(tails, row);
  }

  // node/send_dma.h. Where heads take turns, mark n says that the last took channel n or a higher.
  void request(unsigned source) {
    const RowLayout& layout = block_.layout();
    Bits* const in = input(source);
    const Bits heads = in[kHasFlit] & ~in[kConnected];
    const Bits credit =
        of_held_vc(block_, in, [&](unsigned vc) { return output(source, vc)[kHasCredit]; });
    Rows picks;
    const Bits has_pick = pick_vc(block_, heads, picks, [&](unsigned vc, Bits& is_preferred) {
      const Bits* const out = output(source, vc);
      is_preferred = !takes_turns_ ? out[kDrained] : vc == 0 ? Bits{} : ~in[layout.marks + vc];
      return ~in[layout.barred + vc] &
             has_room(block_, in, [out](unsigned plane) { return out[plane]; });
    });
    block_.each_vc(
        [&](unsigned vc) { in[layout.vc + vc] = choose(heads, picks[vc], in[layout.vc + vc]); });
    in[kPleads] = (in[kConnected] & ~in[kAwaitsAck] & credit) | (heads & has_pick);
  }

  void arbitrate(Word awake) {
    for (unsigned first = 0; awake >> first != 0; first += vnets()) {
      if ((awake >> first) % (1U << vnets()) == 0) continue;
      Rows asked;
      for (unsigned vnet = 0; vnet < vnets(); ++vnet) asked[vnet] = input(first + vnet)[kPleads];
      if (shape_.router.ranks_vnets()) ranking_.keep_urgent(input(first), vnets(), 1, 0, 1);
      arbiters_.settle(block_.way_table.injectors, group_of(first), vnets(),
                       [&](unsigned vnet) -> Bits& { return input(first + vnet)[kPleads]; });
      for (unsigned vnet = 0; vnet < vnets() && shape_.layout.wait_bits != 0; ++vnet) {
        commit_rank(shape_, input(first + vnet), asked[vnet], input(first + vnet)[kPleads]);
      }
    }
  }

  void inject(unsigned source, Bits& flits) {
    const RowLayout& layout = block_.layout();
    Bits* const in = input(source);
    const Bits granted = in[kPleads];
    if (!any(granted)) return;
    parts_.clock.note_activity();
    add_count(flits, granted);
    const Bits heads = granted & ~in[kConnected];
    in[kConnected] = choose(granted, in[kBehind], in[kConnected]);
    block_.outflows[group_of(source)].tails |= granted & ~in[kBehind];
    block_.sending |= Word{1} << group_of(source);
    block_.errands.add(heads, places(source));
    Bits below{};
    block_.each_vc([&](unsigned vc) {
      const Bits sent = granted & in[layout.vc + vc];
      output(source, vc)[kCharged] |= sent;
      if (takes_turns_) in[layout.marks + vc] = choose(heads, ~below, in[layout.marks + vc]);
      below |= sent;
    });
  }

  Block& block_;
  Machinery& parts_;
  const PlaneShape& shape_;
  Arbitration<Block>& arbiters_;
  Ranking<Block> ranking_{block_};
  bool takes_turns_;
};

}  // namespace flitcube::sliced
