#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/planner/send_timing.h"
#include "tb/migration/waves.h"

namespace flitcube {

// What the host of a reliable move knows of dead links, and its ways round them. The host asks when
// a node reports that all its paths are silent. A node whose paths are all dead then gets a detour,
// and in later waves gets it at once. One that still has a live path finds the dead one by its
// timeout. A leg is known by its address.
class Rerouter {
 public:
  // `fabric` must outlive this.
  explicit Rerouter(const Fabric& fabric);

  // The two ends of a link know of its death. The host reads that over its control network.
  void ask_the_links();
  bool works(NodeId source, const Route& route) const;
  // Each of the leg's paths, or the detour that it has taken, is known to be dead.
  bool is_cut_off(const Leg& leg) const;
  // A short route that shuns slow channels and those of the wave. Empty if there is none that the
  // firmware takes.
  Route detour_for(const Wave& wave, const Leg& leg);
  std::string why_stranded(const Leg& leg) const;

 private:
  std::vector<Route> routes_of(const Leg& leg) const;
  unsigned distance_of(const Leg& leg) const;

  const Fabric& fabric_;
  // Less the links that are known to be dead.
  ChannelTable wiring_;
  ChannelRates rates_;
  std::map<const Leg*, Route> detours_;
};

}  // namespace flitcube
