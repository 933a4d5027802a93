#include "models/fast/planes/heads.h"

#include <algorithm>
#include <array>
#include <bit>

namespace flitcube::sliced {

Heads::Heads(FabricState& state, Ledger& ledger, EnergyWatch* energy)
    : state_(state),
      shape_(state.shape),
      ledger_(ledger),
      energy_(energy),
      decoder_(shape_.router, shape_.links),
      looks_closer_(ledger.counts_by_lane() || shape_.router.multicast || energy != nullptr),
      claims_closer_(ledger.counts_by_lane() || shape_.router.multicast || shape_.router.adapts()) {
  for (unsigned channel = 0; channel < shape_.router_channels; ++channel) {
    for (unsigned field = 0; field < 1U << decoder_.format().field_bits(); ++field) {
      const Hop hop = decoder_.output(channel, field);
      const unsigned way = state.way_table.way_of(channel, hop.port);
      readings_.push_back({state.way_table.ways[way].first_wants, way, hop.port,
                           static_cast<std::uint8_t>(hop.vc_class), hop.port >= shape_.links});
    }
  }
}

// The lowest 64 bits of the head flit, as the routers have shifted it.
std::uint64_t Heads::header_bits(const Parcel& parcel) const {
  PacketRecord& packet = state_.context.scoreboard[parcel.tag];
  const unsigned flit_bytes = decoder_.format().flit_bytes();
  const unsigned first_bit = parcel.shifts * decoder_.format().field_bits();
  if (parcel.spent >= packet.header_flits || first_bit / 8 >= flit_bytes) return 0;
  const std::uint8_t* const from =
      &packet.header(flit_bytes)[std::size_t{parcel.spent} * flit_bytes + first_bit / 8];
  std::array<std::uint64_t, 2> words{};
  for (unsigned byte = 0; byte < std::min(9U, flit_bytes - first_bit / 8); ++byte) {
    words[byte / 8] |= std::uint64_t{from[byte]} << 8 * (byte % 8);
  }
  return words[0] >> first_bit % 8 | words[1] << 1 << (63 - first_bit % 8);
}

// Returns whether nothing is left to do.
bool Heads::look_closer(const BlockView& block, NodeId node, LaneWord place, Parcel& parcel) {
  const PacketFormat& format = decoder_.format();
  if (ledger_.counts_by_lane()) ledger_.collect_waits(node, place.lane);
  const bool is_filler = parcel.flits <= parcel.fillers;
  if (is_filler) {
    parcel.bits = ~std::uint64_t{0} >> (64 - std::min(8 * format.flit_bytes(), 64U));
  } else if (parcel.is_stale) {
    parcel.bits = parcel.is_wide ? whole_fields(header_bits(parcel), format) : header_bits(parcel);
    parcel.is_stale = false;
  }
  if (energy_ != nullptr) {
    energy_->on_head(node, place.lane,
                     parcel.is_wide && !is_filler ? header_bits(parcel) : parcel.bits);
  }
  if (shape_.router.multicast) ask_for_copy(block, node, place.lane, parcel);
  return parcel.is_adaptive && read_adaptive(block, node, place, parcel);
}

void Heads::ask_for_copy(const BlockView& block, NodeId node, unsigned lane, const Parcel& parcel) {
  const unsigned channel = shape_.facts[lane].channel;
  if (!decoder_.asks_for_copy(channel, parcel.bits)) return;
  const unsigned way = state_.way_table.way_of(channel, decoder_.ejection(channel));
  block.at(node, channel % kGroupChannels)
      .set(state_.way_table.ways[way].first_wants + shape_.facts[lane].vc);
  block.ways.insert(way);
  ledger_.drops(node, lane) = flits_before_end_mark(parcel);
  state_.planes.input(node, lane).set(kCopies);
  state_.planes.input(node, lane).set_if(kDrops, ledger_.drops(node, lane) != 0);
}

// Returns false once it has no hop left. Its waits count at its last resort.
bool Heads::read_adaptive(const BlockView& block, NodeId node, LaneWord place,
                          const Parcel& parcel) {
  const unsigned channel = shape_.facts[place.lane].channel;
  const std::uint64_t ports = decoder_.adaptive_ports(channel, parcel.bits);
  if (ports == 0) return false;
  const std::uint64_t open = ports & decoder_.reachable(channel);
  const bool has_escape = std::countr_zero(open) == std::countr_zero(ports);
  const NodeBits input = block.at(node, place.input_word);
  input.set(kAdaptive);
  input.set_if(kNoEscape, !has_escape);
  input.set_bits(shape_.layout.open_links, open);
  ParcelQueue& queue = state_.parcels.queue(node, place.lane);
  state_.parcels.load(queue, input, parcel.flits);
  queue.tag = parcel.tag;
  queue.account = parcel.account;
  queue.port = std::countr_zero(open);
  queue.vc_class = static_cast<unsigned>(has_escape ? VcClass::kFirst : VcClass::kUpper);
  return true;
}

// The parcel has no field for the next router. If its head flit has none either, that is spent.
void Heads::run_out(NodeBits input, Parcel& parcel) const {
  if (parcel.is_wide) parcel.bits = whole_fields(header_bits(parcel), decoder_.format());
  if (decoder_.format().field(parcel.bits) != 0 || parcel.flits == 1) return;
  input.set(kSpent);
  --parcel.flits;
  ++parcel.spent;
  parcel.shifts = 0;
  parcel.is_stale = true;
}

std::uint32_t Heads::flits_before_end_mark(const Parcel& parcel) const {
  return state_.context.scoreboard[parcel.tag].header_flits - 1 - parcel.spent;
}

unsigned Heads::closer_port(NodeId node, unsigned lane) const {
  const NodeBits input = state_.planes.input(node, lane);
  if (input[kForCopy]) return decoder_.ejection(shape_.facts[lane].channel);
  if (!input[kAdaptive]) return state_.parcels.queue(node, lane).port;
  unsigned link = 0;
  while (!input[shape_.layout.way + link]) ++link;
  return link;
}

void Heads::claim_closer(Front front) {
  const NodeId node = front.node;
  const unsigned output_lane = front.output_lane;
  ParcelQueue& queue = *front.queue;
  ParcelId id = 0;
  if (state_.planes.input(node, front.place.lane)[kForCopy]) {
    Parcel copy = state_.parcels[queue.front];
    copy.flits -= flits_before_end_mark(copy);
    copy.is_copy = true;
    id = state_.parcels.make(copy);
  } else {
    id = state_.parcels.pop(queue);
    queue.output_lane = output_lane;
  }
  Parcel& parcel = state_.parcels[id];
  const unsigned channel = shape_.facts[output_lane].channel;
  if (parcel.is_adaptive && channel < shape_.links)
    parcel.bits -= decoder_.format().one_hop(channel);
  if (ledger_.counts_by_lane()) ledger_.book(node, channel, parcel.account, parcel.flits, 1);
  state_.pass_on(id, front);
}

void Heads::on_copied(NodeId node, unsigned lane) {
  if (std::uint32_t& drops = ledger_.drops(node, lane); drops != 0) {
    ++state_.clock.changes;
    return state_.planes.input(node, lane).clear_if(kDrops, --drops == 0);
  }
  const LaneFacts& facts = shape_.facts[lane];
  state_.clock.note_activity();
  ++ledger_.totals.copied_flits;
  ledger_.on_sent(node, lane, decoder_.ejection(facts.channel) * shape_.all_vcs + facts.vc);
}

void Heads::acknowledge(NodeId node, unsigned output_lane) {
  ++state_.clock.changes;
  if (!state_.planes.output(node, output_lane)[kHeld]) return;
  const unsigned lane = state_.far_queue(node, output_lane).feeder;
  if (lane >= shape_.first_source) return state_.planes.input(node, lane).clear(kAwaitsAck);
  state_.clock.note_activity();
  state_.links.send_back(Links::Single::Kind::kAck, node, lane);
}

}  // namespace flitcube::sliced
