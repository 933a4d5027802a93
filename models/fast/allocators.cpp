#include "models/fast/allocators.h"

#include <bit>
#include <utility>

namespace flitcube {
namespace {

template <typename Wins>
void keep_winners(Batch<Passage*>& asking, unsigned loss, Wins wins) {
  Passage** kept = asking.begin();
  for (Passage* const passage : asking) {
    const unsigned won = wins(*passage) ? 1 : 0;
    passage->input->blocked += loss & ~won;
    *kept = passage;
    kept += won;
  }
  asking.end_at(kept);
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
      ports_(lanes.count() / config.vcs),
      vc_turns_(config.vc_allocator == VcAllocator::kCombined ? 0 : lanes.count()),
      oldest_(goes_by_age_ ? ports_.size() : 0, UINT64_MAX) {}

// Claims to one output form a chain, from its `best_offer`.
[[gnu::noinline]] void Allocators::allocate_vcs(Batch<VcClaim>& claims) {
  std::uint32_t index = 0;
  for (VcClaim& claim : claims) claim.rival = std::exchange(claim.outlet->best_offer, index++);
  for (VcClaim& claim : claims) {
    const std::uint32_t latest = std::exchange(claim.outlet->best_offer, kNoTurn);
    if (latest == kNoTurn) continue;
    if (&claims[latest] == &claim) {
      claim.offered = claim.wanted;
    } else {
      offer_among_rivals(claims, latest);
    }
  }
  const unsigned vcs = lanes_.vcs();
  for (VcClaim& claim : claims) {
    if (claim.offered == 0) continue;
    VcTurns& turns = vc_turns_[claim.id];
    const unsigned first = claim.input->port * vcs;
    const unsigned passed = turn_after<std::uint16_t>(first - 2, turns.last_accepted);
    const unsigned later = claim.offered & ~0U << std::min(passed, kMaxVcs);
    const unsigned vc = std::countr_zero(later | claim.offered << kMaxVcs) % kMaxVcs;
    claim.won = first_lane(claim.outlet) + vc;
    turns.last_accepted = (first + vc) | frozen_;
    vc_turns_[claim.won].last_offered = buffer_number(*claim.input) | frozen_;
  }
}

void Allocators::offer_among_rivals(Batch<VcClaim>& claims, std::uint32_t latest) {
  unsigned wanted = 0;
  for (std::uint32_t at = latest; at != kNoTurn; at = claims[at].rival) wanted |= claims[at].wanted;
  for (; wanted != 0; wanted &= wanted - 1) {
    const unsigned vc = std::countr_zero(wanted);
    const std::uint16_t last = vc_turns_[first_lane(claims[latest].outlet) + vc].last_offered;
    std::uint64_t best = UINT64_MAX;
    for (std::uint32_t at = latest; at != kNoTurn; at = claims[at].rival) {
      const std::uint64_t declines = ~claims[at].wanted >> vc & 1;
      const std::uint64_t turn = turn_after(last, buffer_number(*claims[at].input));
      best = std::min(best, declines << 48 | turn << 32 | at);
    }
    claims[static_cast<std::uint32_t>(best)].offered |= 1U << vc;
  }
}

// A shared inlet takes the offer that is next in turn, and for it the virtual channel that is. One
// that speculates comes after those that do not.
[[gnu::noinline]] void Allocators::weigh(const Batch<Passage*>& asking) {
  if (goes_by_age_) {
    for (const Passage* const passage : asking) {
      std::uint64_t& oldest = oldest_[passage->outlet - ports_.data()];
      oldest = std::min(oldest, age_of(*passage));
    }
  } else if (shares_inlets_) {
    for (Passage* const passage : asking) {
      RouterPort& inlet = *passage->inlet;
      const bool is_offered = passage->outlet->best_offer == passage->turn;
      const std::uint32_t turn = turn_after(inlet.last_output, passage->port) << 9 |
                                 std::uint32_t{passage->output == nullptr} << 8 |
                                 turn_after(inlet.last_vc, passage->vc) |
                                 -std::uint32_t{!is_offered};
      inlet.best_acceptance = std::min(inlet.best_acceptance, turn);
      passage->turn = turn & kNoTurn >> 1;
    }
  }
}

bool Allocators::wins_by_age(const Passage& passage) {
  std::uint64_t& oldest = oldest_[passage.outlet - ports_.data()];
  if (oldest != age_of(passage)) return false;
  oldest = UINT64_MAX;
  arbiters_.commit(first_lane(passage.outlet), *passage.input);
  return true;
}

[[gnu::noinline]] void Allocators::pick_winners(Batch<Passage*>& asking, unsigned loss) {
  const std::uint16_t frozen = frozen_;
  if (shares_inlets_) {
    keep_winners(asking, loss, [](const Passage& passage) {
      passage.outlet->best_offer = kNoTurn;
      return passage.inlet->best_acceptance == passage.turn;
    });
    for (const Passage* const passage : asking) {
      RouterPort& inlet = *passage->inlet;
      inlet.best_acceptance = kNoTurn;
      inlet.last_output = passage->port | frozen;
      inlet.last_vc = passage->vc | frozen;
      passage->outlet->last_winner = passage->number | frozen;
    }
    return;
  }
  if (goes_by_age_) {
    keep_winners(asking, loss, [this](const Passage& passage) { return wins_by_age(passage); });
  } else {
    keep_winners(asking, loss,
                 [](const Passage& passage) { return passage.outlet->best_offer == passage.turn; });
  }
  for (const Passage* const passage : asking) {
    passage->outlet->best_offer = kNoTurn;
    passage->outlet->last_winner = passage->number | frozen;
  }
}

}  // namespace flitcube
