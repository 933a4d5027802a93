#pragma once

#include <utility>

#include "models/fast/sliced/pleas.h"
#include "models/fast/sliced/vc_picker.h"
#include "models/router/vc_picker.h"

namespace flitcube::sliced {

// How the heads of a block come by a virtual channel. Under the combined allocator each pleads for
// the crossbar with one of its choice. The others are router/vc_allocator.h: the planes find the
// heads that have anything to ask for, and which of them have rivals, and VcMatcher does the rest.
template <typename Block>
class VcLogic {
 public:
  using Bits = typename Block::Bits;
  using Rows = typename Block::Rows;

  explicit VcLogic(Block& block)
      : block_(block),
        shape_(block.shape),
        is_combined_(shape_.router.vc_allocator == VcAllocator::kCombined),
        speculates_(shape_.router.vc_allocator == VcAllocator::kSpeculative),
        reserves_(shape_.router.heads_reserve_vcs()),
        takes_any_free_(!is_combined_ && credits_to_take_vc(shape_.router, 1) == 0) {}

  // For the ripe heads of a group, which has seen where there are credits.
  void ask(Pleas<Block> pleas, unsigned group, Outlook<Block>& outlook) {
    const bool meets_reserved = block_.awake->reserved != 0;
    Word planes =
        1U << kHeld | (is_combined_ ? 1U << kDrained : 0) | Word{meets_reserved} << kReserved;
    planes |= shape_.room_plane == kCredits ? ((Word{1} << shape_.count_bits) - 1) << kCredits
                                            : 1U << shape_.room_plane;
    for_each_bit(planes & ~(1U << kHasCredit), 0,
                 [&](unsigned plane) { outlook.look(pleas, plane); });
    block_.each_row([&](unsigned row) {
      Bits* const in = block_.input(group, row);
      if (Block::kIsGeneral && !any(in[kRipe])) return void(in[kHasOption] = Bits{});
      is_combined_ ? pick(in, row, outlook, meets_reserved) : mark(in, row, outlook);
    });
    asking_ |= Word{1} << group;
  }

  // Once all groups have asked.
  void allocate(Runs<Block> runs) {
    const Word asking = std::exchange(asking_, 0);
    if (is_combined_ || asking == 0) return;
    find_rivals(runs, asking);
    VcMatcher& matcher = block_.parts.matcher;
    const unsigned marks = block_.layout().marks;
    const std::span<Front> alone = block_.take(
        block_.errands, [&](Front& head) { matcher.aim(head, block_.vcs_of(head, marks)); });
    const std::span<Front> rivals = block_.take(
        contests_, [&](Front& head) { matcher.request(head, block_.vcs_of(head, marks)); });
    // No head is in both lists, so the first has room for the winners of the second.
    Front* end = alone.data() + alone.size();
    for (const Front& rival : rivals) {
      *end = rival;
      end += matcher.accept(*end) ? 1 : 0;
    }
    for (const Front& winner : std::span(alone.data(), end)) matcher.win(block_.view, winner);
  }

  // router/reservations.h, at the clock edge.
  void commit(Runs<Block> runs) {
    if (!reserves_) return;
    for_each_bit(std::exchange(block_.awake->reserved, 0), 0, [&](unsigned group) {
      block_.each_output_row([&](unsigned row) { block_.output(group, row)[kReserved] = Bits{}; });
    });
    for (const WayRun<Block>& run : runs) {
      Bits all{};
      block_.each_row([&](unsigned row) { all |= block_.input(run.group, row)[kReserving]; });
      if (any(all)) reserve(run);
    }
  }

 private:
  struct alignas(64) Rivalry {
    void add(const Bits& asks) {
      many |= some & asks;
      some |= asks;
    }

    Bits some;
    Bits many;
  };

  // Where heads find a virtual channel free, and with room.
  struct alignas(64) Finds {
    Bits free;
    Bits room;
  };

  // Adds to `any_vc`. A copy keeps its virtual channel.
  Finds find(const Bits* in, unsigned row, unsigned vc, const Outlook<Block>& outlook,
             Finds& any_vc) const {
    const auto seen = [&](unsigned plane) { return outlook.seen(plane, row, vc); };
    Bits barred = in[block_.layout().barred + vc];
    if (Block::uncommon(shape_.router.multicast)) {
      barred = block_.first_vc(row) + vc == row ? barred & ~in[kForCopy] : barred | in[kForCopy];
    }
    const Bits free = in[kRipe] & ~barred & ~seen(kHeld);
    const Bits room = free & has_room(block_, in, seen);
    any_vc.free |= free;
    any_vc.room |= room;
    return {free, room};
  }

  void pick(Bits* in, unsigned row, const Outlook<Block>& outlook, bool meets_reserved) const {
    const RowLayout& layout = block_.layout();
    Finds any_vc{};
    Rows picks;
    const Bits asks = pick_vc(block_, in[kRipe], picks, [&](unsigned vc, Bits& is_preferred) {
      const Bits room = find(in, row, vc, outlook, any_vc).room;
      is_preferred = outlook.seen(kDrained, row, vc);
      if (!meets_reserved) return room;
      return room & (~outlook.seen(kReserved, row, vc) | (in[layout.marks + vc] & in[kReserving]));
    });
    block_.each_vc(
        [&](unsigned vc) { in[layout.vc + vc] = (in[layout.vc + vc] & ~asks) | picks[vc]; });
    in[kPleads] |= asks;
    in[kStarved] |= any_vc.free & ~any_vc.room;
    if (!reserves_) return;
    // A head that has lost, and now finds no channel, reserves the one that it had picked.
    const Bits reserves = in[kRipe] & in[kLost] & ~asks;
    in[kLost] = choose(in[kRipe], asks, in[kLost]);
    if (layout.adaptive_links != 0) in[kLost] &= ~in[kAdaptive];
    block_.each_vc([&](unsigned vc) {
      in[layout.marks + vc] =
          (in[layout.marks + vc] & in[kReserving]) | (reserves & in[layout.vc + vc]);
    });
    in[kReserving] |= reserves;
  }

  void mark(Bits* in, unsigned row, const Outlook<Block>& outlook) const {
    Finds any_vc{};
    block_.each_vc([&](unsigned vc) {
      const Finds finds = find(in, row, vc, outlook, any_vc);
      in[block_.layout().marks + vc] = takes_any_free_ ? finds.free : finds.room;
      in[block_.layout().vc + vc] &= ~in[kRipe];
    });
    in[kHasOption] = takes_any_free_ ? any_vc.free : any_vc.room;
    if (!takes_any_free_) in[kStarved] |= any_vc.free & ~any_vc.room;
    if (speculates_) in[kPleads] |= any_vc.room;
  }

  // Leaves the heads that are alone at their outputs as errands, and the others as contests.
  void find_rivals(Runs<Block> runs, Word asking) {
    for (const WayRun<Block>& run : runs) rivalries_[run.output_group] = Rivalry{};
    for (const WayRun<Block>& run : runs) {
      if ((asking >> run.group & 1) == 0) continue;
      Rivalry all{rivalries_[run.output_group].some, rivalries_[run.output_group].many};
      for (const Plea<Block>& plea : run.pleas) {
        Rivalry of_way{};
        block_.each_row([&](unsigned row) {
          of_way.add(takers(block_, plea, row) & block_.input(run.group, row)[kHasOption]);
        });
        all.add(to_outputs(of_way.some, *plea.way));
        all.many |= to_outputs(of_way.many, *plea.way);
      }
      rivalries_[run.output_group].some = all.some;
      rivalries_[run.output_group].many = all.many;
    }
    for (const WayRun<Block>& run : runs) {
      if ((asking >> run.group & 1) == 0) continue;
      Rows takes;
      Rows has_rival;
      block_.each_row([&](unsigned row) { takes[row] = has_rival[row] = Bits{}; });
      for (const Plea<Block>& plea : run.pleas) {
        const Bits many = to_inputs(rivalries_[run.output_group].many, *plea.way);
        block_.each_row([&](unsigned row) {
          takes[row] |= takers(block_, plea, row);
          has_rival[row] |= takers(block_, plea, row) & many;
        });
      }
      block_.each_row([&](unsigned row) {
        const Bits asks = takes[row] & block_.input(run.group, row)[kHasOption];
        block_.errands.add(asks & ~has_rival[row], block_.places(run.group, row));
        contests_.add(asks & has_rival[row], block_.places(run.group, row));
      });
    }
  }

  void reserve(const WayRun<Block>& run) const {
    Rows reserved;
    block_.each_output_row([&](unsigned row) { reserved[row] = Bits{}; });
    for (const Plea<Block>& plea : run.pleas) {
      Rows on_way;
      block_.each_output_row([&](unsigned row) { on_way[row] = Bits{}; });
      block_.each_row([&](unsigned row) {
        const Bits* const in = block_.input(run.group, row);
        const Bits heads = takers(block_, plea, row) & in[kRipe] & in[kReserving];
        if (Block::kIsGeneral && !any(heads)) return;
        block_.each_vc([&](unsigned vc) {
          on_way[block_.first_vc(row) + vc] |= heads & in[block_.layout().marks + vc];
        });
      });
      block_.each_output_row(
          [&](unsigned row) { reserved[row] |= to_outputs(on_way[row], *plea.way); });
    }
    block_.each_output_row(
        [&](unsigned row) { block_.output(run.output_group, row)[kReserved] |= reserved[row]; });
    block_.awake->reserved |= Word{1} << run.output_group;
  }

  Block& block_;
  const PlaneShape& shape_;
  bool is_combined_;
  bool speculates_;
  bool reserves_;
  bool takes_any_free_;
  // Of this cycle: the groups that have a ripe head, and by group of outputs who wants them.
  Word asking_ = 0;
  Scratch<Rivalry> rivalries_{shape_.groups};
  Errands<Bits> contests_{shape_};
};

}  // namespace flitcube::sliced
