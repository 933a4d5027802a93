#include "models/fast/allocators.h"

#include <bit>
#include <utility>

namespace flitcube {
namespace {

// What an inlet remembers of its last winner's place.
constexpr std::uint16_t kRemembered = 0xff << Bid::kPortShift | Bid::kVcBits;

template <typename Wins>
void keep_winners(Batch<Bid*>& bids, Wins wins) {
  Bid** kept = bids.begin();
  for (Bid* const bid : bids) {
    *kept = bid;
    kept += wins(*bid) ? 1 : 0;
  }
  bids.end_at(kept);
}

}  // namespace

Allocators::Allocators(const RouterConfig& config, unsigned channels_per_node, Lanes& lanes,
                       Arbiters& arbiters)
    : lanes_(lanes),
      arbiters_(arbiters),
      per_node_(channels_per_node),
      shares_inlets_(config.crossbar == Crossbar::kPerInput && config.vcs > 1),
      goes_by_age_(config.arbiter == Arbiter::kLeastRecent),
      frozen_(config.arbiter == Arbiter::kFixed ? 0xffff : 0),
      outlets_(lanes.count() / config.vcs),
      inlets_(shares_inlets_ ? outlets_.size() : 0, {.last_winner = kRemembered}),
      vc_turns_(config.vc_allocator == VcAllocator::kCombined ? 0 : lanes.count()),
      oldest_(goes_by_age_ ? outlets_.size() : 0, UINT64_MAX) {}

// Claims to one output form a chain, from its `best`.
[[gnu::noinline]] void Allocators::allocate_vcs(Batch<VcClaim>& claims) {
  RouterPort* const outlets = outlets_.data();
  std::uint32_t index = 0;
  for (VcClaim& claim : claims) {
    claim.rival = std::exchange(outlets[claim.outlet].best, index++);
    claim.offered = claim.wanted;
  }
  const unsigned vcs = lanes_.vcs();
  // The first to claim an output makes all its offers, before anyone accepts.
  for (VcClaim& claim : claims) {
    RouterPort& outlet = outlets[claim.outlet];
    const std::uint32_t latest = std::exchange(outlet.best, kNoTurn);
    if (latest != kNoTurn && &claims[latest] != &claim) offer_among_rivals(claims, latest);
    if (claim.offered == 0) continue;
    VcTurns& turns = vc_turns_[claim.id];
    const unsigned first = claim.input->port * vcs;
    const unsigned passed = turn_after(first - 2, turns.last_accepted);
    const unsigned later = claim.offered & ~0U << std::min(passed, kMaxVcs);
    const unsigned vc = std::countr_zero(later | claim.offered << kMaxVcs) % kMaxVcs;
    claim.won = claim.outlet * vcs + vc;
    turns.last_accepted = (first + vc) | frozen_;
    vc_turns_[claim.won].last_offered = buffer_number(*claim.input) | frozen_;
    if (vcs > 1) outlet.held |= 1U << vc;
  }
}

[[gnu::noinline]] void Allocators::offer_among_rivals(Batch<VcClaim>& claims,
                                                      std::uint32_t latest) {
  unsigned wanted = 0;
  for (std::uint32_t at = latest; at != kNoTurn; at = claims[at].rival) {
    wanted |= std::exchange(claims[at].offered, 0);
  }
  for (; wanted != 0; wanted &= wanted - 1) {
    const unsigned vc = std::countr_zero(wanted);
    const std::uint16_t last = vc_turns_[claims[latest].outlet * lanes_.vcs() + vc].last_offered;
    std::uint64_t best = UINT64_MAX;
    for (std::uint32_t at = latest; at != kNoTurn; at = claims[at].rival) {
      const std::uint64_t declines = ~claims[at].wanted >> vc & 1;
      const std::uint64_t turn = turn_after(last, buffer_number(*claims[at].input));
      best = std::min(best, declines << 48 | turn << 32 | at);
    }
    claims[static_cast<std::uint32_t>(best)].offered |= 1U << vc;
  }
}

[[gnu::flatten, gnu::noinline]] void Allocators::allocate_crossbar(Batch<Bid*>& bids) {
  if (goes_by_age_) return grant_by_age(bids);
  offer_outlets(bids);
  if (shares_inlets_) return accept_offers(bids);
  RouterPort* const outlets = outlets_.data();
  const std::uint16_t frozen = frozen_;
  for (const Bid* const bid : bids) {
    RouterPort& outlet = outlets[bid->outlet];
    outlet.best = kNoTurn;
    outlet.last_winner = bid->number | frozen;
  }
}

void Allocators::offer_outlets(Batch<Bid*>& bids) {
  RouterPort* const outlets = outlets_.data();
  for (Bid* const bid : bids) {
    RouterPort& outlet = outlets[bid->outlet];
    const std::uint32_t turn = turn_after(outlet.last_winner, bid->number);
    outlet.best = std::min(outlet.best, turn);
    bid->turn = turn;
  }
  keep_winners(bids, [=](const Bid& bid) { return outlets[bid.outlet].best == bid.turn; });
}

void Allocators::grant_by_age(Batch<Bid*>& bids) {
  const auto age = [this](const Bid& bid) {
    return arbiters_.rank(bid.outlet * lanes_.vcs(), 0, lanes_[bid.id]);
  };
  for (const Bid* const bid : bids)
    oldest_[bid->outlet] = std::min(oldest_[bid->outlet], age(*bid));
  keep_winners(bids, [&](const Bid& bid) { return oldest_[bid.outlet] == age(bid); });
  for (const Bid* const bid : bids) {
    oldest_[bid->outlet] = UINT64_MAX;
    arbiters_.commit(bid->outlet * lanes_.vcs(), lanes_[bid->id]);
  }
}

void Allocators::accept_offers(Batch<Bid*>& bids) {
  constexpr unsigned kNext = 1U << Bid::kPortShift | 1;
  RouterPort* const outlets = outlets_.data();
  RouterPort* const inlets = inlets_.data();
  const std::uint16_t frozen = frozen_;
  for (Bid* const bid : bids) {
    RouterPort& inlet = inlets[bid->inlet];
    const std::uint32_t turn = (bid->place + Bid::kSpareBit - kNext - inlet.last_winner) &
                               (kRemembered | Bid::kSpeculates);
    inlet.best = std::min(inlet.best, turn);
    outlets[bid->outlet].best = kNoTurn;
    bid->turn = turn;
  }
  keep_winners(bids, [=](const Bid& bid) { return inlets[bid.inlet].best == bid.turn; });
  for (const Bid* const bid : bids) {
    RouterPort& inlet = inlets[bid->inlet];
    inlet.best = kNoTurn;
    inlet.last_winner = (bid->place | frozen) & kRemembered;
    outlets[bid->outlet].last_winner = bid->number | frozen;
  }
}

}  // namespace flitcube
