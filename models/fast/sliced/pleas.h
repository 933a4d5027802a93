#pragma once

#include <span>

#include "models/fast/sliced/block.h"

// The ways that the fronts of a block want, in a cycle. The lists do not shrink as pleas fail,
// since a processor is quickest when every loop is as long as it was last time.
namespace flitcube::sliced {

// Between the words of a way's inputs and those of its outputs.
template <typename Bits>
Bits to_outputs(const Bits& bits, const Way& way) {
  return shuffled(bits, *way.there);
}
template <typename Bits>
Bits to_inputs(const Bits& bits, const Way& way) {
  return shuffled(bits, *way.back);
}

template <typename Block>
struct Plea {
  // Those that ask for the way, by row or by inlet. An arbiter also notes where each is the lowest.
  typename Block::Rows bits;
  typename Block::Rows lowest;
  const Way* way;
  // By row.
  typename Block::Bits* wants;
};
template <typename Block>
using Pleas = std::span<Plea<Block>>;

// The pleas from one group to one group. What they add up to can stay in registers.
template <typename Block>
struct WayRun {
  Pleas<Block> pleas;
  unsigned group;
  unsigned output_group;
};
template <typename Block>
using Runs = std::span<const WayRun<Block>>;

// Of the packets that want a way, those that want it for their copy.
template <typename Block, typename Bits = typename Block::Bits>
Bits copiers(const Block& block, const Plea<Block>& plea, unsigned row) {
  return plea.wants[row] & as_bits<Bits>(plea.way->ejects) &
         block.input(plea.way->group, row)[kCopies];
}

// Those whose route stage is at work on a way.
template <typename Block, typename Bits = typename Block::Bits>
Bits takers(const Block& block, const Plea<Block>& plea, unsigned row) {
  if (!Block::uncommon(block.shape.router.multicast)) return plea.wants[row];
  return plea.wants[row] &
         ~(copiers(block, plea, row) ^ block.input(plea.way->group, row)[kForCopy]);
}

template <typename Block>
class WaysInUse {
 public:
  using Bits = typename Block::Bits;

  explicit WaysInUse(Block& block) : block_(block) {}

  void clear() {
    pleas_end_ = pleas_.data();
    runs_end_ = runs_.data();
  }

  // Those from a group, after all from lower ones.
  Pleas<Block> add(unsigned group) {
    const WayTable& way_table = block_.way_table;
    Plea<Block>* const first = pleas_end_;
    Plea<Block>* end = first;
    const unsigned groups = block_.shape.router_groups;
    // A small router keeps its idle ways for a while, so that its loops keep their lengths.
    constexpr unsigned kTicksKept = 64;
    const bool keeps_idle = groups == 1 && block_.parts.clock.tick % kTicksKept != 0;
    for (unsigned output_group = groups; output_group-- > 0;) {
      Plea<Block>* const start = end;
      const unsigned first_way = way_table.first_way(group, output_group);
      block_.view.ways.filter_few(first_way, way_table.ways_a_run(), [&](unsigned number) {
        end->way = &way_table.ways[number];
        end->wants = block_.planes + end->way->first_wants;
        const bool stays = keeps_idle || is_wanted(*end);
        end += stays ? 1 : 0;
        return stays;
      });
      *runs_end_ = {{start, end}, group, output_group};
      runs_end_ += end != start ? 1 : 0;
    }
    pleas_end_ = end;
    return by_group_[group] = {first, end};
  }

  Runs<Block> runs() const { return {runs_.data(), runs_end_}; }
  Pleas<Block> from(unsigned group) const { return by_group_[group]; }

 private:
  bool is_wanted(const Plea<Block>& plea) const {
    Bits wanted{};
    block_.each_row([&](unsigned row) { wanted |= plea.wants[row]; });
    return any(wanted);
  }

  Block& block_;
  Scratch<Plea<Block>> pleas_{block_.way_table.ways.size()};
  Scratch<WayRun<Block>> runs_{block_.shape.groups * block_.shape.groups + 1};
  Scratch<Pleas<Block>> by_group_{block_.shape.groups};
  Plea<Block>* pleas_end_ = nullptr;
  WayRun<Block>* runs_end_ = nullptr;
};

// What the fronts of one group see of the outputs that they want.
template <typename Block>
class Outlook {
 public:
  using Bits = typename Block::Bits;
  using Rows = typename Block::Rows;

  explicit Outlook(Block& block) : block_(block) {}

  // Of the virtual channels of the row's own network.
  const Bits& seen(unsigned plane, unsigned row, unsigned vc) const {
    return seen_[plane * block_.all_vcs() + row][vc];
  }

  void look(Pleas<Block> pleas, unsigned plane) {
    Rows* const kept = &seen_[plane * block_.all_vcs()];
    // Common routers have the registers for all of it.
    Rows in_registers[Block::kIsGeneral ? 1 : sizeof(Rows) / sizeof(Bits)];
    Rows* const all = Block::kIsGeneral ? kept : in_registers;
    block_.each_row(
        [&](unsigned row) { block_.each_vc([&](unsigned vc) { all[row][vc] = Bits{}; }); });
    for (const Plea<Block>& plea : pleas) {
      Rows of_way;
      block_.each_output_row([&](unsigned row) {
        of_way[row] = to_inputs(block_.output(plea.way->output_group, row)[plane], *plea.way);
      });
      block_.each_row([&](unsigned row) {
        const Bits fronts = takers(block_, plea, row);
        if (Block::kIsGeneral && !any(fronts)) return;
        block_.each_vc(
            [&](unsigned vc) { all[row][vc] |= fronts & of_way[block_.first_vc(row) + vc]; });
      });
    }
    if (Block::kIsGeneral) return;
    block_.each_row(
        [&](unsigned row) { block_.each_vc([&](unsigned vc) { kept[row][vc] = all[row][vc]; }); });
  }

 private:
  Block& block_;
  // By plane and row.
  Scratch<Rows> seen_{block_.shape.layout.output_planes * block_.shape.all_vcs};
};

}  // namespace flitcube::sliced
