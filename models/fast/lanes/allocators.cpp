#include "models/fast/lanes/allocators.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "models/router/switch_allocator.h"

namespace flitcube {
namespace {

// What an inlet remembers of its last winner's place.
constexpr std::uint16_t kRemembered = 0xff << Bid::kPortShift | Bid::kVcBits;

std::uint32_t turn_at_inlet(const RouterPort& inlet, const Bid& bid) {
  constexpr unsigned kNext = 1U << Bid::kPortShift | 1;
  return (bid.place + Bid::kSpareBit - kNext - inlet.last_winner) &
         (kRemembered | Bid::kSpeculates);
}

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
      shares_inlets_(config.shares_crossbar_inputs()),
      inlets_each_(inlets_per_input(config)),
      heads_choose_first_(config.vc_matching == Matching::kInputFirst),
      inlets_choose_first_(shares_inlets_ && config.switch_matching == Matching::kInputFirst),
      goes_by_age_(config.arbiter == Arbiter::kLeastRecent),
      frozen_(config.arbiter == Arbiter::kFixed ? 0xffff : 0),
      outlets_(lanes.count() / config.vcs),
      inlets_(shares_inlets_ ? outlets_.size() * inlets_each_ : 0, {.last_winner = kRemembered}),
      vc_turns_(config.vc_allocator == VcAllocator::kCombined ? 0 : lanes.count()),
      oldest_(goes_by_age_ ? outlets_.size() : 0, UINT64_MAX) {
  for (unsigned vc = 0; vc < config.vcs; ++vc) inlet_of_vc_[vc] = vc % inlets_each_;
}

// The one that the head's own arbiter chooses.
unsigned Allocators::next_vc(const VcClaim& claim, unsigned among) const {
  const unsigned first = claim.input->port * lanes_.vcs();
  const unsigned passed = turn_after(first - 2, vc_turns_[claim.id].last_accepted);
  const unsigned later = among & ~0U << std::min(passed, kMaxVcs);
  return std::countr_zero(later | among << kMaxVcs) % kMaxVcs;
}

// Claims to one output form a chain, from its `best`.
[[gnu::noinline]] void Allocators::allocate_vcs(Batch<VcClaim>& claims) {
  RouterPort* const outlets = outlets_.data();
  // With one wish a head, it is all one who chooses first.
  if (heads_choose_first_) {
    for (VcClaim& claim : claims) claim.wanted = 1U << next_vc(claim, claim.wanted);
  }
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
    const unsigned vc = next_vc(claim, claim.offered);
    claim.won = claim.outlet * vcs + vc;
    vc_turns_[claim.id].last_accepted = (claim.input->port * vcs + vc) | frozen_;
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
  if (inlets_choose_first_) return match_inlets_first(bids);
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
  RouterPort* const outlets = outlets_.data();
  RouterPort* const inlets = inlets_.data();
  for (Bid* const bid : bids) {
    RouterPort& inlet = inlets[bid->inlet];
    const std::uint32_t turn = turn_at_inlet(inlet, *bid);
    inlet.best = std::min(inlet.best, turn);
    outlets[bid->outlet].best = kNoTurn;
    bid->turn = turn;
  }
  keep_winners(bids, [=](const Bid& bid) { return inlets[bid.inlet].best == bid.turn; });
  commit_matches(bids);
}

// Here a bid that speculates comes after all others, at both arbiters.
void Allocators::match_inlets_first(Batch<Bid*>& bids) {
  const auto delay = [](const Bid& bid) { return (bid.place & Bid::kSpeculates) << 16; };
  RouterPort* const outlets = outlets_.data();
  RouterPort* const inlets = inlets_.data();
  for (Bid* const bid : bids) {
    RouterPort& inlet = inlets[bid->inlet];
    bid->turn = delay(*bid) | turn_at_inlet(inlet, *bid);
    inlet.best = std::min(inlet.best, bid->turn);
  }
  keep_winners(bids, [=](const Bid& bid) { return inlets[bid.inlet].best == bid.turn; });
  for (Bid* const bid : bids) {
    RouterPort& outlet = outlets[bid->outlet];
    inlets[bid->inlet].best = kNoTurn;
    bid->turn = delay(*bid) | turn_after(outlet.last_winner, bid->number);
    outlet.best = std::min(outlet.best, bid->turn);
  }
  keep_winners(bids, [=](const Bid& bid) { return outlets[bid.outlet].best == bid.turn; });
  commit_matches(bids);
}

void Allocators::commit_matches(const Batch<Bid*>& bids) {
  RouterPort* const outlets = outlets_.data();
  RouterPort* const inlets = inlets_.data();
  const std::uint16_t frozen = frozen_;
  for (const Bid* const bid : bids) {
    RouterPort& inlet = inlets[bid->inlet];
    RouterPort& outlet = outlets[bid->outlet];
    inlet.best = outlet.best = kNoTurn;
    inlet.last_winner = (bid->place | frozen) & kRemembered;
    outlet.last_winner = bid->number | frozen;
  }
}

}  // namespace flitcube
