#pragma once

#include <array>
#include <vector>

#include "models/fast/lanes/allocators.h"
#include "models/fast/lanes/passages.h"
#include "models/fast/lanes/reservations.h"
#include "models/fast/lanes/routers.h"

namespace flitcube {

// Routers with virtual channels or allocators, where every flit must win its turn. A head comes
// from the wheel. If its output has no virtual channel for it, it is parked there. Once it has one,
// its packet is a passage until the tail has left.
class VcRouters final : public Routers {
 public:
  VcRouters(const RouterConfig& config, unsigned link_ports, unsigned channels_per_node,
            Lanes& lanes, Scoreboard& packets);

  void catch_up() override;
  void on_skip() override { passages_.aim_again(); }
  void add_occupied(std::vector<LaneId>& lanes) const override;
  std::uint32_t standing(const Lane& input) override;

 private:
  // The bid of a head that has yet to open a passage.
  struct Attempt : Bid {
    // None while it speculates.
    LaneId output = kNoLane;
    bool has_won = false;
  };

  void tick() override;
  void take_heads(const Batch<Visit>& due);
  void settle_claims();
  void take_from_wheel(LaneId id);
  std::uint16_t free_vcs(const Lane& input);
  void ask_for_vc(LaneId id, Lane& input);
  void pick_vc(LaneId id, Lane& input, std::uint16_t free);
  void claim_vcs(LaneId id, Lane& input, std::uint16_t free);
  void settle(const VcClaim& claim);
  void cross();
  void settle(Attempt& attempt);
  void move_flits();
  void report(Passage& passage);
  void end(Passage& passage);
  void put_on_wheel(LaneId id, Lane& lane);
  void hold(LaneId id, Lane& input, LaneId output);
  void park(LaneId id, Lane& input);
  void wake_parked(std::uint32_t outlet);

  Allocators allocators_;
  Passages passages_;
  LaneReservations reservations_;
  bool is_caught_up_ = true;
  bool picks_own_vc_;
  bool reserves_;
  bool speculates_;
  // Whether a head claims any free virtual channel, whatever its credits.
  bool takes_any_free_;
  // By class, and by the virtual channel that the head came in on.
  std::array<std::array<std::uint16_t, kMaxVcs>, 4> allowed_vcs_{};
  // The heads that are parked at an output form a chain.
  std::vector<LaneId> first_parked_;
  std::vector<LaneId> next_parked_;
  std::uint64_t parked_ = 0;
  // Of this tick.
  Batch<VcClaim> claims_;
  Batch<Attempt> attempts_;
  Batch<Bid*> bids_;
  Batch<Passage*> reporting_, ended_;
};

}  // namespace flitcube
