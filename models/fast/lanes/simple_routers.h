#pragma once

#include <vector>

#include "models/fast/lanes/routers.h"

namespace flitcube {

// Routers with one virtual channel and no allocator. Only heads compete, and a packet costs about
// one visit a hop.
class SimpleRouters final : public Routers {
 public:
  using Routers::Routers;

 private:
  struct Request {
    LaneId input;
    LaneId output;
  };

  void tick() override;
  void visit(LaneId id);
  void ask_for_output(LaneId id, Lane& input);
  void request(LaneId id, LaneId output);
  void grant_leaders();

  // For fabrics that outgrow the cache.
  void visit_by_worm(Batch<Visit>& due);
  void visit_by_region(Batch<Visit>& due);
  void group_by_region(Batch<Visit>& due);

  // The best request so far for each output that has one in this tick.
  std::vector<Request> leaders_;
  std::uint64_t ticks_since_grant_ = 0;
  std::vector<std::uint32_t> region_starts_;
  Batch<Visit> grouped_;
};

}  // namespace flitcube
