#include "sw/firmware/collective/collective_program.h"

#include <algorithm>
#include <cstring>

#include "sw/firmware/records.h"
#include "sw/firmware/sending.h"

namespace flitcube {
namespace {

// By step, and then by strand.
struct InboxSlot {
  ByteCount offset = 0;
  ByteCount missing_bytes = 0;
};

std::uint64_t slot_bytes(const Collective& collective, const Step& step) {
  return std::min(std::uint64_t{step.most_blocks} * collective.longest_piece(),
                  collective.data_bytes());
}

// The last of `count` records whose `key` is at most `wanted`. The keys rise.
template <Record T>
unsigned last_up_to(Hal& hal, Address table, unsigned count, std::uint32_t T::*key,
                    std::uint32_t wanted) {
  unsigned first = 0;
  for (; count > 1; count -= count / 2) {
    if (load<T>(hal, table, first + count / 2).*key <= wanted) first += count / 2;
  }
  return first;
}

}  // namespace

CollectiveMap::CollectiveMap(const Collective& collective)
    : inbox(collective.data_bytes()), outbox(inbox) {
  const unsigned steps = step_count(collective);
  std::uint64_t outbox_bytes = 0;
  std::uint64_t before = 0;
  for (unsigned step = 0; step < steps; ++step) {
    const std::uint64_t slots =
        collective.strands() * slot_bytes(collective, step_of(collective, 0, 0, step));
    outbox += slots;
    if (slots > before) outbox_bytes += slots;
    before = round_end(collective, step) == step + 1 ? slots : 0;
  }
  slot_table = outbox + outbox_bytes;
  end = slot_table + std::uint64_t{steps} * collective.strands() * sizeof(InboxSlot);
}

void CollectiveProgram::on_command(Hal& hal, Address address, ByteCount /*bytes*/) {
  command_ = load<CollectiveCommand>(hal, address);
  routes_ = address + sizeof command_;
  steps_ = step_count(command_.collective);
  const CollectiveMap map(command_.collective);
  outbox_ = outbox_free_ = map.outbox;
  inbox_ = map.inbox;
  slot_table_ = map.slot_table;
  strands_ = {};
  lay_out_slots(hal);
  hal.receive_into(inbox_, outbox_ - inbox_);
  advance(hal);
}

void CollectiveProgram::lay_out_slots(Hal& hal) const {
  const Collective& collective = command_.collective;
  ByteCount offset = 0;
  for (unsigned step = 0; step < steps_; ++step) {
    const std::uint64_t room = slot_bytes(collective, step_of(collective, 0, 0, step));
    for (unsigned strand = 0; strand < collective.strands(); ++strand) {
      const Rank source = step_of(collective, command_.rank, strand, step).source;
      const Blocks blocks =
          source == kNoRank ? Blocks{} : step_of(collective, source, strand, step).to;
      store(hal, slot_table_, step * collective.strands() + strand,
            InboxSlot{offset, blocks.bytes(collective, strand)});
      offset += room;
    }
  }
}

void CollectiveProgram::on_sent(Hal& hal, ByteCount bytes) {
  unsent_bytes_ -= bytes;
  if (unsent_bytes_ != 0) return;
  outbox_free_ = outbox_;
  advance(hal);
}

void CollectiveProgram::on_received(Hal& hal, ByteCount offset, ByteCount bytes) {
  const unsigned index = last_up_to(hal, slot_table_, steps_ * command_.collective.strands(),
                                    &InboxSlot::offset, offset);
  auto slot = load<InboxSlot>(hal, slot_table_, index);
  slot.missing_bytes -= bytes;
  store(hal, slot_table_, index, slot);
  if (slot.missing_bytes == 0) advance(hal);
}

// Strands take one step each in turn, so that no port has a later step queued before an earlier
// one.
void CollectiveProgram::advance(Hal& hal) {
  const unsigned strands = command_.collective.strands();
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    for (unsigned strand = 0; strand < strands; ++strand) has_moved |= take_step(hal, strand);
  }
  for (unsigned strand = 0; strand < strands; ++strand) {
    if (strands_[strand].step < steps_) return;
  }
  if (unsent_bytes_ != 0) return;
  if (ends_mirrored(command_.collective)) mirror_blocks(hal);
  hal.signal_done();
}

bool CollectiveProgram::take_step(Hal& hal, unsigned strand) {
  const Collective& collective = command_.collective;
  Strand& at = strands_[strand];
  if (at.step == steps_) return false;
  if (at.first_unsent == at.step) {
    const unsigned end = round_end(collective, at.step);
    while (at.first_unsent < end) send(hal, strand, at.first_unsent++);
  }
  const auto slot = load<InboxSlot>(hal, slot_table_, at.step * collective.strands() + strand);
  if (slot.missing_bytes != 0) return false;
  const Rank source = step_of(collective, command_.rank, strand, at.step).source;
  if (source != kNoRank) {
    unpack(hal, step_of(collective, source, strand, at.step), strand, slot.offset);
  }
  ++at.step;
  return true;
}

void CollectiveProgram::send(Hal& hal, unsigned strand, unsigned step_index) {
  const Collective& collective = command_.collective;
  const Step step = step_of(collective, command_.rank, strand, step_index);
  if (step.targets.empty()) return;
  const unsigned index = step_index * collective.strands() + strand;
  const auto offset_of = [&](unsigned slot) {
    return load<InboxSlot>(hal, slot_table_, slot).offset;
  };
  Send message{.from = outbox_free_, .offset = offset_of(index), .may_overtake = true};
  // The strand's last slot has been unpacked by the start of a round, and is never written again.
  const unsigned last = index - collective.strands();
  const bool takes_slot = step_index > 0 && step_index == strands_[strand].step &&
                          slot_bytes(collective, step) <= offset_of(last + 1) - offset_of(last);
  if (takes_slot) message.from = inbox_ + offset_of(last);
  std::uint8_t* const memory = hal.memory().data();
  step.from.for_each_piece(collective, strand, [&](Extent piece) {
    std::memcpy(memory + message.from + message.bytes, memory + piece.start, piece.bytes);
    message.bytes += piece.bytes;
  });
  if (message.bytes == 0) return;
  if (!takes_slot) outbox_free_ += message.bytes;
  for (const Rank target : step.targets) send_to(hal, target, message);
}

void CollectiveProgram::send_to(Hal& hal, Rank peer, const Send& message) {
  const unsigned last = last_up_to(hal, routes_, command_.peers, &PeerRoute::peer, peer);
  unsigned index = last;
  while (index > 0 && load<PeerRoute>(hal, routes_, index - 1).peer == peer) --index;
  const Address hops = routes_ + command_.peers * sizeof(PeerRoute);
  for (; index <= last; ++index) {
    const auto entry = load<PeerRoute>(hal, routes_, index);
    FirmwareRoute route;
    while (route.size() < entry.hops) {
      route.push_back(load<Hop>(hal, hops, entry.first_hop + route.size()));
    }
    unsent_bytes_ += message.bytes;
    send_over(hal, route, message);
  }
}

void CollectiveProgram::unpack(Hal& hal, const Step& sent, unsigned strand,
                               ByteCount offset) const {
  std::uint8_t* const memory = hal.memory().data();
  const std::uint8_t* next = memory + inbox_ + offset;
  sent.to.for_each_piece(command_.collective, strand, [&](Extent piece) {
    if (sent.adds) {
      add_words(memory + piece.start, next, piece.bytes);
    } else {
      std::memcpy(memory + piece.start, next, piece.bytes);
    }
    next += piece.bytes;
  });
}

void CollectiveProgram::mirror_blocks(Hal& hal) const {
  const Collective& collective = command_.collective;
  const Rank ranks = collective.ranks;
  const auto block = [&](Rank places) {
    return hal.memory().data() + collective.block((command_.rank + places) % ranks).start;
  };
  for (Rank places = 1; 2 * places < ranks; ++places) {
    std::swap_ranges(block(places), block(places) + collective.bytes, block(ranks - places));
  }
}

}  // namespace flitcube
