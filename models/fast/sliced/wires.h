#pragma once

#include <bit>
#include <utility>

#include "models/fast/sliced/block.h"

namespace flitcube::sliced {

// Links and local channels: node/link.h.
template <typename Block>
class WireLogic {
 public:
  using Bits = typename Block::Bits;
  using Rows = typename Block::Rows;

  explicit WireLogic(Block& block) : block_(block), parts_(block.parts) {}

  // router/output_state.h, for the outputs that were given a flit. Adds those that make a hop.
  void send_flits(Bits& hops) {
    for_each_bit(std::exchange(block_.sending, 0), 0, [&](unsigned group) {
      const Bits tails = std::exchange(block_.outflows[group].tails, Bits{});
      const Bits voids = std::exchange(block_.outflows[group].voids, Bits{});
      Rows sent;
      Bits all{};
      block_.each_output_row([&](unsigned row) {
        Bits* const out = block_.output(group, row);
        out[kHeld] = choose(out[kCharged], ~tails, out[kHeld]);
        all |= sent[row] = out[kCharged] &= ~voids;
      });
      if (!any(all)) return;
      block_.awake->outputs |= Word{1} << group;
      add_count(hops,
                all & as_bits<Bits>(parts_.links.flits.bundles.fan(block_.number, group).hops));
      put_on_wires<true>(group, sent, all);
    });
  }

  // `all` is where any row has popped a flit.
  void send_credits(unsigned group, const Rows& popped, const Bits& all) {
    if (!any(all)) return;
    parts_.clock.note_activity();
    put_on_wires<false>(group, popped, all);
  }

  // Brings all that can be used in the next tick.
  void carry() {
    take_off_wires(parts_.links.flits, &Wakeful::inputs, kArrived, block_.layout().input_planes);
    take_off_wires(parts_.links.credits, &Wakeful::outputs, block_.shape.outputs + kRefunded,
                   block_.layout().output_planes);
  }

 private:
  template <bool kFlits>
  void put_on_wires(unsigned group, const Rows& rows, Bits all) {
    // An irregular network has many more, and only those in use are looked up.
    constexpr std::size_t kFewBundles = 12;
    WireWay& way = kFlits ? parts_.links.flits : parts_.links.credits;
    const Fan& fan = way.bundles.fan(block_.number, group);
    const bool are_few = fan.bundles.size() <= kFewBundles;
    const unsigned count = kFlits ? block_.output_rows() : block_.rows();
    all &= as_bits<Bits>(fan.wired);
    for (const Bundle* next = fan.bundles.data(); any(all); ++next) {
      const Bundle& bundle = are_few ? *next : bundle_of_any(way, group, all);
      const Bits mask = as_bits<Bits>(bundle.mask);
      if (!any(all & mask)) continue;
      all &= ~mask;
      if (bundle.course.is_odd) [[unlikely]] {
        Block::each(count, [&](unsigned row) {
          block_.each_node(
              rows[row] & mask, block_.places(group, row),
              [&](NodeId node, LaneWord at) { parts_.send_alone(kFlits, node, at.lane); });
        });
        continue;
      }
      Batch<PlaneWords>& due = way.on_wires[parts_.clock.tick + bundle.course.delay];
      PlaneWords* const head = due.room_for(1 + count);
      due.end_at(head + 1 + count);
      Shipment{bundle.course.block, bundle.course.group, count}.put(head);
      Block::each(count, [&](unsigned row) {
        *reinterpret_cast<Bits*>(head[1 + row].data()) =
            shuffled(rotated(rows[row] & mask, bundle.rotations), bundle.shuffle);
      });
    }
  }

  const Bundle& bundle_of_any(const WireWay& way, unsigned group, const Bits& wires) const {
    const Bits kept = wires;
    unsigned words = 0;
    unrolled<kGroupChannels>(
        [&](unsigned word) { words |= unsigned{words_of(kept)[word] != 0} << word; });
    const unsigned word = std::countr_zero(words);
    return way.bundles.at(block_.view.first_node + std::countr_zero(words_of(kept)[word]),
                          group * kGroupChannels + word);
  }

  void take_off_wires(WireWay& way, Word Wakeful::*wakes, unsigned first_plane,
                      unsigned row_planes) {
    Planes& planes = parts_.planes;
    way.for_each_due(parts_.clock.tick + 1, [&](const Shipment& due, const PlaneWords* rows) {
      planes.awake_blocks().insert(due.block);
      planes.awake(due.block).*wakes |= Word{1} << due.group;
      Bits* const first = reinterpret_cast<Bits*>(planes.block(due.block)) + first_plane +
                          due.group * block_.all_vcs() * row_planes;
      Block::each(due.rows,
                  [&](unsigned row) { first[row * row_planes] |= as_bits<Bits>(rows[row]); });
    });
    way.on_wires[parts_.clock.tick + 1].clear();
  }

  Block& block_;
  Machinery& parts_;
};

}  // namespace flitcube::sliced
