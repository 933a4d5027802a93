#pragma once

#include "models/fast/sliced/block.h"

// router/vc_picker.h and router/way_picker.h. Virtual channels count from the first of the inputs'
// virtual network.
namespace flitcube::sliced {

// Where outputs have the credits that the heads of `in` need to leave. `seen` gives each of their
// planes.
template <typename Block, typename Bits, typename Seen>
Bits has_room(const Block& block, const Bits* in, Seen seen) {
  const PlaneShape& shape = block.shape;
  if (!Block::uncommon(shape.room_plane == kCredits)) return seen(shape.room_plane);
  return exceeds([&](unsigned bit) { return seen(kCredits + bit); }, in + shape.layout.rest,
                 shape.count_bits);
}

// Of the channel that each packet holds.
template <typename Block, typename Bits, typename OfVc>
Bits of_held_vc(const Block& block, const Bits* in, OfVc of_vc) {
  Bits held{};
  block.each_vc([&](unsigned vc) { held |= in[block.layout().vc + vc] & of_vc(vc); });
  return held;
}

// Picks for each head the lowest usable channel that it prefers, or else the lowest. `options`
// tells both of each channel. Returns where there is one.
template <typename Block, typename Bits, typename Options>
Bits pick_vc(Block& block, const Bits& heads, typename Block::Rows& picks, Options options) {
  typename Block::Rows lowest;
  Bits has_any{};
  Bits has_best{};
  block.each_vc([&](unsigned vc) {
    Bits is_preferred;
    const Bits usable = options(vc, is_preferred);
    lowest[vc] = usable & ~has_any;
    picks[vc] = usable & is_preferred & ~has_best;
    has_any |= usable;
    has_best |= picks[vc];
  });
  block.each_vc([&](unsigned vc) { picks[vc] |= lowest[vc] & ~has_best; });
  if (Block::uncommon(block.vcs_in_use < block.shape.router.vcs) &&
      any(heads & picks[block.vcs_in_use - 1])) {
    block.next_vcs_in_use = block.vcs_in_use + 1;
  }
  return has_any;
}

// Where an adaptive head could take a virtual channel of a link.
template <typename Block, typename Bits>
Bits is_open(const Block& block, const Bits* in, unsigned link, unsigned any_vc) {
  const Bits* const out = block.output(link / kGroupChannels, any_vc);
  const auto seen = [&](unsigned plane) {
    return shuffled(out[plane], kSpreads[link % kGroupChannels]);
  };
  const Bits room =
      block.shape.router.buffers_whole_packets() ? has_room(block, in, seen) : seen(kDrained);
  return room & ~seen(kHeld) & ~seen(kReserved);
}

// Of `heads`, those that are `taken` want the link.
template <typename Block, typename Bits>
void set_way(const Block& block, unsigned group, unsigned row, unsigned link, const Bits& heads,
             const Bits& taken) {
  for (unsigned word = 0; word < kGroupChannels; ++word) {
    if (words_of(heads)[word] == 0) continue;
    const unsigned way = block.way_table.way_of(group * kGroupChannels + word, link);
    Word& wants = words_of(block.planes[block.way_table.ways[way].first_wants + row])[word];
    wants = choose(words_of(heads)[word], words_of(taken)[word], wants);
    block.view.ways.insert_if(way, wants != 0);
  }
}

// Sets the way of each adaptive head, and bars the channels that it may not take there: the lowest
// link whose adaptive channels are all open, or else the lowest with any, or else the escape.
template <typename Block, typename Bits>
void pick_way(const Block& block, unsigned group, unsigned row, const Bits& heads) {
  const PlaneShape& shape = block.shape;
  const RowLayout& layout = shape.layout;
  const unsigned escape = block.first_vc(row);
  Bits* const in = block.input(group, row);
  alignas(64) Bits all_open[kMaxPorts];
  alignas(64) Bits any_open[kMaxPorts];
  Bits has_all{};
  Bits has_any{};
  for (unsigned link = 0; link < shape.links; ++link) {
    const Bits may = heads & in[layout.open_links + link];
    all_open[link] = may;
    any_open[link] = Bits{};
    for (unsigned vc = 1; vc < shape.router.vcs && any(may); ++vc) {
      const Bits open = may & is_open(block, in, link, escape + vc);
      all_open[link] &= open;
      any_open[link] |= open;
    }
    has_all |= all_open[link];
    has_any |= any_open[link];
  }
  in[layout.barred] = choose(heads, has_any | in[kNoEscape], in[layout.barred]);
  Bits undecided = heads;
  for (unsigned link = 0; link < shape.links; ++link) {
    const Bits may = heads & in[layout.open_links + link];
    const Bits taken =
        undecided & (all_open[link] | (any_open[link] & ~has_all) | (may & ~has_any));
    undecided &= ~taken;
    in[layout.way + link] = taken;
    if (any(may)) set_way(block, group, row, link, may, taken);
    for (unsigned vc = 1; vc < shape.router.vcs && any(taken); ++vc) {
      in[layout.barred + vc] =
          choose(taken, ~is_open(block, in, link, escape + vc), in[layout.barred + vc]);
    }
  }
}

}  // namespace flitcube::sliced
