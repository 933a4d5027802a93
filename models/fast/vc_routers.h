#pragma once

#include <array>

#include "models/fabric/scoreboard.h"
#include "models/fast/allocators.h"
#include "models/fast/routers.h"

namespace flitcube {

// Routers with virtual channels or allocators, where every flit must win its turn. Lanes leave the
// wheel for two lists: heads that wait, and packets that hold their outputs. A tick is made of
// short passes over those, so the processor has few branches to guess, and fetches many lanes at
// once.
class VcRouters final : public Routers {
 public:
  // With `has_long_wires`, flits may be far apart.
  VcRouters(const RouterConfig& config, unsigned link_ports, unsigned channels_per_node,
            bool has_long_wires, Lanes& lanes, Scoreboard& packets);

  void add_occupied(std::vector<LaneId>& lanes) const override;
  std::uint32_t standing(const Lane& input) override;

 private:
  struct WaitingHead {
    Lane* input;
    RouterPort* outlet;
    LaneId id;
    // The virtual channels of its class.
    std::uint16_t allowed;
  };

  void tick() override;
  void take_from_wheel(LaneId id);
  void ask_for_vcs();
  void sort_heads();
  void pick_vc(const WaitingHead& head);
  void claim_vcs(const WaitingHead& head);
  void settle(const VcClaim& claim);
  void find_ready_bodies();
  void cross();
  void settle(Passage& attempt, bool won);
  void move_flits();
  void end_passages();
  void put_on_wheel(LaneId id, Lane& lane);
  void drop_idle_passages();
  void hold(LaneId id, Lane& input, LaneId output);
  void keep_waiting(LaneId id, Lane& input, Stall reason);

  Scoreboard& packets_;
  Allocators allocators_;
  bool has_long_wires_;
  bool picks_own_vc_;
  bool speculates_;
  // Whether a head claims any free virtual channel, whatever its credits.
  bool takes_any_free_;
  std::array<std::uint16_t, 4> vcs_of_class_{};
  Batch<WaitingHead> waiting_;
  Batch<Passage> passages_;
  Tick last_tick_ = 0;
  // Of this tick. An attempt is a head's, which has yet to make a passage.
  Batch<WaitingHead> hopeful_;
  Batch<VcClaim> claims_;
  Batch<Passage> attempts_;
  Batch<Passage*> asking_, unsure_, attempting_;
  Batch<LaneId> woken_;
};

}  // namespace flitcube
