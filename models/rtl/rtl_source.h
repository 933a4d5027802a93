#pragma once

#include <map>
#include <vector>

#include "models/fabric/fabric_options.h"
#include "models/pins/router_source.h"
#include "models/rtl/lockstep_router.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The engines `rtl` and `cosim`: RTL at the chosen nodes, and the model at the others.
class RtlSource final : public RouterSource {
 public:
  RtlSource(const Topology& topology, const Config& config, const FabricOptions& options);

  std::unique_ptr<RouterPins> make_router(const char* name, NodeId node) override;
  std::optional<Mismatch> compare(Cycle cycle) override;
  const RouterPins* shadow(NodeId node) const override {
    return pairs_[node] != nullptr ? &pairs_[node]->rtl() : nullptr;
  }

 private:
  bool in_lockstep_;
  std::vector<bool> has_rtl_;
  // One for the endpoints' routers and one for the switches, if any of them is RTL.
  std::map<Ports, RtlLibrary> libraries_;
  // By node; null where there is no lockstep.
  std::vector<const LockstepRouter*> pairs_;
};

}  // namespace flitcube
