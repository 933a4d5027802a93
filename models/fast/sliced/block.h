#pragma once

#include <bit>
#include <span>

#include "models/fast/planes/machinery.h"
#include "models/fast/sliced/lists.h"

namespace flitcube::sliced {

// Whether a fabric has none of what only the general logic does.
inline bool is_common(const Machinery& parts) {
  const PlaneShape& shape = parts.shape;
  const RouterConfig& router = shape.router;
  return shape.layout == RowLayout{router.vcs} && router.vnets == 1 && !router.multicast &&
         !router.buffers_whole_packets() && router.arbiter == Arbiter::kRoundRobin &&
         (router.input_speedup == 1 || !router.shares_crossbar_inputs()) && !parts.energy &&
         !parts.ledger.watches_flits() && !parts.sinks.can_stall();
}

// The nodes whose planes are being stepped. With `kVcs`, the logic is compiled for common routers
// that have so many virtual channels, and its loops over them are gone. With 0 it is general.
template <typename PlaneBits, unsigned kVcs>
class PlaneBlock {
 public:
  using Bits = PlaneBits;
  static constexpr bool kIsGeneral = kVcs == 0;
  // A plane for each row of a group, or each virtual channel.
  struct alignas(64) Rows {
    Bits& operator[](unsigned row) { return planes[row]; }
    const Bits& operator[](unsigned row) const { return planes[row]; }
    Bits planes[kIsGeneral ? kMaxVcs : kVcs];
  };
  // What the outputs of a group are given in a cycle, beside the flits.
  struct alignas(64) Outflow {
    Bits tails;
    // Header flits that take a virtual channel, and are not sent.
    Bits voids;
  };

  explicit PlaneBlock(Machinery& machinery)
      : parts(machinery), shape(machinery.shape), way_table(machinery.way_table) {}

  void turn_to(unsigned block) {
    number = block;
    view = parts.view_of(block);
    planes = reinterpret_cast<Bits*>(view.words);
    awake = &parts.planes.awake(block);
    vcs_in_use = next_vcs_in_use;
    rows_in_use_ = output_rows();
  }
  // Call once heads have been read.
  void heed_bars() {
    if (kIsGeneral && parts.bars_vcs) vcs_in_use = next_vcs_in_use = shape.router.vcs;
  }

  // A setting that common routers lack.
  static bool uncommon(bool has_it) { return kIsGeneral && has_it; }
  const RowLayout& layout() const { return kIsGeneral ? shape.layout : kLayout; }
  unsigned all_vcs() const { return kIsGeneral ? shape.all_vcs : kVcs; }
  unsigned rows() const { return kIsGeneral ? rows_in_use_ : kVcs; }
  unsigned output_rows() const { return kIsGeneral ? vcs_in_use * shape.router.vnets : kVcs; }
  unsigned first_vc(unsigned row) const { return kIsGeneral ? shape.facts[row].first_vc : 0; }

  // `visit` gets each number below a count, which for common routers is that of virtual channels.
  template <typename Visit>
  static void each(unsigned count, Visit&& visit) {
    if constexpr (kIsGeneral) {
      for (unsigned next = 0; next < count; ++next) visit(next);
    } else {
      unrolled<kVcs>(visit);
    }
  }
  template <typename Visit>
  void each_row(Visit&& visit) const {
    each(rows(), visit);
  }
  template <typename Visit>
  void each_output_row(Visit&& visit) const {
    each(output_rows(), visit);
  }
  // Those that have a flit, and channels of the router.
  template <typename Visit>
  void each_router_group(Visit&& visit) const {
    for_each_bit(awake->inputs & ((Word{1} << shape.router_groups) - 1), 0, visit);
  }
  // Of one virtual network.
  template <typename Visit>
  void each_vc(Visit&& visit) const {
    each(vcs_in_use, visit);
  }

  Bits* input(std::size_t group, unsigned row) const {
    return planes + (group * all_vcs() + row) * layout().input_planes;
  }
  Bits* output(std::size_t group, unsigned row) const {
    return planes + shape.outputs + (group * all_vcs() + row) * layout().output_planes;
  }
  const LaneWords& places(std::size_t group, unsigned row) const {
    return way_table.places[group * all_vcs() + row];
  }
  const Bits& at_router(unsigned group) const { return as_bits<Bits>(way_table.at_router[group]); }

  // One node's planes for the virtual channels, as a number.
  unsigned vcs_of(const Front& front, unsigned first_plane) const {
    const NodeBits input = view.at(front.node, front.place.input_word);
    const unsigned last = first_plane + (kIsGeneral ? vcs_in_use : kVcs) - 1;
    unsigned vcs = 0;
    each_vc([&](unsigned vc) { vcs = 2 * vcs + input[last - vc]; });
    return vcs;
  }

  // `visit` gets a node and a LaneWord. For work that is rare.
  template <typename Visit>
  void each_node(const Bits& nodes, const LaneWords& row, Visit&& visit) const {
    for_each_of(nodes,
                [&](unsigned word, unsigned bit) { visit(view.first_node + bit, row[word]); });
  }
  // `look_up` may add to each Front, and changes no planes.
  template <typename LookUp>
  std::span<Front> take(Errands<Bits>& some, LookUp&& look_up) {
    const std::span<Front> fronts = some.take([&](unsigned bit, LaneWord place) {
      Front front = parts.front_at(view.first_node + bit, place);
      look_up(front);
      return front;
    });
    parts.clock.changes += fronts.size();
    return fronts;
  }
  std::span<Front> take_errands() {
    return take(errands, [](const Front& /*front*/) {});
  }
  // Each head is aimed at the virtual channel that it holds, of the output that `port_of` gives.
  template <typename PortOf>
  std::span<Front> take_claims(PortOf port_of) {
    return take(errands, [&](Front& head) {
      const unsigned vc = kVcs == 1 ? 0 : std::countr_zero(vcs_of(head, layout().vc));
      parts.aim(head, port_of(head), (kIsGeneral ? head.place.first_vc : 0) + vc);
    });
  }

  Machinery& parts;
  const PlaneShape shape;
  const WayTable& way_table;
  Errands<Bits> errands{shape};
  // Of this cycle, by group, and the groups that may be given a flit.
  Scratch<Outflow> outflows{shape.groups};
  Word sending = 0;
  // The general loops end after the first virtual channel that no packet has taken yet, for as long
  // as every head would prefer that one to those after it.
  unsigned vcs_in_use = 1;
  unsigned next_vcs_in_use =
      shape.router.vc_allocator == VcAllocator::kCombined && shape.router.vnets == 1 &&
              parts.context.config.node.inject_choice == InjectChoice::kEmptyFirst
          ? 1
          : shape.router.vcs;

  unsigned number = 0;
  BlockView view;
  Bits* planes = nullptr;
  Wakeful* awake = nullptr;

 private:
  static constexpr RowLayout kLayout{kVcs};

  unsigned rows_in_use_ = 0;
};

}  // namespace flitcube::sliced
