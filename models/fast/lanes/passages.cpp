#include "models/fast/lanes/passages.h"

namespace flitcube {

Passage& Passages::open(const Bid& bid, const Lane& input, const Lane& output) {
  Passage& passage = *all_.end();
  all_.end_at(&passage + 1);
  static_cast<Bid&>(passage) = bid;
  passage.flit_delay = output.flit_delay;
  passage.credit_delay = input.credit_delay;
  passage.had_flit = passage.asked = 0;
  passage.reports = 1;
  aim(passage, input, output);
  return passage;
}

void Passages::aim(Passage& passage, const Lane& input, const Lane& output) const {
  const auto mask = static_cast<std::uint32_t>(lanes_.ring_mask());
  const std::uint32_t from = lanes_.first_slot(input);
  const std::uint32_t to = lanes_.first_slot(output);
  const auto written = static_cast<std::uint32_t>(output.written);
  const auto credit = static_cast<std::uint32_t>(written - lanes_.buffer_flits());
  const Passage::Cursors rings{from, to, to, 0};
  const Passage::Cursors positions{static_cast<std::uint32_t>(input.read), credit, written, 0};
  passage.at = rings + (positions & mask);
  passage.ends = rings + Passage::Cursors{mask + 1, mask + 1, mask + 1, 0};
}

std::uint64_t Passages::find_ready(Batch<Bid*>& bids, bool counts_waits) {
  return counts_waits ? find_ready<true>(bids) : find_ready<false>(bids);
}

template <bool kCountsWaits>
[[gnu::noinline]] std::uint64_t Passages::find_ready(Batch<Bid*>& bids) {
  const RingSlot* const slots = lanes_.slots();
  const Tick next = lanes_.now() + 1;
  Bid** const first = bids.room_for(all_.size());
  Bid** ready = first;
  std::uint64_t with_flit = 0;
  for (Passage& passage : all_) {
    const std::uint64_t has_flit = slots[passage.at[Passage::kFront]].arrival() < next ? 1 : 0;
    const std::uint64_t has_credit =
        slots[passage.at[Passage::kCredit]].credit_back() < next ? 1 : 0;
    with_flit += has_flit;
    *ready = &passage;
    ready += has_flit & has_credit;
    if constexpr (kCountsWaits) {
      passage.had_flit += has_flit;
      passage.asked += has_flit & has_credit;
    }
  }
  bids.end_at(ready);
  return with_flit - (ready - first);
}

[[gnu::noinline]] void Passages::move(const Batch<Bid*>& winners, Batch<Passage*>& reporting,
                                      Batch<Passage*>& ended) {
  RingSlot* const slots = lanes_.slots();
  const Tick now = lanes_.now();
  const auto ring_slots = static_cast<std::uint32_t>(lanes_.ring_mask() + 1);
  Passage** reporter = reporting.room_for(winners.size());
  Passage** tail = ended.room_for(winners.size());
  for (Bid* const winner : winners) {
    auto& passage = static_cast<Passage&>(*winner);
    RingSlot& front = slots[passage.at[Passage::kFront]];
    RingSlot& back = slots[passage.at[Passage::kBack]];
    const std::uint32_t flit_and_tail = front.flit_and_tail;
    front.empty(now + passage.credit_delay);
    back.fill(now + passage.flit_delay);
    back.flit_and_tail = flit_and_tail;
    const Passage::Cursors next = passage.at + 1;
    const auto wraps = reinterpret_cast<Passage::Cursors>(next == passage.ends);
    passage.at = next - (wraps & ring_slots);
    *reporter = *tail = &passage;
    reporter += passage.reports;
    tail += flit_and_tail & 1;
  }
  reporting.end_at(reporter);
  ended.end_at(tail);
}

std::uint32_t Passages::catch_up(Passage& passage, Lane& input, Lane& output) {
  const std::uint32_t moves = passage.at[Passage::kMoves];
  passage.at[Passage::kMoves] = 0;
  input.read += moves;
  output.written += moves;
  // Unless lanes count their waits, nobody reads these.
  input.blocked += passage.asked - moves;
  input.starved += passage.had_flit - passage.asked;
  passage.had_flit = passage.asked = 0;
  return output.is_link ? moves : 0;
}

std::uint64_t Passages::catch_up() {
  std::uint64_t hops = 0;
  for (Passage& passage : all_) {
    Lane& input = lanes_[passage.id];
    hops += catch_up(passage, input, lanes_[input.holds]);
  }
  return hops;
}

void Passages::aim_again() {
  for (Passage& passage : all_) aim(passage, lanes_[passage.id], lanes_[lanes_[passage.id].holds]);
}

}  // namespace flitcube
