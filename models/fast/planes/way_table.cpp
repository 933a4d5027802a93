#include "models/fast/planes/way_table.h"

#include <bit>

#include "models/router/header_decoder.h"
#include "models/router/switch_allocator.h"

namespace flitcube::sliced {
namespace {

constexpr auto kTurns = [] {
  std::array<Shuffle, kGroupChannels> turns;
  for (unsigned turn = 0; turn < turns.size(); ++turn) turns[turn] = Shuffle::turned_by(turn);
  return turns;
}();

WayNumber way_number(unsigned group, unsigned low) {
  static constexpr auto kNumerals = [] {
    std::array<std::array<PlaneWords, WayNumber::kLowBits>, 1U << WayNumber::kLowBits> numerals{};
    for (unsigned each = 0; each < numerals.size(); ++each) {
      for (unsigned bit = 0; bit < WayNumber::kLowBits; ++bit) {
        numerals[each][bit].fill(-Word{each >> bit & 1});
      }
    }
    return numerals;
  }();
  return {group << WayNumber::kLowBits | low, kNumerals[low].data()};
}

// An arbiter with one place on each way need not look at it, if it starts before its lowest way.
void start_at(ArbiterBank& bank, unsigned channel, Word lowest_way) {
  const Word all = (Word{1} << bank.way_bits) - 1;
  bank.at_reset[channel] = bank.places == 1 ? ((lowest_way - 1) & all) | (all + 1) : lowest_way;
}

}  // namespace

WayTable::WayTable(const PlaneShape& shape)
    : places(shape.rows),
      at_router(shape.groups),
      shape_(shape),
      shifts_(shape.router_groups == 1 ? kGroupChannels : 2 * kGroupChannels) {
  for (unsigned lane = 0; lane < shape.lanes; ++lane) {
    const LaneFacts& facts = shape.facts[lane];
    const unsigned word = facts.channel % kGroupChannels;
    places[facts.input_word / kGroupChannels / shape.layout.input_planes][word] = {
        facts.input_word, facts.first_vc, lane};
    if (lane < shape.first_sink) at_router[facts.channel / kGroupChannels][word] = ~Word{0};
  }
  add_ways();
  add_banks();
}

unsigned WayTable::way_of(unsigned input, unsigned output) const {
  const unsigned shift =
      (input % kGroupChannels + kGroupChannels - output % kGroupChannels) % shifts_;
  return first_way(input / kGroupChannels, output / kGroupChannels) + shift;
}

void WayTable::add_ways() {
  block_planes = shape_.crossbar;
  for (unsigned group = 0; group < shape_.router_groups; ++group) {
    for (unsigned output_group = shape_.router_groups; output_group-- > 0;) {
      for (unsigned shift = 0; shift < shifts_; ++shift) {
        ways.push_back({.first_wants = block_planes,
                        .group = group,
                        .output_group = output_group,
                        .there = &kTurns[shift % kGroupChannels],
                        .back = &kTurns[-shift % kGroupChannels],
                        .at_output = way_number(group, shift),
                        .at_input = way_number(output_group, shifts_ - 1 - shift)});
        block_planes += shape_.all_vcs;
      }
    }
  }
  if (shape_.router.ports == Ports::kNone) return;
  const HeaderDecoder decoder(shape_.router, shape_.links);
  for (unsigned input = 0; input < shape_.router_channels; ++input) {
    const unsigned output = decoder.ejection(input);
    if (output >= shape_.router_channels) break;
    ways[way_of(input, output)].ejects[input % kGroupChannels] = ~Word{0};
  }
}

ArbiterBank WayTable::add_bank(Arbiter policy, unsigned rows, unsigned far_groups,
                               unsigned place_count) {
  const ArbiterBank bank{
      .policy = policy,
      .rows = rows,
      .way_bits = far_groups == 0 ? 0 : WayNumber::kLowBits + std::bit_width(far_groups - 1),
      .places = place_count,
      .first_plane = block_planes,
      .first_time = grant_times};
  block_planes += rows * bank.planes();
  if (policy == Arbiter::kLeastRecent) {
    grant_times += std::size_t{rows} * kGroupChannels * place_count << bank.way_bits;
  }
  return bank;
}

void WayTable::add_banks() {
  const Arbiter policy = shape_.router.arbiter;
  const unsigned groups = shape_.router_groups;
  const unsigned inlets = inlets_per_input(shape_.router);
  switch_outputs = add_bank(policy, groups, groups, inlets);
  if (shape_.router.shares_crossbar_inputs()) {
    switch_inlets = add_bank(policy, groups * inlets, groups, 1);
    inlet_vcs = add_bank(policy, groups * inlets, 0, divide_rounding_up(shape_.all_vcs, inlets));
  }
  injectors = add_bank(Arbiter::kRoundRobin, shape_.groups, 0, shape_.router.vnets);
  for (unsigned channel = 0; channel < kGroupChannels; ++channel) {
    start_at(switch_outputs, channel, groups == 1 ? -channel % kGroupChannels : 0);
    start_at(switch_inlets, channel, groups == 1 ? kGroupChannels - 1 - channel : 0);
  }
}

}  // namespace flitcube::sliced
